#include "geometry/geometry.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <ranges>

#include "base/log.h"
#include "base/parallel.h"
#include "geometry/directions.h"
#include "geometry/features.h"
#include "geometry/sparse_update.h"

namespace dapple {
namespace {

/// Vertices further from their mesh's origin than this many times their own extent waste a float's digits.
constexpr float far_off = 4;

/// Makes room for the source, and returns where it starts, or ABSENT if it is empty.
template <typename T>
uint extend(std::size_t& size, const std::vector<T>& source, std::size_t per_entry = 1) {
    if (size + source.size() >= ABSENT) {
        fail("the scene has more than {} vertices or triangles", ABSENT);
    }
    return source.empty() ? ABSENT : static_cast<uint>(std::exchange(size, size + source.size() / per_entry));
}

template <typename From, typename To, typename Convert>
void convert(const std::vector<From>& source, std::vector<To>& target, uint first, Convert function) {
    if (!source.empty()) {
        std::ranges::transform(source, target.begin() + first,
                               [&](const From& value) -> To { return function(to_glm(value)); });
    }
}

uvec2 pack_color(const vec4& color) {
    return {glm::packHalf2x16({color.r, color.g}), glm::packHalf2x16({color.b, color.a})};
}

}  // namespace

/// The lengths of the device's arrays, as they are laid out.
struct Geometry::Arrays {
    std::size_t triangles = 0;
    std::size_t positions = 0;
    std::size_t directions = 0;
    std::size_t uvs = 0;
    std::size_t colors = 0;
};

Geometry::Geometry(FrameGraph& graph, const Scene& source, const Pose& pose, const dvec3& world_origin,
                   std::vector<bool> movable)
    : scene(source),
      origin(world_origin),
      moving(movable.empty() ? moving_nodes(source) : std::move(movable)),
      posed{pose.world_from_node, pose.morph_weights, ChangeLog(source.nodes.size())},
      posed_at(pose.changes.end()) {
    const ScopeEnd counted = graph.count_memory_as(MemoryKind::geometry);
    Arrays arrays;
    std::vector<uint> first_part(scene.meshes.size(), ABSENT);
    std::vector<Placement> wanted;
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        const Node& node = scene.nodes[index];
        if (node.mesh == none) {
            continue;
        }
        auto drawn = scene.meshes[node.mesh].primitives |
                     std::views::filter([](const Primitive& primitive) { return !primitive.indices.empty(); });
        if (first_part[node.mesh] == ABSENT) {
            first_part[node.mesh] = static_cast<uint>(parts.size());
            for (const Primitive& primitive : drawn) {
                add_part(primitive, arrays);
            }
        }
        // The parts of one copy follow each other, so that tracers can treat them as one object.
        const auto copies = static_cast<Index>(node.instances.size());
        for (Index copy = copies > 0 ? 0 : none; copy < copies; ++copy) {
            uint part = first_part[node.mesh];
            for (const Primitive& primitive : drawn) {
                const bool deforms = is_skinned(node, primitive) || !primitive.targets.empty();
                wanted.push_back({part++, static_cast<Index>(index), copy, moving[index] || deforms, deforms});
            }
        }
    }
    first_moving =
        std::ranges::stable_partition(wanted, std::logical_not(), &Placement::moves).begin() - wanted.begin();
    for (const Placement& placement : wanted) {
        add_instance(placement, arrays);
    }
    upload_vertices(graph, arrays);

    std::vector<mat4x3> transforms;
    for (std::size_t index = 0; index < instances.size(); ++index) {
        place(index, pose);
        transforms.push_back(instances[index].world_from_mesh);
    }
    instance_buffer = graph.upload(instances);
    previous_transforms = graph.upload(transforms);
    for (std::size_t index = first_moving; index < instances.size(); ++index) {
        if (placements[index].deforms) {
            deform(graph, pose, index);
            deform(graph, pose, index);  // Twice, to fill the previous positions too
        }
    }
    list_dependents();
    moved = ChangeLog(instances.size());
    prepare_sparse_updates(graph);
}

void Geometry::list_dependents() {
    dependents = IndexLists(scene.nodes.size(), [&](const auto& add) {
        for (std::size_t index = 0; index < placements.size(); ++index) {
            const Node& node = scene.nodes[placements[index].node];
            add(placements[index].node, index);
            if (is_skinned(node, *parts[placements[index].part].source)) {
                for (const Index joint : scene.skins[node.skin].joints) {
                    add(joint, index);
                }
            }
        }
    });
}

void Geometry::upload_vertices(FrameGraph& graph, const Arrays& arrays) {
    std::vector<uvec3> host_triangles(arrays.triangles);
    std::vector<uint> host_directions(arrays.directions);
    std::vector<vec2> host_uvs(arrays.uvs);
    std::vector<uvec2> host_colors(arrays.colors);
    host_positions.resize(arrays.positions);
    tbb::parallel_for(std::size_t{0}, parts.size(), [&](std::size_t index) {
        const Part& part = parts[index];
        const Primitive& primitive = *part.source;
        std::memcpy(&host_triangles[part.streams.triangles], primitive.indices.data(),
                    std::span(primitive.indices).size_bytes());
        convert(primitive.positions, host_positions, part.streams.positions,
                [&](const vec3& position) { return position - vec3(part.center); });
        convert(primitive.normals, host_directions, part.streams.normals, pack_direction);
        convert(primitive.tangents, host_directions, part.streams.tangents, pack_tangent);
        convert(primitive.uvs[0], host_uvs, part.streams.uvs, std::identity());
        convert(primitive.uvs[1], host_uvs, part.streams.second_uvs, std::identity());
        convert(primitive.colors, host_colors, part.streams.colors, pack_color);
    });
    triangles = graph.upload(host_triangles);
    positions = graph.upload(host_positions);
    directions = graph.upload(host_directions);
    uvs = graph.upload(host_uvs);
    colors = graph.upload(host_colors);
}

void Geometry::add_part(const Primitive& primitive, Arrays& arrays) {
    Part& part = parts.emplace_back(Part{.source = &primitive});
    for (const Float3& position : primitive.positions) {
        part.bounds.grow(to_glm(position));
    }
    // Subtracting a centre this close to every vertex is exact, so neighbouring meshes still meet.
    const auto far = glm::greaterThan(abs(part.bounds.center()), vec3(far_off * glm::length(part.bounds.extent())));
    const vec3 center = glm::mix(vec3(0), part.bounds.center(), far);
    part.center = center;
    part.bounds = {part.bounds.lower - center, part.bounds.upper - center};

    part.streams = {.triangles = extend(arrays.triangles, primitive.indices, 3),
                    .positions = extend(arrays.positions, primitive.positions),
                    .normals = extend(arrays.directions, primitive.normals),
                    .tangents = extend(arrays.directions, primitive.tangents),
                    .uvs = extend(arrays.uvs, primitive.uvs[0]),
                    .second_uvs = extend(arrays.uvs, primitive.uvs[1]),
                    .colors = extend(arrays.colors, primitive.colors)};
    part.streams.previous_positions = part.streams.positions;
    features |= (primitive.normals.empty() ? 0 : VERTEX_NORMALS) | (primitive.tangents.empty() ? 0 : VERTEX_TANGENTS) |
                (primitive.uvs[0].empty() ? 0 : VERTEX_UVS) | (primitive.uvs[1].empty() ? 0 : VERTEX_SECOND_UVS) |
                (primitive.colors.empty() ? 0 : VERTEX_COLORS);
}

void Geometry::add_instance(Placement placement, Arrays& arrays) {
    Part& part = parts[placement.part];
    ++part.users;
    Instance instance{.streams = part.streams, .material = static_cast<uint>(part.source->material)};
    if (placement.deforms) {
        instance.streams.positions = extend(arrays.positions, part.source->positions);
        instance.streams.previous_positions = extend(arrays.positions, part.source->positions);
        instance.streams.normals = extend(arrays.directions, part.source->normals);
        instance.streams.tangents = extend(arrays.directions, part.source->tangents);
    }
    placements.push_back(placement);
    instances.push_back(instance);
}

void Geometry::place(std::size_t index, const Pose& pose) {
    const Placement& placement = placements[index];
    const Part& part = parts[placement.part];
    const Node& node = scene.nodes[placement.node];
    // A skinned mesh is posed relative to its first joint, which keeps the digits where the character is.
    const bool skinned = is_skinned(node, *part.source);
    dmat4 transform = skinned ? skin_anchor(scene.skins[node.skin], pose) : pose.world_from_node[placement.node];
    if (placement.copy != none) {
        transform *= to_glm(node.instances[placement.copy]);
    }
    if (!skinned) {
        transform = glm::translate(transform, part.center);
    }
    transform[3] -= dvec4(origin, 0);
    instances[index].world_from_mesh = mat4x3(transform);
    instances[index].handedness = glm::determinant(dmat3(transform)) < 0 ? -1.0F : 1.0F;
}

void Geometry::deform(FrameGraph& graph, const Pose& pose, std::size_t index) {
    const Part& part = parts[placements[index].part];
    deformer.apply(graph, scene, pose, placements[index].node,
                   {part.source, part.center, part.streams, instances[index].streams, positions, directions});
}

void Geometry::release(Index node) {
    moving[node] = true;
    for (const uint index : dependents[node]) {
        placements[index].moves = true;
        first_moving = std::min<std::size_t>(first_moving, index);
    }
}

std::vector<uint> Geometry::instances_moved_by(const Pose& pose) {
    const std::vector<uint> nodes = pose.changes.read(posed_at);
    std::vector<std::uint8_t> differs(nodes.size());
    run_small_jobs(nodes.size(), [&](std::size_t entry) {
        const uint node = nodes[entry];
        if (pose.world_from_node[node] != posed.world_from_node[node]) {
            differs[entry] = 1;
            // A fixed mesh that was edited stays where it is, until other geometry takes this one's place.
            if (moving[node] || scene.nodes[node].mesh == none) {
                posed.world_from_node[node] = pose.world_from_node[node];
            }
        }
        if (pose.morph_weights[node] != posed.morph_weights[node]) {
            differs[entry] = 1;
            posed.morph_weights[node] = pose.morph_weights[node];
        }
    });
    const std::vector<uint> changed_nodes = flagged(nodes, differs);
    posed.changes.add(changed_nodes);
    std::vector<uint> changed = std::exchange(reshaped, {});
    for (const uint node : changed_nodes) {
        std::ranges::copy_if(dependents[node], std::back_inserter(changed),
                             [&](uint index) { return placements[index].moves; });
    }
    return sorted_once(changed, instances.size());
}

bool Geometry::follow(const Pose& pose) {
    std::vector<uint> changed = instances_moved_by(pose);
    // The first frame at rest still has to forget the last motion.
    stale.clear();
    std::ranges::set_union(changed, moved_last_frame, std::back_inserter(stale));
    stale_entries.resize(stale.size());
    stale_previous.resize(stale.size());
    stale_deforms.resize(stale.size());
    run_small_jobs(stale.size(), [&](std::size_t entry) {
        const uint index = stale[entry];
        stale_previous[entry] = instances[index].world_from_mesh;
        place(index, pose);
        stale_entries[entry] = instances[index];
        stale_deforms[entry] = placements[index].deforms ? 1 : 0;
    });
    moved.add(changed);
    moved_last_frame = std::move(changed);
    moves += moved_last_frame.empty() ? 0 : 1;
    return !moved_last_frame.empty();
}

void Geometry::upload(FrameGraph& graph, const Pose& pose) {
    update_entries<mat4x3>(graph, previous_transforms, stale, stale_previous);
    update_entries<Instance>(graph, instance_buffer, stale, stale_entries);
    for (const uint index : flagged(stale, stale_deforms)) {
        deform(graph, pose, index);
    }
}

bool Geometry::update(FrameGraph& graph, const Pose& pose) {
    const bool has_moved = follow(pose);
    upload(graph, pose);
    return has_moved;
}

GeometryTable read(const Geometry& geometry) {
    return {read(geometry.instance_buffer), read(geometry.triangles), read(geometry.positions),
            read(geometry.directions),      read(geometry.uvs),       read(geometry.colors)};
}

}  // namespace dapple
