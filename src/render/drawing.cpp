#include "render/reference/path_tracer.h"
#include "render/renderer_state.h"

namespace dapple {

void Drawing::draw(FrameGraph& graph, const Worlds& worlds, const Frame& request, const Settings& settings,
                   bool changed, const Progress& progress) {
    const ScopeEnd timed = graph.time_task("list passes");
    const double seconds = request.cut || !last ? 0 : request.time - last->frame.time;
    last = {request, settings};
    last_seen = request;
    frame = between = {};
    if (request.cut || settings.mode == Mode::reference) {
        realtime.reset();
    }
    if (settings.mode == Mode::reference) {
        graph.set_features(worlds.detailed->features());
        frame.linear = path_trace(graph, *worlds.detailed, request, settings, progress);
    } else {
        graph.set_features(worlds.features());
        frame.linear = (realtime ? *realtime : realtime.emplace())
                           .render(graph, *worlds.detailed, *worlds.coarse, request, settings, changed,
                                   request.upscaler ? display.exposure(graph) : Buffer<float>());
    }
    const ScopeEnd plain = graph.without_features();
    frame.linear = display.defocus(graph, frame.linear, request, settings);
    frame.developed = display.develop(graph, frame.linear, request, settings, seconds);
    if (realtime && realtime->between().pixels) {
        between.linear = display.defocus_beside(graph, realtime->between(), request, settings);
        between.developed = display.develop_beside(graph, between.linear, request, settings);
    }
}

double Drawing::converge(FrameGraph& graph, const Worlds& worlds, const Frame& request, const Settings& settings,
                         bool changed, double samples) {
    const ScopeEnd timed = graph.time_task("list passes");
    last_seen = request;
    reference = {};
    graph.set_features(worlds.detailed->features());
    Settings exact = settings;
    exact.mode = Mode::reference;
    reference.linear = convergence.add(graph, *worlds.detailed, request, exact, changed, samples);

    const ScopeEnd plain = graph.without_features();
    const bool is_beside_frame = realtime && settings.mode == Mode::realtime && last->settings.view == ViewKind::lit;
    reference.developed = is_beside_frame ? display.develop_beside(graph, reference.linear, request, exact)
                                          : reference_display.develop(graph, reference.linear, request, exact, 0);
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
