// The edits that change what a live scene holds, and not only its numbers.
#include <algorithm>
#include <ranges>

#include "dapple/build.h"
#include "render/live_scene.h"
#include "scene/context.h"
#include "scene/items.h"
#include "scene/validate.h"

namespace dapple {
namespace {

template <typename Numbers>
void require_finite_numbers(std::string_view what, Numbers numbers) {
    if (!std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); })) {
        fail("a number in the {} is infinite or NaN", what);
    }
}

bool shows_image(const Material& material, Index image) {
    return std::ranges::contains(material.textures, image, &Texture::image);
}

bool is_skinned_everywhere(const Scene& scene, Index mesh, const Primitive& primitive) {
    return !primitive.influences.empty() &&
           std::ranges::none_of(scene.nodes, [&](const Node& node) { return node.mesh == mesh && node.skin == none; });
}

/// Whether nothing but its own mesh or light depends on where the node is.
bool stands_alone(const Scene& scene, Index index) {
    const Node& node = scene.nodes[index];
    return node.skin == none && node.camera == none && !std::ranges::contains(scene.nodes, index, &Node::parent) &&
           !std::ranges::contains(scene.volumes, index, &Volume::node) &&
           std::ranges::none_of(scene.skins,
                                [&](const Skin& skin) { return std::ranges::contains(skin.joints, index); });
}

}  // namespace

void LiveScene::restructure() {
    std::unique_ptr<DeviceScene> kept = outgrown ? std::move(outgrown) : std::move(worlds.detailed);
    const bool has_new_environment = revision.environment || since_worlds.environment;
    drop_worlds();
    outgrown = std::move(kept);
    revision.environment = has_new_environment;

    const std::vector<bool> moved = std::exchange(moving, moving_nodes(scene()));
    for (std::size_t node = 0; node < moved.size(); ++node) {
        moving[node] = moving[node] || moved[node];
    }
    poser = Poser(scene(), poser.time());
}

void LiveScene::make_movable(std::span<const Index> nodes) {
    for (const Index node : nodes) {
        item_at("node", edit().nodes, node);
    }
    for (const Index node : nodes) {
        let_move(node);
    }
}

void LiveScene::set_pose(Index skin, std::span<const Matrix4> parent_from_joint) {
    const std::vector<Index>& joints = item_at("skin", scene().skins, skin).joints;
    if (joints.size() != parent_from_joint.size()) {
        fail("skin {} has {} joints, and {} matrices were given", skin, joints.size(), parent_from_joint.size());
    }
    concerning("a joint", [&] { std::ranges::for_each(parent_from_joint, validate_placement); });
    for (std::size_t joint = 0; joint < joints.size(); ++joint) {
        set_transform(joints[joint], parent_from_joint[joint]);
    }
}

void LiveScene::set_morph_weights(Index node, std::span<const float> weights) {
    std::vector<float>& target = item_at("node", edit().nodes, node).morph_weights;
    if (target.size() != weights.size()) {
        fail("node {} has {} morph weights, and {} were given", node, target.size(), weights.size());
    }
    require_finite_numbers("morph weights", weights);
    std::ranges::copy(weights, target.begin());
    poser.note_edit(node);
}

void LiveScene::set_vertices(FrameGraph& graph, Index mesh, Index primitive, std::span<const Float3> positions,
                             std::span<const Float3> normals) {
    Primitive& target = item_at("primitive", item_at("mesh", edit().meshes, mesh).primitives, primitive);
    if (positions.size() != target.positions.size() || (!normals.empty() && normals.size() != positions.size())) {
        fail("mesh {} has {} vertices there, and {} positions and {} normals were given", mesh, target.positions.size(),
             positions.size(), normals.size());
    }
    require_finite_numbers("positions", positions | std::views::join);
    require_finite_numbers("normals", normals | std::views::join);

    const bool deforms = !target.targets.empty() || is_skinned_everywhere(scene(), mesh, target);
    const bool gains_normals = target.normals.empty() && !normals.empty();
    target.positions = std::vector(positions.begin(), positions.end());
    if (!normals.empty()) {
        target.normals = std::vector(normals.begin(), normals.end());
    }
    if (!deforms) {
        target.targets.push_back({.positions = std::vector<Float3>(positions.size())});
        for (Node& node : edit().nodes) {
            if (node.mesh == mesh && node.morph_weights.empty()) {
                node.morph_weights = {0};
            }
        }
    }
    const bool is_only_world =
        worlds.detailed && !is_waiting() && (!worlds.coarse || &worlds.coarse->scene() == worlds.detailed.get());
    if (deforms && !gains_normals && is_only_world) {
        worlds.detailed->geometry.reshape(graph, target);
    } else {
        restructure();
    }
}

void LiveScene::set_image(FrameGraph& graph, Index index, Image image) {
    Image& target = item_at("image", edit().images, index);
    validate_image(image);
    const bool fits = image.size == target.size && image.format == TexelFormat::rgba8 && image.format == target.format;
    target = std::move(image);
    const DeviceScene* holder = outgrown ? outgrown.get() : worlds.detailed.get();
    if (!fits || holder == nullptr || is_waiting()) {
        restructure();
        outgrown.reset();
        return;
    }
    holder->materials->replace_image(graph, index, target);
    revision.materials = true;
    for (const Material& material : scene().materials) {
        if (shows_image(material, index)) {
            revision.tracer |= material.alpha_mode != AlphaMode::opaque || material.transmission > 0;
            revision.emitters |= material.texture(TextureSlot::emissive).image == index;
        }
    }
}

void LiveScene::assign_material(Index mesh, Index primitive, Index material) {
    Primitive& target = item_at("primitive", item_at("mesh", edit().meshes, mesh).primitives, primitive);
    item_at("material", scene().materials, material);
    target.material = material;
    restructure();
}

Index LiveScene::add_image(Image image) {
    return dapple::add_image(edit(), std::move(image));
}

Index LiveScene::add_material(const Material& material) {
    if (!spare_materials.empty()) {
        const Index index = spare_materials.back();
        set_material(index, material);
        spare_materials.pop_back();
        return index;
    }
    const Index index = dapple::add_material(edit(), material);
    restructure();
    return index;
}

Index LiveScene::add_mesh(Mesh mesh) {
    const Index index = dapple::add_mesh(edit(), std::move(mesh));
    restructure();
    return index;
}

Index LiveScene::add_instance(Index mesh, const Matrix4& world_from_mesh, const std::string& name) {
    Node node = node_for(scene(), mesh, world_from_mesh, name);
    const auto spare = std::ranges::find_if(spare_nodes, [&](Index index) {
        const Node& other = scene().nodes[index];
        return other.mesh == mesh && other.light == none && other.morph_weights.size() == node.morph_weights.size() &&
               other.indirect == node.indirect;
    });
    if (spare != spare_nodes.end()) {
        const Index index = *spare;
        spare_nodes.erase(spare);
        edit().nodes[index] = std::move(node);
        let_move(index);
        return index;
    }
    const Index index = dapple::add_instance(edit(), mesh, world_from_mesh, name);
    restructure();
    moving[index] = true;
    return index;
}

Index LiveScene::add_light(const Light& light, const Matrix4& world_from_light) {
    const auto spare = std::ranges::find_if(spare_nodes, [&](Index index) {
        const Node& other = scene().nodes[index];
        return other.mesh == none && std::ranges::count(scene().nodes, other.light, &Node::light) == 1;
    });
    if (spare != spare_nodes.end()) {
        const Index index = *spare;
        concerning("the new light", [&] { validate_placement(world_from_light); });
        set_light(scene().nodes[index].light, light);
        set_transform(index, world_from_light);
        edit().nodes[index].name = light.name;
        spare_nodes.erase(spare);
        return index;
    }
    const Index index = dapple::add_light(edit(), light, world_from_light);
    restructure();
    moving[index] = true;
    return index;
}

void LiveScene::remove_node(Index node) {
    Node& target = item_at("node", edit().nodes, node);
    if (stands_alone(scene(), node)) {
        // At a scale of zero it is met by no ray and gives no light, and the worlds need only follow a move.
        dmat4 vanished(0);
        vanished[3] = target.matrix ? to_glm(*target.matrix)[3] : dvec4(to_glm(target.translation), 1);
        set_transform(node, to_array(vanished));
        target.name.clear();
        if (target.parent == none && target.instances.empty() && (target.mesh != none || target.light != none) &&
            !std::ranges::contains(spare_nodes, node)) {
            spare_nodes.push_back(node);
        }
        return;
    }
    std::vector<bool> listed(scene().nodes.size());
    std::vector<uint> subtree;
    poser.list_subtree(node, listed, subtree);
    for (const uint index : subtree) {
        edit().nodes[index].mesh = edit().nodes[index].light = none;
    }
    restructure();
}

void LiveScene::remove_material(Index index) {
    const Material& material = item_at("material", edit().materials, index);
    for (Index place = 0; place < std::ssize(scene().nodes); ++place) {
        const Node& node = scene().nodes[place];
        const bool has_vanished = node.matrix && dmat3(to_glm(*node.matrix)) == dmat3(0);
        if (node.mesh != none && !has_vanished &&
            std::ranges::contains(scene().meshes[node.mesh].primitives, index, &Primitive::material)) {
            fail(R"(material {} "{}" cannot be removed: node {} "{}" uses it)", index, material.name, place, node.name);
        }
    }
    set_material(index, {.metallic = 0, .specular = 0});
    if (!std::ranges::contains(spare_materials, index)) {
        spare_materials.push_back(index);
    }
}

}  // namespace dapple
