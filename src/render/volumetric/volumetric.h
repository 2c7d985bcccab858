#pragma once

#include "render/denoise/denoiser.h"
#include "render/probes/probes.h"
#include "render/volumetric/passes.h"

namespace dapple {

/// Empty in a scene without media.
struct MediaVolume {
    Buffer<FroxelSum> sums;
    Buffer<CloudPixel> clouds;
    FroxelGrid grid{};
    Size cloud_size;
    vec3 blown{0};
};

VolumeTable read(const MediaVolume& volume);

/// The key sun's visibility, dimmed by fog and clouds.
Signal shade_sun_by_media(const Context& frame, const GBuffer& gbuffer, const Signal& visibility);

/// Air, fog and clouds as the camera sees them, and their history.
class Volumetrics {
public:
    /// Starts render()'s work on the second queue, if there are probes already: its few rays take as long as the
    /// slowest of them, and leave most of the device idle. `gathering` is the frame in the world that bounce light
    /// meets.
    void start(const Context& frame, const Context& gathering, const Probes& probes, const GBuffer& gbuffer);

    MediaVolume render(const Context& frame, const Context& gathering, const Probes& probes, const GBuffer& gbuffer);

private:
    struct LitGrid {
        FroxelGrid grid{};
        History<FroxelLight> light;

        /// Drops the history of another grid.
        void advance(FrameGraph& graph, const FroxelGrid& wanted);
    };

    void light_directly(const Context& frame, const GBuffer& gbuffer, const FroxelGrid& grid);
    void light_indirectly(const Context& frame, const Probes& probes, const GBuffer& gbuffer, const FroxelGrid& grid);
    void add_clouds(const Context& frame, MediaVolume& volume);

    MediaVolume started;
    LitGrid direct;
    LitGrid ambient;
    History<CloudPixel> clouds;
    Size cloud_size;
    double cloud_time = 0;
};

}  // namespace dapple
