#include "scene/pose.h"

#include <algorithm>

#include "dapple/landscape.h"

namespace dapple {
namespace {

template <typename Visit>
void for_each_playing_channel(const Scene& scene, const Visit& visit) {
    for (const Animation& animation : scene.animations) {
        if (animation.playing) {
            std::ranges::for_each(animation.channels, visit);
        }
    }
}

dvec3 morphed_position(const Primitive& primitive, std::uint32_t vertex, const std::vector<float>& weights) {
    vec3 position = to_glm(primitive.positions[vertex]);
    for (std::size_t target = 0; target < primitive.targets.size(); ++target) {
        position += weights[target] * to_glm(primitive.targets[target].positions[vertex]);
    }
    return position;
}

WorldBounds skinned_bounds(const Primitive& primitive, const std::vector<float>& weights,
                           const std::vector<dmat4>& joints) {
    WorldBounds bounds;
    for (const std::uint32_t vertex : primitive.indices) {
        const dvec4 position(morphed_position(primitive, vertex, weights), 1);
        dvec4 sum(0);
        for (const std::vector<JointInfluence>& set : primitive.influences) {
            for (std::size_t i = 0; i < 4; ++i) {
                sum += joints[set[vertex].joints[i]] * position * double{set[vertex].weights[i]};
            }
        }
        bounds.grow(dvec3(sum));
    }
    return bounds;
}

WorldBounds local_bounds(const Primitive& primitive, const std::vector<float>& weights) {
    WorldBounds bounds;
    for (const std::uint32_t vertex : primitive.indices) {
        bounds.grow(morphed_position(primitive, vertex, weights));
    }
    return bounds;
}

void grow_by_placed_box(WorldBounds& bounds, const WorldBounds& box, const Node& node, const dmat4& world_from_node) {
    if (box.empty()) {
        return;
    }
    const auto place = [&](const dmat4& world_from_mesh) {
        for (int corner = 0; corner < 8; ++corner) {
            bounds.grow(dvec3(world_from_mesh * dvec4(box.corner(corner), 1)));
        }
    };
    if (node.instances.empty()) {
        place(world_from_node);
    }
    for (const Matrix4& node_from_instance : node.instances) {
        place(world_from_node * to_glm(node_from_instance));
    }
}

}  // namespace

std::vector<bool> moving_nodes(const Scene& scene) {
    std::vector<bool> moving(scene.nodes.size());
    for_each_playing_channel(scene, [&](const AnimationChannel& channel) {
        if (channel.property != AnimatedProperty::morph_weights) {
            moving[channel.node] = true;
        }
    });
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        const Index parent = scene.nodes[index].parent;
        moving[index] = moving[index] || (parent != none && moving[parent]);
    }
    return moving;
}

std::vector<dmat4> joint_matrices(const Skin& skin, const Pose& pose) {
    std::vector<dmat4> matrices(skin.joints.size());
    for (std::size_t joint = 0; joint < matrices.size(); ++joint) {
        matrices[joint] = pose.world_from_node[skin.joints[joint]] * to_glm(skin.joint_from_mesh[joint]);
    }
    return matrices;
}

WorldBounds posed_bounds(const Scene& scene, const Pose& pose) {
    WorldBounds bounds;
    // A rigid mesh is measured once and its box is placed, so that a forest costs no more than its list of trees.
    std::vector<std::optional<WorldBounds>> rigid_boxes(scene.meshes.size());
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        const Node& node = scene.nodes[index];
        if (node.mesh == none) {
            continue;
        }
        const std::vector<float>& weights = pose.morph_weights[index];
        std::optional<WorldBounds> deformed_box;
        std::optional<WorldBounds>& box = node.skin == none && weights.empty() ? rigid_boxes[node.mesh] : deformed_box;
        if (!box) {
            box.emplace();
            for (const Primitive& primitive : scene.meshes[node.mesh].primitives) {
                if (node.skin != none && !primitive.influences.empty()) {
                    bounds.grow(skinned_bounds(primitive, weights, joint_matrices(scene.skins[node.skin], pose)));
                } else {
                    box->grow(local_bounds(primitive, weights));
                }
            }
        }
        grow_by_placed_box(bounds, *box, node, pose.world_from_node[index]);
    }
    if (scene.landscape && scene.landscape->terrain && scene.landscape->terrain->field) {
        const HeightField& field = *scene.landscape->terrain->field;
        for (const float height : field.heights) {
            bounds.grow(
                WorldBounds{{-field.size / 2, height, -field.size / 2}, {field.size / 2, height, field.size / 2}});
        }
    }
    return bounds;
}

}  // namespace dapple
