#pragma once

#include "render/compose/compose.h"

namespace dapple {

/// Variable-rate shading: judges from the last frame's light which tiles can do with fewer rays.
class ShadingRate {
public:
    /// For each tile of the G-buffer, the side of the square of pixels that shares rays: 1 or 2. Empty if this is off.
    [[nodiscard]] Buffer<uint> decide(const Context& frame, const GBuffer& gbuffer,
                                      const Buffer<Ancestor>& ancestors) const;

    void survey(const Context& frame, const GBuffer& gbuffer, const Lighting& lighting, const Buffer<uvec2>& color);

private:
    Buffer<vec2> tiles;
    Buffer<uint> totals;
    Size surveyed;
};

}  // namespace dapple
