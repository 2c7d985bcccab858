#pragma once

#include "render/gbuffer/gbuffer.h"
#include "render/picture.h"
#include "render/temporal/passes.h"

namespace dapple {

/// Anti-aliasing and upscaling: gathers the samples of many frames into the pixels of the output.
class Reconstructor {
public:
    Picture resolve(const Context& frame, const GBuffer& gbuffer, const Buffer<uvec2>& color, Size size);

private:
    Buffer<vec2> find_doubts(const Context& frame, const GBuffer& gbuffer, const Buffer<uvec2>& color, Size size);

    History<uvec2> radiance;
    History<uvec2> coverage;
    Size history_size;
    History<Witness> witnesses;
    Size witnessed_size;  ///< Empty unless the last frame has left some
};

}  // namespace dapple
