#include "render/raster/device_table.h"

namespace dapple {
namespace {

struct RasterChoices {
    VisibilityMethod visibility = VisibilityMethod::traced;
    RasterDraws draws = RasterDraws::compute;
};

// The mesh-shader draw has hung a GPU, so none gets it unasked.
// docs/rasteriser.md has the measurements. None is of a GPU with ray-tracing cores, so those follow the ones without.
constexpr RasterChoices on_cpu{VisibilityMethod::traced, RasterDraws::mesh};
constexpr RasterChoices on_gpu{VisibilityMethod::traced, RasterDraws::compute};

const RasterChoices& choices_for(const Context& frame) {
    return frame.graph.device().capabilities().host_memory ? on_cpu : on_gpu;
}

}  // namespace

VisibilityMethod visibility_method(const Context& frame) {
    if (frame.settings.visibility != VisibilityMethod::automatic) {
        return frame.settings.visibility;
    }
    return frame.graph.device().capabilities().rasteriser ? choices_for(frame).visibility : VisibilityMethod::traced;
}

RasterDraws raster_draws(const Context& frame) {
    return frame.settings.raster_draws == RasterDraws::automatic ? choices_for(frame).draws
                                                                 : frame.settings.raster_draws;
}

}  // namespace dapple
