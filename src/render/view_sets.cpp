// Unrelated views. Nothing here waits for the view that the device is working on, so the host prepares the next one
// and hands over the last one meanwhile.
#include <deque>
#include <ranges>

#include "render/outputs/delivery.h"
#include "scene/context.h"
#include "scene/items.h"

namespace dapple {
namespace {

/// A view's changes to the scene, for as long as this lives.
class ChangesOfView {
public:
    explicit ChangesOfView(LiveScene& changed) : live(changed) {}
    ChangesOfView(const ChangesOfView&) = delete;
    ChangesOfView& operator=(const ChangesOfView&) = delete;
    ~ChangesOfView() {
        for (const std::function<void()>& step : undo | std::views::reverse) {
            step();
        }
    }

    void apply(const ViewRequest& view) {
        const Scene& scene = live.scene();
        for (const auto& [index, matrix] : view.transforms) {
            const Node& node = item_at("node", scene.nodes, index);
            const std::optional<Matrix4> before = node.matrix;
            validate_placement(before.value_or(identity_matrix));  // Putting it back must not fail
            live.set_transform(index, matrix);
            undo.emplace_back([this, index, before, &node] {
                if (before) {
                    live.set_transform(index, *before);
                } else {
                    const Quaternion turn = node.rotation == Quaternion{} ? Node().rotation : node.rotation;
                    live.set_transform(index, node.translation, turn, node.scale);
                }
            });
        }
        for (const auto& [index, material] : view.materials) {
            Material before = item_at("material", scene.materials, index);
            live.set_material(index, material);
            undo.emplace_back([this, index, earlier = std::move(before)] { live.set_material(index, earlier); });
        }
        for (const auto& [index, light] : view.lights) {
            Light before = item_at("light", scene.lights, index);
            live.set_light(index, light);
            undo.emplace_back([this, index, earlier = std::move(before)] { live.set_light(index, earlier); });
        }
        if (view.toward_sun || view.environment_intensity || view.environment_rotation) {
            const Double3 sun = live.environment().toward_sun;
            const float intensity = live.environment().intensity;
            const float rotation = live.environment().rotation;
            live.adjust_environment(view.toward_sun.value_or(sun), view.environment_intensity.value_or(intensity),
                                    view.environment_rotation.value_or(rotation));
            undo.emplace_back([=, this] { live.adjust_environment(sun, intensity, rotation); });
        }
    }

private:
    LiveScene& live;
    std::vector<std::function<void()>> undo;
};

}  // namespace

void Renderer::render_views(std::span<const ViewRequest> views, const Settings& settings, const OutputOptions& options,
                            const ViewReceiver& receive) {
    if (options.motion) {
        fail("unrelated views have no motion");
    }
    LiveScene& live = state->scene();
    const NodeLabels labels(state->world().geometry.scene, options);
    const auto named = [](std::size_t index) { return fmt::format("view {}", index); };
    for (std::size_t index = 0; index < views.size(); ++index) {
        for (const auto& [node, matrix] : views[index].transforms) {
            concerning(named(index), [&] { live.make_movable({&node, 1}); });
        }
    }
    const ScopeEnd restore([&, was = std::exchange(state->in_background, false)] { state->in_background = was; });

    std::deque<Delivery> on_their_way;
    std::size_t delivered = 0;
    const auto deliver = [&] {
        while (!on_their_way.empty() && on_their_way.front().has_arrived()) {
            Outputs outputs = on_their_way.front().take();
            on_their_way.pop_front();
            receive(delivered++, std::move(outputs));
        }
    };
    const auto start = [&](const ViewRequest& view) {
        ChangesOfView changes(live);
        changes.apply(view);
        Frame frame = view.frame;
        frame.cut = frame.standalone = true;
        frame.radiance_only = !options.display;
        render(frame, settings);
        on_their_way.emplace_back(state->graph, state->world(), state->drawing, options, labels);
        state->graph.submit();
    };
    for (std::size_t index = 0; index < views.size(); ++index) {
        concerning(named(index), [&] { start(views[index]); });
        deliver();
    }
    state->graph.wait();
    deliver();
}

}  // namespace dapple
