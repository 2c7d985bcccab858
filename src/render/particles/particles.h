#pragma once

#include "render/particles/swarm.h"
#include "render/picture.h"
#include "render/volumetric/volumetric.h"

namespace dapple {

/// The scene's own effects, and its weather's rain and snow.
std::vector<ParticleEffect> particle_effects(const DeviceScene& world, const Settings& settings);

class Particles {
public:
    /// Starts to move and light them on the second queue, if there are probes already.
    void start(const Context& frame, const Probes& probes, double time);

    /// Moves and lights them, and lays them over the finished picture. They are drawn at its full size and take no part
    /// in its history, so upscaling neither blurs them nor leaves trails.
    void draw(const Context& frame, const Probes& probes, const GBuffer& gbuffer, const MediaVolume& media, double time,
              const Picture& picture);

private:
    void follow(FrameGraph& graph, std::vector<ParticleEffect> effects);
    void move(const Context& frame, const Probes& probes, double time);

    std::vector<Swarm> swarms;
    Buffer<uint> brightest_so_far;  ///< Set once they have moved in this frame
};

}  // namespace dapple
