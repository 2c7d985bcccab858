#include "render/display/exposure.h"

#include "render/display/passes.h"
#include "render_shaders.h"

namespace dapple {
namespace {

constexpr Size meter_grid{96, 64};

/// ISO 12232 puts white at 78 / ISO lux-seconds, which behind a lens without losses is a radiance of 2^EV.
double manual_exposure_value(const Settings& settings) {
    if (settings.iso == 0) {
        return settings.exposure_value;
    }
    return std::log2(100.0 / settings.iso * settings.f_stop * settings.f_stop * settings.shutter_speed);
}

}  // namespace

void Exposure::update(FrameGraph& graph, const Picture& picture, const Settings& settings, double seconds) {
    const float share = value ? eased_share(seconds, settings.adaptation_seconds) : 1;
    if (!value) {
        value = graph.persistent<float>(1);
        multiplier = graph.persistent<float>(1);
    }
    if (!settings.auto_exposure || settings.iso > 0) {
        const double manual = manual_exposure_value(settings);
        graph.fill(value, std::bit_cast<uint>(static_cast<float>(manual)));
        graph.fill(multiplier, std::bit_cast<uint>(static_cast<float>(std::exp2(settings.exposure - manual))));
        return;
    }
    const Buffer<uint> histogram = graph.filled<uint>(METER_BINS);
    graph.compute("exposure", shaders::display_meter, meter_grid,
                  DisplayMeter{read(picture.pixels), write(histogram), to_glm(picture.size), to_glm(meter_grid)});
    graph.compute("exposure", shaders::display_adapt, Threads{1},
                  DisplayAdapt{read(histogram), write(value), write(multiplier), share, settings.least_ev,
                               settings.most_ev, settings.exposure});
}

Buffer<float> Exposure::factor(FrameGraph& graph) const {
    return multiplier ? multiplier : graph.filled<float>(1, std::bit_cast<uint>(1.0F));
}

}  // namespace dapple
