#pragma once

#include "render/context.h"

namespace dapple {

/// The settings, or where they say `auto`, what is fastest on this kind of device.
VisibilityMethod visibility_method(const Context& frame);
RasterDraws raster_draws(const Context& frame);

}  // namespace dapple
