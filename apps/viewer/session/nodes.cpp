#include "session/nodes.h"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <map>

#include "dapple/landscape.h"

namespace dapple::viewer {
namespace {

glm::dquat quaternion_of(const Quaternion& rotation) {
    return normalize(glm::dquat::wxyz(rotation[3], rotation[0], rotation[1], rotation[2]));
}

Quaternion numbers_of(const glm::dquat& rotation) {
    return {rotation.x, rotation.y, rotation.z, rotation.w};
}

WorldBounds box_of(const Mesh& mesh) {
    WorldBounds box;
    for (const Primitive& primitive : mesh.primitives) {
        for (const auto& [x, y, z] : primitive.positions) {
            box.grow(dvec3(x, y, z));
        }
    }
    return box;
}

std::span<const TemplateSite> sites_of(const Scene& scene) {
    return scene.landscape ? std::span(scene.landscape->sites) : std::span<const TemplateSite>();
}

double radius_of(const Scene& scene, const TemplateSite& site) {
    return scene.landscape->templates[site.level_template].radius;
}

/// The node whose transform, times the matrix, places this node's mesh.
std::pair<Index, dmat4> carrier_of(const Scene& scene, Index node) {
    const Index skin = scene.nodes[node].skin;
    if (skin == none || scene.skins[skin].joints.empty()) {
        return {node, dmat4(1)};
    }
    return {scene.skins[skin].joints.front(), to_glm(scene.skins[skin].joint_from_mesh.front())};
}

}  // namespace

std::string label_of(const Scene& scene, Index node) {
    const Node& held = scene.nodes[node];
    const auto name_or = [](const std::string& name, const char* kind) { return name.empty() ? kind : name; };
    if (!held.name.empty()) {
        return held.name;
    }
    if (held.light != none) {
        const Light& light = scene.lights[held.light];
        return name_or(light.name, std::array{"sun", "point light", "spot light"}[static_cast<int>(light.type)]);
    }
    if (held.mesh != none) {
        return name_or(scene.meshes[held.mesh].name, "mesh");
    }
    return held.camera != none ? name_or(scene.cameras[held.camera].name, "camera") : "group";
}

bool is_animated(const Scene& scene, Index node, AnimatedProperty property) {
    return !scene.nodes[node].matrix && std::ranges::any_of(scene.animations, [&](const Animation& animation) {
        return animation.playing && std::ranges::any_of(animation.channels, [&](const AnimationChannel& channel) {
                   return channel.node == node && channel.property == property;
               });
    });
}

bool animates_more_than_cameras(const Scene& scene) {
    std::vector<bool> shows(scene.nodes.size());
    for (const Skin& skin : scene.skins) {
        for (const Index joint : skin.joints) {
            shows[joint] = true;
        }
    }
    for (const Volume& volume : scene.volumes) {
        shows[volume.node] = true;
    }
    for (std::size_t index = scene.nodes.size(); index-- > 0;) {
        const Node& node = scene.nodes[index];
        shows[index] = shows[index] || node.mesh != none || node.light != none;
        if (shows[index] && node.parent != none) {
            shows[node.parent] = true;
        }
    }
    return std::ranges::any_of(scene.animations, [&](const Animation& animation) {
        return animation.playing && std::ranges::any_of(animation.channels, [&](const auto& channel) -> bool {
                   return shows[channel.node];
               });
    });
}

bool moves_without_keys(const Scene& scene, const Settings& settings) {
    const auto has_waves = [](const Material& material) { return material.waves.height > 0; };
    return weather_under(scene, settings) || scene.effects || (scene.landscape && scene.landscape->wind.strength > 0) ||
           std::ranges::any_of(scene.materials, has_waves);
}

Index movable_node(const Scene& scene, Index hit) {
    Index node = carrier_of(scene, hit).first;
    while (scene.nodes[hit].skin != none && scene.nodes[node].parent != none) {
        node = scene.nodes[node].parent;
    }
    return node;
}

WorldBounds box_of(const Scene& scene, Index node, Renderer& renderer) {
    const dmat4 node_from_world = inverse(to_glm(renderer.world_from_node(node)));
    if (!std::isnormal(determinant(node_from_world))) {
        return {};
    }
    std::vector<bool> inside(scene.nodes.size());
    for (Index index = node; index < std::ssize(scene.nodes); ++index) {
        inside[index] = index == node || (scene.nodes[index].parent != none && inside[scene.nodes[index].parent]);
    }
    WorldBounds box;
    for (const TemplateSite& site : sites_of(scene)) {
        if (site.node == node) {
            const dvec3 corner = dvec3(1, 0, 1) * radius_of(scene, site);
            box = {-corner, corner};
        }
    }
    std::map<Index, WorldBounds> of_meshes;
    for (Index index = 0; index < std::ssize(scene.nodes); ++index) {
        const Node& part = scene.nodes[index];
        const auto [carrier, carrier_from_mesh] = carrier_of(scene, index);
        if (part.mesh == none || !inside[carrier]) {
            continue;
        }
        if (!of_meshes.contains(part.mesh)) {
            of_meshes[part.mesh] = box_of(scene.meshes[part.mesh]);
        }
        const dmat4 node_from_part = node_from_world * to_glm(renderer.world_from_node(carrier)) * carrier_from_mesh;
        for (const Matrix4& copy : part.instances.empty() ? std::span(&identity_matrix, 1) : part.instances) {
            box.grow(transformed(node_from_part * to_glm(copy), of_meshes[part.mesh]));
        }
    }
    return box;
}

Index site_at(const Scene& scene, const Double3& point, Renderer& renderer) {
    Index found = none;
    double nearest = infinity;
    for (const TemplateSite& site : sites_of(scene)) {
        const Matrix4 placed = renderer.world_from_node(site.node);
        const double apart = std::hypot(point[0] - placed[12], point[2] - placed[14]);
        if (apart < std::min(nearest, radius_of(scene, site))) {
            nearest = apart;
            found = site.node;
        }
    }
    return found;
}

std::vector<Index> materials_of(const Scene& scene, Index node) {
    std::vector<Index> materials;
    if (const Index mesh = scene.nodes[node].mesh; mesh != none) {
        for (const Primitive& primitive : scene.meshes[mesh].primitives) {
            if (!std::ranges::contains(materials, primitive.material)) {
                materials.push_back(primitive.material);
            }
        }
    }
    return materials;
}

TransformChange moved(TransformChange start, const dmat4& world_from_parent, const dvec3& offset) {
    const dvec3 in_parent = inverse(dmat3(world_from_parent)) * offset;
    if (auto* parts = std::get_if<NodeTransform>(&start.transform)) {
        parts->translation = to_array(to_glm(parts->translation) + in_parent);
    } else {
        start.transform = to_array(translate(dmat4(1), in_parent) * to_glm(std::get<Matrix4>(start.transform)));
    }
    return start;
}

TransformChange turned(TransformChange start, const dmat4& world_from_parent, const Line& axis, double radians) {
    const dmat4 parent_from_world = inverse(world_from_parent);
    const dvec3 center = transformed(parent_from_world, axis.origin);
    // In a mirrored parent, the same turn runs the other way.
    const glm::dquat turn = glm::angleAxis(determinant(world_from_parent) < 0 ? -radians : radians,
                                           normalize(dmat3(parent_from_world) * axis.direction));
    const dmat4 about_center = translate(dmat4(1), center) * mat4_cast(turn) * translate(dmat4(1), -center);
    if (auto* parts = std::get_if<NodeTransform>(&start.transform)) {
        parts->translation = to_array(transformed(about_center, to_glm(parts->translation)));
        parts->rotation = numbers_of(turn * quaternion_of(parts->rotation));
    } else {
        start.transform = to_array(about_center * to_glm(std::get<Matrix4>(start.transform)));
    }
    return start;
}

dvec3 degrees_of(const Quaternion& rotation) {
    return degrees(eulerAngles(quaternion_of(rotation))) + 0.0;  // The sum turns -0 into 0
}

Quaternion rotation_of(const dvec3& degrees) {
    return numbers_of(glm::dquat(radians(degrees)));
}

}  // namespace dapple::viewer
