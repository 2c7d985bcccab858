#pragma once

#include <deque>

#include "render/final_gather/passes.h"
#include "render/paths/paths.h"

namespace dapple {

/// One bounce, from one new shading point for each pixel and those that earlier frames have left near it.
class FinalGather {
public:
    BounceLight light(const Context& frame, const GBuffer& gbuffer);

private:
    struct Age {
        Buffer<ShadingPoint> points;
        View view{};
        uint height = 0;
    };

    void reconnect(const Context& frame, const GBuffer& gbuffer, std::size_t first_age,
                   const Buffer<GatherSum>& sums) const;

    std::deque<Age> ages;  ///< The newest first
};

}  // namespace dapple
