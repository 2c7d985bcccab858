#include "render/raster/bounds.h"

namespace dapple {
namespace {

/// By its first member, which is enough to find water and other plots of one kind.
bool shows_any(const Geometry& geometry, const ShownPlot& shown, MaterialTest test) {
    const Stock& stock = *geometry.crowd->stock;
    const uint kind = shown.tile_kind != ABSENT ? shown.tile_kind : shown.plot->members.front().kind;
    const Instance& first = geometry.crowd->prototypes[std::size_t{stock.kinds[kind].nearest} * stock.parts_per_member];
    return test(geometry.scene.materials[first.material]);
}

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
    for (const std::shared_ptr<const ShownPlot>& shown : geometry.crowd ? *geometry.crowd->plots : Crowd::Plots()) {
        if (shown && (test == nullptr || shows_any(geometry, *shown, test))) {
            bounds.grow(shown->plot->bounds);
        }
    }
    return bounds;
}

}  // namespace

std::uint64_t placings_of(const Geometry& geometry) {
    return geometry.moves + (geometry.crowd ? geometry.crowd->updates : 0);
}

Bounds world_bounds(const Context& frame, MaterialTest test) {
    KnownBounds none_known;
    const auto [entry, is_new] = (frame.known_bounds != nullptr ? *frame.known_bounds : none_known).try_emplace(test);
    if (is_new && !frame.graph.is_rehearsing()) {
        entry->second = placed_bounds(frame.world.geometry, test);
    }
    return std::isnormal(glm::length(entry->second.extent())) ? entry->second : Bounds{vec3(-1), vec3(1)};
}

}  // namespace dapple
