#include "render/display/display.h"

#include "render/display/passes.h"
#include "render_shaders.h"

namespace dapple {
namespace {

constexpr Size meter_grid{96, 64};
constexpr double adaptation_seconds = 0.5;

}  // namespace

void Display::meter(FrameGraph& graph, const Picture& picture, double seconds) {
    const double share = stops && seconds > 0 ? 1 - std::exp(-seconds / adaptation_seconds) : 1;
    if (!stops) {
        stops = graph.persistent<float>(1);
    }
    const Buffer<uint> histogram = graph.filled<uint>(METER_BINS);
    graph.compute("exposure", shaders::display_meter, meter_grid,
                  DisplayMeter{read(picture.pixels), write(histogram), to_glm(picture.size), to_glm(meter_grid)});
    graph.compute("exposure", shaders::display_adapt, Threads{1},
                  DisplayAdapt{read(histogram), write(stops), static_cast<float>(share)});
}

Buffer<uint> Display::develop(FrameGraph& graph, const Picture& picture, const Frame& /*frame*/,
                              const Settings& settings, double seconds) {
    const bool is_light = settings.view != ViewKind::occlusion || settings.mode == Mode::reference;
    const ToneCurve curve = is_light ? settings.tone_curve : ToneCurve::clip;
    if (settings.auto_exposure && is_light) {
        meter(graph, picture, seconds);
    } else {
        stops = {};
    }
    const Buffer<float> metered = stops ? stops : graph.filled<float>(1);
    Buffer<uint> pixels = graph.transient<uint>(picture.size.area());
    graph.compute("tone_map", {shaders::display_tone_map, static_cast<uint>(curve)}, picture.size,
                  DisplayToneMap{read(picture.pixels), read(metered), write(pixels), to_glm(picture.size),
                                 is_light ? settings.exposure : 0});
    return pixels;
}

}  // namespace dapple
