#pragma once

#include "render/gbuffer/gbuffer.h"
#include "render/picture.h"

namespace dapple {

/// From each pixel's centre to its ray in this frame. Successive frames cover the pixel evenly.
vec2 jitter_of(uint frame);

/// Anti-aliasing and upscaling: gathers the samples of many frames into the pixels of the output.
class Reconstructor {
public:
    Picture resolve(const Context& frame, const GBuffer& gbuffer, const Buffer<uvec2>& color, Size size);

private:
    struct Channel {
        History<uvec2> colors;
        History<float> weights;
    };
    Channel radiance;
    Channel coverage;
};

}  // namespace dapple
