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
    std::vector<std::pair<const Primitive*, Streams>> rest_copies;  ///< Of stock meshes that are posed
    std::vector<std::pair<const std::vector<uvec2>*, uint>> layers;
};

Geometry::Geometry(FrameGraph& graph, const Scene& source, const Pose& pose, const dvec3& world_origin,
                   std::vector<bool> movable, std::shared_ptr<const Stock> stock)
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
                const bool deforms = is_skinned(node, primitive) || !primitive.targets.empty() ||
                                     !scene.materials[primitive.material].deformation.empty();
                wanted.push_back({part++, static_cast<Index>(index), copy, moving[index] || deforms, deforms});
            }
        }
    }
    first_moving =
        std::ranges::stable_partition(wanted, std::logical_not(), &Placement::moves).begin() - wanted.begin();
    for (const Placement& placement : wanted) {
        add_instance(placement, arrays);
    }
    if (stock) {
        crowd = std::make_unique<Crowd>();
        crowd->stock = std::move(stock);
        crowd->first_instance = static_cast<uint>(instances.size());
        for (const StockMesh& mesh : crowd->stock->meshes) {
            add_stock_mesh(mesh, arrays);
        }
        crowd->upload(graph);
        features |= LANDSCAPE;
    }
    upload_vertices(graph, arrays);
    upload_instances(graph, pose);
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

void Geometry::upload_instances(FrameGraph& graph, const Pose& pose) {
    std::vector<mat4x3> transforms;
    for (std::size_t index = 0; index < instances.size(); ++index) {
        place(index, pose);
        transforms.push_back(instances[index].world_from_mesh);
    }
    if (!crowd) {
        instance_buffer = graph.upload(instances);
        previous_transforms = graph.upload(transforms);
        return;
    }
    instance_buffer = graph.persistent<Instance>(crowd->first_instance_of(crowd->slot_count()));
    previous_transforms = graph.persistent<mat4x3>(instance_buffer.count);
    graph.fill(instance_buffer, ABSENT);
    graph.update<Instance>(instance_buffer, instances);
    graph.update<mat4x3>(previous_transforms, transforms);
}

void Geometry::add_stock_mesh(const StockMesh& mesh, Arrays& arrays) {
    const std::size_t first = parts.size();
    crowd->meshes.push_back({static_cast<uint>(first), static_cast<uint>(mesh.mesh->primitives.size())});
    for (const Primitive& primitive : mesh.mesh->primitives) {
        add_part(primitive, arrays, false);
    }
    for (std::size_t index = 0; index < crowd->stock->parts_per_member; ++index) {
        Instance& prototype =
            crowd->prototypes.emplace_back(Instance{.streams = {.triangles = ABSENT}, .handedness = 1});
        uint& rest_normals = crowd->rest_normals.emplace_back(ABSENT);
        if (first + index >= parts.size()) {
            continue;
        }
        Part& part = parts[first + index];
        const Primitive& primitive = *part.source;
        if (mesh.change == StockMesh::Change::posed) {
            const Material& material = scene.materials[primitive.material];
            const Streams rest{
                .positions = extend(arrays.positions, primitive.positions),
                .normals = material.deformation.empty() ? ABSENT : extend(arrays.directions, primitive.normals)};
            arrays.rest_copies.emplace_back(&primitive, rest);
            rest_normals = rest.normals;
            part.streams.previous_positions = extend(arrays.positions, primitive.positions);
            const auto count = static_cast<uint>(primitive.positions.size());
            for (uint done = 0; done < count; done += GROUP_SIZE) {
                crowd->host_groups.push_back(
                    {rest.positions + done, part.streams.positions + done, part.streams.previous_positions + done,
                     std::min(count - done, GROUP_SIZE), mesh.spread, mesh.sway, material.double_sided ? 1.0F : 0.0F});
            }
        }
        prototype.streams = part.streams;
        prototype.material = primitive.material;
        if (index < mesh.layers.size() && !mesh.layers[index].empty()) {
            arrays.colors = std::max<std::size_t>(arrays.colors, 1);  // 0 means no layers
            prototype.layers = extend(arrays.colors, mesh.layers[index]);
            prototype.material = mesh.layers[index].front().x & 0xFFFFU;
            arrays.layers.emplace_back(&mesh.layers[index], prototype.layers);
        }
    }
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
    for (const auto& [primitive, rest] : arrays.rest_copies) {
        convert(primitive->positions, host_positions, rest.positions, std::identity());
        if (rest.normals != ABSENT) {
            convert(primitive->normals, host_directions, rest.normals, pack_direction);
        }
    }
    for (const auto& [layers, first] : arrays.layers) {
        std::ranges::copy(*layers, host_colors.begin() + first);
    }
    triangles = graph.upload(host_triangles);
    positions = graph.upload(host_positions);
    directions = graph.upload(host_directions);
    uvs = graph.upload(host_uvs);
    colors = graph.upload(host_colors);
}

void Geometry::add_part(const Primitive& primitive, Arrays& arrays, bool recenters) {
    Part& part = parts.emplace_back(Part{.source = &primitive});
    for (const Float3& position : primitive.positions) {
        part.bounds.grow(to_glm(position));
    }
    // Subtracting a centre this close to every vertex is exact, so neighbouring meshes still meet.
    const auto far = glm::greaterThan(abs(part.bounds.center()), vec3(far_off * glm::length(part.bounds.extent())));
    const vec3 center = recenters ? glm::mix(vec3(0), part.bounds.center(), far) : vec3(0);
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
    if (!scene.materials[instance.material].deformation.empty()) {
        custom_deformed.push_back(static_cast<uint>(instances.size()));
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
    const Instance& instance = instances[index];
    if (!scene.materials[instance.material].deformation.empty()) {
        constexpr float furthest = 1e15F;  // Tree builders fail on boxes that are not finite
        const bool skinned = is_skinned(scene.nodes[placements[index].node], *part.source);
        CustomDeform pass{.posed = instance.streams,
                          .source_normals = instance.streams.normals,
                          .vertex_count = static_cast<uint>(part.source->positions.size()),
                          .center = skinned ? dvec3(0) : part.center,
                          .lower = vec3(-furthest),
                          .upper = vec3(furthest)};
        set_touch(pass, stirring, instance.world_from_mesh, part.bounds);
        apply_deformation(graph, instance.material, pass);
    }
}

void Geometry::apply_deformation(FrameGraph& graph, uint material, CustomDeform pass) const {
    const gpu::Shader& shader = deformation_shader(scene.materials[material]);
    pass.positions = write(positions);
    pass.directions = write(directions);
    pass.uvs = read(uvs);
    graph.compute("deform", shader, Threads{pass.vertex_count}, pass);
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
    if (std::exchange(followed_stirring, stirring) != stirring) {
        changed.append_range(custom_deformed);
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
