#pragma once

#include "render/gbuffer/gbuffer.h"
#include "render/picture.h"

namespace dapple {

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
