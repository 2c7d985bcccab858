// The edits of a live scene: each is checked, written into the scene, and noted in the revision.
#include <algorithm>

#include "base/log.h"
#include "render/live_scene.h"
#include "scene/context.h"
#include "scene/validate.h"
#include "world/validate.h"

namespace dapple {
namespace {

template <typename Item>
std::string name_of_item(std::string_view kind, const std::vector<Item>& items, Index index) {
    return items[index].name.empty() ? fmt::format("{} {}", kind, index)
                                     : fmt::format("{} \"{}\"", kind, items[index].name);
}

template <typename Item>
void require_index(std::string_view kind, const std::vector<Item>& items, Index index) {
    if (index < 0 || index >= std::ssize(items)) {
        fail("there is no {} {}: the scene has {}", kind, index, items.size());
    }
}

/// Returns what to call the item in an error.
template <typename Item>
std::string require_item(std::string_view kind, const std::vector<Item>& items, Index index) {
    require_index(kind, items, index);
    return name_of_item(kind, items, index);
}

/// Thousands of nodes may be edited in a frame, so this one is named only if it fails.
void require_floats(const Scene& scene, Index node, std::string_view what, std::span<const double> values) {
    if (!std::ranges::all_of(values,
                             [](double value) { return std::abs(value) <= std::numeric_limits<float>::max(); })) {
        fail("{}: a number in its {} is infinite or NaN", name_of_item("node", scene.nodes, node), what);
    }
}

bool gives_light(const Material& material) {
    return material.emissive != Float3{};
}

}  // namespace

Scene& LiveScene::edit() {
    if (editable_scene == nullptr) {
        fail("the scene cannot be edited, since set_scene() was given it as const");
    }
    return *editable_scene;
}

/// Not while other worlds are on their way, nor with a simplified one, which may have left the nodes out.
bool LiveScene::can_release(std::span<const uint> nodes) const {
    return worlds.detailed && !is_waiting() && revision.moving.empty() &&
           (!worlds.coarse || &worlds.coarse->scene() == worlds.detailed.get()) &&
           std::ranges::all_of(nodes,
                               [&](uint node) { return worlds.detailed->can_release(static_cast<Index>(node)); });
}

void LiveScene::let_move(Index index) {
    poser.note_edit(index);
    if (moving[index]) {
        return;
    }
    std::vector<uint> nodes;
    poser.list_subtree(index, moving, nodes);
    if (can_release(nodes)) {
        for (const uint node : nodes) {
            worlds.detailed->geometry.release(static_cast<Index>(node));
        }
        return;
    }
    revision.geometry |= std::ranges::any_of(nodes, [&](uint node) { return scene().nodes[node].mesh != none; });
    revision.moving = moving;
}

void LiveScene::set_transform(Index index, const Double3& translation, const Quaternion& rotation,
                              const Double3& scale) {
    require_index("node", scene().nodes, index);
    require_floats(scene(), index, "translation", translation);
    require_floats(scene(), index, "rotation", rotation);
    require_floats(scene(), index, "scale", scale);
    if (rotation == Quaternion{}) {
        fail("{}: its rotation is zero", name_of_item("node", scene().nodes, index));
    }
    Node& node = edit().nodes[index];
    node.translation = translation;
    node.rotation = rotation;
    node.scale = scale;
    node.matrix.reset();
    let_move(index);
}

void LiveScene::set_transform(Index index, const Matrix4& parent_from_node) {
    require_index("node", scene().nodes, index);
    require_floats(scene(), index, "matrix", parent_from_node);
    if (glm::transpose(to_glm(parent_from_node))[3] != dvec4(0, 0, 0, 1)) {
        fail("{}: the last row of its matrix must be 0, 0, 0, 1; a matrix is given column by column",
             name_of_item("node", scene().nodes, index));
    }
    edit().nodes[index].matrix = parent_from_node;
    let_move(index);
}

void LiveScene::set_material(Index index, const Material& material) {
    concerning(require_item("material", scene().materials, index), [&] { validate(material, scene()); });
    Material& target = edit().materials[index];
    if (target.deformation != material.deformation) {
        if (!material.deformation.empty()) {
            deformation_shader(material);
        }
        restructure();
    }
    const EffectOnRays effect = effect_on_rays(target, material);
    revision.materials = true;
    revision.tracer |= effect == EffectOnRays::rebuild;
    revision.tints |= effect == EffectOnRays::tint;
    revision.emitters |= gives_light(target) || gives_light(material);
    target = material;
}

void LiveScene::set_light(Index index, const Light& light) {
    concerning(require_item("light", scene().lights, index), [&] { validate(light, scene()); });
    edit().lights[index] = light;
    revision.lamps = true;
}

void LiveScene::set_environment(Environment environment) {
    validate(environment);
    edit().environment = std::move(environment);
    revision.environment = revision.environment_map = true;
}

void LiveScene::set_landscape(std::shared_ptr<const Landscape> landscape) {
    if (landscape) {
        land::validate(scene(), *landscape);
    }
    edit().landscape = std::move(landscape);
}

void LiveScene::adjust_environment(const Double3& toward_sun, float intensity, float rotation) {
    validate(Environment{.toward_sun = toward_sun, .intensity = intensity, .rotation = rotation});
    std::optional<Environment>& own = edit().environment;
    Environment& target = own ? *own : own.emplace(fallback_environment);
    revision.environment = true;
    revision.environment_map |= target.type == EnvironmentType::sky && target.toward_sun != toward_sun;
    target.toward_sun = toward_sun;
    target.intensity = intensity;
    target.rotation = rotation;
}

}  // namespace dapple
