#include "render/calibrated/calibrated.h"
#include "render/reference/path_tracer.h"
#include "render/renderer_state.h"
#include "render/standalone/standalone.h"

namespace dapple {

void Drawing::draw(FrameGraph& graph, const Worlds& worlds, const Frame& asked, const Settings& settings, bool changed,
                   const Progress& progress) {
    const ScopeEnd timed = graph.time_task("list passes");
    const Frame request = pinhole_frame(asked);
    const double seconds = request.cut || !last ? 0 : request.time - last->frame.time;
    earlier_frame = last && !request.cut ? last->frame : asked;
    last = {asked, settings};
    last_seen = asked;
    frame = between = {};
    if (request.cut || request.standalone || settings.mode == Mode::reference) {
        realtime.reset();
    }
    if (settings.mode == Mode::reference) {
        graph.set_features(worlds.detailed->features());
        frame.linear = path_trace(graph, *worlds.detailed, request, settings, progress);
        if (settings.reference_denoise) {
            frame.linear = open_image_denoise(graph, *worlds.detailed, request, settings, frame.linear);
        }
    } else if (request.standalone) {
        graph.set_features(worlds.detailed->features());
        frame.linear = standalone_picture(graph, *worlds.detailed, request, settings);
    } else {
        graph.set_features(worlds.features());
        frame.linear = (realtime ? *realtime : realtime.emplace())
                           .render(graph, *worlds.detailed, *worlds.coarse, request, settings, changed,
                                   request.upscaler ? display.exposure(graph) : Buffer<float>());
    }
    const ScopeEnd plain = graph.without_features();
    frame.linear = display.defocus(graph, frame.linear, request, settings);
    frame.developed = display.develop(graph, frame.linear, request, settings, seconds);
    frame.linear = through_lens(graph, frame.linear, request);
    if (realtime && realtime->between().pixels) {
        between.linear = display.defocus_beside(graph, realtime->between(), request, settings);
        between.developed = display.develop_beside(graph, between.linear, request, settings);
        between.linear = through_lens(graph, between.linear, request);
    }
}

double Drawing::converge(FrameGraph& graph, const Worlds& worlds, const Frame& asked, const Settings& settings,
                         bool changed, double samples) {
    const ScopeEnd timed = graph.time_task("list passes");
    const Frame request = pinhole_frame(asked);
    last_seen = asked;
    reference = {};
    graph.set_features(worlds.detailed->features());
    Settings exact = settings;
    exact.mode = Mode::reference;
    reference.linear = convergence.add(graph, *worlds.detailed, request, exact, changed, samples);

    const ScopeEnd plain = graph.without_features();
    const bool is_beside_frame = realtime && settings.mode == Mode::realtime && last->settings.view == ViewKind::lit;
    reference.developed = is_beside_frame ? display.develop_beside(graph, reference.linear, request, exact)
                                          : reference_display.develop(graph, reference.linear, request, exact, 0);
    reference.linear = through_lens(graph, reference.linear, request);
    return convergence.samples();
}

const FinishedPicture& Drawing::picture(PictureKind kind) const {
    switch (kind) {
        case PictureKind::reference:
            return reference;
        case PictureKind::between:
            return between;
        case PictureKind::frame:
            break;
    }
    return frame;
}

}  // namespace dapple
