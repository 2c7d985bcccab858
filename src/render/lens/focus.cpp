#include "render/lens/focus.h"

#include <algorithm>

#include "render/gbuffer/gbuffer.h"
#include "render/lens/passes.h"
#include "render_shaders.h"

namespace dapple {
namespace {

constexpr float focus_point_spacing = 0.004F;  // Picture heights
constexpr float nearest_focus = 1e-9F;

void set_focus(FrameGraph& graph, float distance, const Buffer<float>& focus) {
    graph.fill(focus, std::bit_cast<uint>(1 / std::max(distance, nearest_focus)));
}

}  // namespace

void pull_focus(FrameGraph& graph, const PictureGeometry& geometry, const Settings& settings, float share,
                const Buffer<float>& focus) {
    if (settings.focus_distance > 0) {
        set_focus(graph, settings.focus_distance, focus);
        return;
    }
    const uvec2 size = geometry.view.size;
    graph.compute(
        "depth_of_field.focus", shaders::lens_focus, Threads{1},
        LensFocus{read(geometry.guides), write(focus), size, focus_point_spacing * static_cast<float>(size.y), share});
}

Buffer<float> find_focus(FrameGraph& graph, DeviceScene& world, const View& view, const Settings& settings) {
    Buffer<float> focus = graph.transient<float>(1);
    if (settings.focus_distance > 0) {
        set_focus(graph, settings.focus_distance, focus);
        return focus;
    }
    // A G-buffer of a pixel for each point, since it sees through windows and into mirrors.
    View narrow = view;
    narrow.size = uvec2(FOCUS_POINTS_ACROSS);
    narrow.half_extent = vec2(view.half_extent.y * focus_point_spacing * FOCUS_POINTS_ACROSS);
    History<Guide> guides;
    const Size size{narrow.size.x, narrow.size.y};
    const Sampling sampling{.size = size, .largest = size};
    const GBuffer gbuffer =
        render_gbuffer({graph, world, *world.tracer, settings, sampling, narrow, narrow, {}}, guides, false);
    graph.compute("depth_of_field.focus", shaders::lens_focus, Threads{1},
                  LensFocus{read(gbuffer.guides), write(focus), narrow.size, 1, 1});
    return focus;
}

}  // namespace dapple
