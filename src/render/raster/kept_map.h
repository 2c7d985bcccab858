#pragma once

#include <algorithm>

#include "render/raster/rasteriser.h"

namespace dapple {

/// A map that is drawn again only when its views or the world have changed.
class KeptMap {
public:
    /// No views free it.
    const RasterMap& update(const Context& frame, const RasterRequest& request) {
        if (frame.is_edited || !std::ranges::equal(std::as_bytes(std::span(views)), std::as_bytes(request.views))) {
            map = {};
            views.assign(request.views.begin(), request.views.end());
            map = views.empty() ? RasterMap() : rasterise(frame, request);
        }
        return map;
    }

    RasterMap map;

private:
    std::vector<MapView> views;
};

}  // namespace dapple
