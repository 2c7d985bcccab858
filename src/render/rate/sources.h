#pragma once

#include "render/denoise/denoiser.h"
#include "render/rate/passes.h"

namespace dapple {

/// The pixels that send rays in this frame, as a list without gaps, in an order that is the same in every run.
struct Sources {
    Buffer<uint> pixels;
    Buffer<uint> slots;
    Buffer<uint> count;
    Buffer<uint> bounce_count;  ///< `gi.rays` times as many
};

SourceTable read(const Sources& sources);

/// Every pixel with a surface, but in the tiles where `rates` (which may be empty) says 2: there, most pixels that have
/// a history borrow the rays of a like neighbour.
Sources variable_rate_sources(const Context& frame, const GBuffer& gbuffer, const Buffer<Ancestor>& ancestors,
                              const Buffer<uint>& rates);

/// One pixel of each 2 x 2, and no more.
Sources half_resolution_sources(const Context& frame, const GBuffer& gbuffer);

}  // namespace dapple
