#pragma once

#include "dapple/effects.h"
#include "render/particles/passes.h"
#include "render/probes/probes.h"

namespace dapple {

/// The particles of one effect on the device.
class Swarm {
public:
    Swarm(FrameGraph& graph, ParticleEffect source);

    /// Takes all steps up to a time. After a jump it starts again a lifetime earlier, which gives the same particles.
    void advance(const Context& frame, double time, const vec3& wind);

    /// Lights those that have just stepped, and in a small or resting swarm more. Raises `brightest` to their light.
    void light(const Context& frame, const Probes& probes, const Buffer<uint>& brightest);

    ParticleEffect effect;
    Buffer<Particle> particles;
    Buffer<ParticleLight> lights;
    ParticleClock clock{};
    bool is_alive = false;  ///< Otherwise its time has not come, or is past

    friend EffectTable read(const Swarm& swarm);

private:
    void take_turns(const Context& frame, std::int64_t first, uint count, const vec3& wind);
    [[nodiscard]] Turns turns_from(std::int64_t first, uint count) const;
    [[nodiscard]] double time_of(std::int64_t turn) const;
    [[nodiscard]] vec3 center_at(const Context& frame, double time, const vec3& wind) const;

    Buffer<vec4> curves;
    Buffer<ForceNode> forces;
    uint steps_in_life;
    double epoch;                 ///< When turn 0 comes
    std::int64_t next_turn = -1;  ///< Negative before the first frame
    std::int64_t unlit_turns = 0;
    std::int64_t resting_turns = 0;  ///< How far the light has gone round while time stood still
};

}  // namespace dapple
