#include "render/outputs/delivery.h"

#include "base/log.h"
#include "render/catcher/catcher.h"
#include "render/outputs/surface_data.h"

namespace dapple {
namespace {

void require_outputs(const Drawing& drawing, const OutputOptions& options) {
    if (!drawing.last || !drawing.frame.linear.pixels) {
        fail("nothing has been rendered yet");
    }
    const auto& [frame, settings] = *drawing.last;
    if (options.display && frame.radiance_only) {
        fail("the last frame has no displayed picture, since it was rendered with radiance_only");
    }
    if (!options.shadow_catchers.empty() && !is_transparent(frame)) {
        fail("a shadow catcher needs a transparent background");
    }
    if (options.motion && settings.mode == Mode::reference && settings.reference_shutter) {
        fail("motion cannot be given with camera.reference_shutter, which poses the scene between frames");
    }
}

}  // namespace

template <typename T, typename As>
void Delivery::fetch(FrameGraph& graph, const Buffer<T>& buffer, std::vector<As>& target) {
    static_assert(sizeof(T) == sizeof(As));
    if (buffer) {
        ++parcel->awaited;
        graph.download_later(buffer, [owner = parcel, &target](std::span<const T> values) {
            const auto* first = reinterpret_cast<const As*>(values.data());
            target.assign(first, first + values.size());
            --owner->awaited;
        });
    }
}

Delivery::Delivery(FrameGraph& graph, const DeviceScene& world, const Drawing& drawing, const OutputOptions& options,
                   const NodeLabels& labels) {
    require_outputs(drawing, options);
    const auto& [frame, settings] = *drawing.last;
    Outputs& outputs = parcel->outputs;
    outputs.size = frame.size;
    outputs.time = frame.time;
    outputs.camera_from_world = opencv_camera_from_world(frame.viewpoint);
    outputs.intrinsics =
        frame.intrinsics ? scaled(*frame.intrinsics, frame.size) : intrinsics_of(frame.viewpoint.camera, frame.size);

    FinishedPicture picture = drawing.frame;
    if (!options.shadow_catchers.empty() && (options.radiance || options.display)) {
        picture.linear = catch_shadows(graph, world, frame, settings, labels, picture.linear);
        Frame through_lens_already = frame;
        through_lens_already.intrinsics.reset();
        through_lens_already.radiance_only = !options.display;
        const ScopeEnd plain = graph.without_features();
        picture.developed = drawing.display.develop_beside(graph, picture.linear, through_lens_already, settings);
    }
    if (options.radiance) {
        outputs.radiance.size = frame.size;
        fetch(graph, picture.linear.pixels, outputs.radiance.pixels);
    }
    if (options.display) {
        outputs.display.size = frame.size;
        fetch(graph, picture.developed, outputs.display.pixels);
    }
    if (!options.has_data()) {
        return;
    }
    const SurfaceData data = surface_data(graph, world, frame, drawing.earlier_frame, options);
    fetch(graph, data.depth, outputs.depth);
    fetch(graph, data.normal, outputs.normal);
    fetch(graph, data.albedo, outputs.albedo);
    fetch(graph, data.motion, outputs.motion);
    if (options.ids) {
        parcel->labels.emplace(world.geometry, world.geometry.pose(), labels);
        ++parcel->awaited;
        graph.download_later(data.instance, [owner = parcel](std::span<const uint> seen) {
            owner->labels->describe(seen, owner->outputs);
            --owner->awaited;
        });
    }
}

Outputs Delivery::take() {
    return std::move(parcel->outputs);
}

Outputs Renderer::outputs(const OutputOptions& options) {
    const DeviceScene& world = state->world();
    // Naming every node would cost a plain picture of a large scene more than its download does.
    const bool needs_labels = options.ids || !options.shadow_catchers.empty();
    const NodeLabels labels = needs_labels ? NodeLabels(world.geometry.scene, options) : NodeLabels({}, {});
    Delivery delivery(state->graph, world, state->drawing, options, labels);
    state->graph.wait();
    return delivery.take();
}

}  // namespace dapple
