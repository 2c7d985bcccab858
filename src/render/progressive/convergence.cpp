#include "render/progressive/convergence.h"

#include <algorithm>

#include "render/progressive/passes.h"
#include "render/reference/path_tracer.h"
#include "render_shaders.h"

namespace dapple {
namespace {

/// The settings that change a path's light.
auto path_settings(const Settings& settings) {
    return std::tuple(settings.seed, settings.refracted_caustics, settings.texture_budget, settings.depth_of_field,
                      settings.f_stop, settings.focus_distance, settings.sensor_height);
}

auto bytes_of(const View& view) {
    return std::bit_cast<std::array<std::byte, sizeof(View)>>(view);
}

}  // namespace

void Convergence::preview(FrameGraph& graph, DeviceScene& world, Frame frame, const Settings& settings,
                          double share) const {
    const uvec2 size = glm::max(glm::round(dvec2(to_glm(frame.size)) * std::sqrt(share)), 1.0);
    frame.size = {size.x, size.y};
    const Picture small{frame.size, graph.transient<vec4>(frame.size.area())};
    add_paths(graph, world, frame, settings, {0, size.x * size.y, 0, 1}, small);
    const ScopeEnd plain = graph.without_features();
    graph.compute("reference.preview", shaders::progressive_enlarge, mean.size,
                  ProgressiveEnlarge{read(small.pixels), write(mean.pixels), size, to_glm(mean.size)});
}

Picture Convergence::add(FrameGraph& graph, DeviceScene& world, const Frame& frame, const Settings& settings,
                         bool changed, double samples) {
    const std::uint64_t area = frame.size.area();
    if (mean.size != frame.size) {
        mean = {frame.size, graph.persistent<vec4>(area)};
    }
    const View wanted = view_of(frame, frame.size, world.geometry.origin);
    const bool starts = changed || frame.cut || bytes_of(wanted) != bytes_of(view) ||
                        is_transparent(frame) != transparent || path_settings(settings) != path_settings(traced_with);
    view = wanted;
    transparent = is_transparent(frame);
    traced_with = settings;
    if (starts) {
        paths = 0;
    }
    if (starts && samples < 1) {
        preview(graph, world, frame, settings, samples);
        return mean;
    }

    const auto most = static_cast<double>(settings.reference_samples);
    const std::uint64_t end =
        std::min(paths + static_cast<std::uint64_t>(std::ceil(std::min(samples, most) * static_cast<double>(area))),
                 area * static_cast<std::uint64_t>(settings.reference_samples));
    while (paths < end) {
        const std::uint64_t first_pixel = paths % area;
        const std::uint64_t pixels = std::min(area - first_pixel, end - paths);
        const std::uint64_t rounds = pixels == area ? (end - paths) / area : 1;
        add_paths(graph, world, frame, settings,
                  {static_cast<uint>(first_pixel), static_cast<uint>(pixels), static_cast<uint>(paths / area),
                   static_cast<uint>(rounds)},
                  mean);
        paths += pixels * rounds;
    }
    return mean;
}

}  // namespace dapple
