#include "render/raster/bounds.h"

namespace dapple {
namespace {

/// A skin stays within its own size of its joints, and a morph within its own size of its rest pose.
Bounds placed_bounds(const Geometry& geometry, MaterialTest test) {
    Bounds bounds;
    for (std::size_t index = 0; index < geometry.instances.size(); ++index) {
        const Placement& placement = geometry.placements[index];
        const Part& part = geometry.parts[placement.part];
        if (test != nullptr && !test(geometry.scene.materials[part.source->material])) {
            continue;
        }
        const mat4x3& transform = geometry.instances[index].world_from_mesh;
        const vec3 reach = mat3(abs(transform[0]), abs(transform[1]), abs(transform[2])) * part.bounds.extent() *
                           (placement.deforms ? 1.0F : 0.5F);
        const auto grow = [&](const vec3& center) { bounds.grow(Bounds{center - reach, center + reach}); };
        grow(transform * vec4(part.bounds.center(), 1));
        if (const Node& node = geometry.scene.nodes[placement.node]; is_skinned(node, *part.source)) {
            for (const Index joint : geometry.scene.skins[node.skin].joints) {
                grow(dvec3(geometry.pose().world_from_node[joint][3]) - geometry.origin);
            }
        }
    }
    return bounds;
}

}  // namespace

Bounds world_bounds(const Context& frame, MaterialTest test) {
    KnownBounds none_known;
    const auto [entry, is_new] = (frame.known_bounds != nullptr ? *frame.known_bounds : none_known).try_emplace(test);
    if (is_new && !frame.graph.is_rehearsing()) {
        entry->second = placed_bounds(frame.world.geometry, test);
    }
    return std::isnormal(glm::length(entry->second.extent())) ? entry->second : Bounds{vec3(-1), vec3(1)};
}

}  // namespace dapple
