#include "render/raster/meshlets.h"

#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "render/raster/bounds.h"
#include "render/raster/levels.h"
#include "render_shaders.h"

namespace dapple {
namespace {

constexpr float sector_metres = 128;

/// The vertices that an instance may show.
struct ShapeSource {
    const Primitive* primitive = nullptr;
    Streams streams{};
    bool bends = false;
    bool simplifies = false;
};

/// Light samples find an emitter's triangles by their numbers, and glass magnifies what a simplified shape gets wrong.
bool may_be_simplified(const Material& material) {
    return material.emissive == Float3{} && material.transmission == 0;
}

std::vector<ShapeSource> shape_sources(const Geometry& geometry, bool simplified) {
    std::vector<ShapeSource> sources;
    std::vector<bool> is_placed(geometry.parts.size());
    for (std::size_t instance = 0; instance < geometry.placements.size(); ++instance) {
        const Placement& placement = geometry.placements[instance];
        const Primitive* primitive = geometry.parts[placement.part].source;
        if (placement.deforms || !is_placed[placement.part]) {
            sources.push_back(
                {primitive, geometry.instances[instance].streams, placement.deforms,
                 simplified && !placement.deforms && may_be_simplified(geometry.scene.materials[primitive->material])});
        }
        is_placed[placement.part] = true;
    }
    // The rest are a landscape's, which has levels of detail of its own.
    for (std::size_t part = 0; part < geometry.parts.size(); ++part) {
        if (!is_placed[part]) {
            sources.push_back({geometry.parts[part].source, geometry.parts[part].streams, true, false});
        }
    }
    std::ranges::sort(sources, {}, [](const ShapeSource& source) { return source.streams.positions; });
    return sources;
}

/// Cubes of the world in turn, each in runs of its own. A landscape's instances come sector by sector already.
std::vector<uint> sector_members(const Geometry& geometry) {
    std::map<std::array<float, 3>, std::vector<uint>> cubes;
    for (uint index = 0; index < geometry.instances.size(); ++index) {
        const vec3 middle = geometry.instances[index].world_from_mesh *
                            vec4(geometry.parts[geometry.placements[index].part].bounds.center(), 1);
        cubes[to_array(glm::mix(glm::floor(middle / sector_metres), vec3(0), glm::isnan(middle)))].push_back(index);
    }
    std::vector<uint> members;
    const auto add = [&](const auto& instances) {
        members.append_range(instances);
        members.resize(round_up<std::size_t>(members.size(), SECTOR_INSTANCES), ABSENT);
    };
    std::ranges::for_each(cubes | std::views::values, add);
    add(std::views::iota(static_cast<uint>(geometry.instances.size()),
                         static_cast<uint>(geometry.instance_buffer.count)));
    return members;
}

}  // namespace

struct Meshlets::Tables {
    /// Shapes of one primitive share its lists of triangles.
    struct Prepared {
        std::vector<DetailLevel> levels;
        std::vector<uint> starts;  ///< In `triangles`, for each level
    };

    explicit Tables(const std::vector<ShapeSource>& sources, uint own_triangles) : first_simplified(own_triangles) {
        std::map<std::pair<const Primitive*, bool>, Prepared> prepared;
        for (const ShapeSource& source : sources) {
            prepared[{source.primitive, source.simplifies}];
        }
        tbb::parallel_for_each(
            prepared, [](auto& entry) { entry.second.levels = detail_levels(*entry.first.first, entry.first.second); });
        for (const ShapeSource& source : sources) {
            add(source, prepared[{source.primitive, source.simplifies}]);
        }
    }

    void list_triangles(const ShapeSource& source, Prepared& prepared) {
        for (const DetailLevel& level : prepared.levels) {
            prepared.starts.push_back(static_cast<uint>(triangles.size()));
            const uint first = level.triangles.empty()
                                   ? 0
                                   : first_simplified + static_cast<uint>(simplified.size()) - source.streams.triangles;
            triangles.append_range(level.order | std::views::transform([&](uint number) { return first + number; }));
            simplified.append_range(level.triangles);
        }
    }

    void add(const ShapeSource& source, Prepared& prepared) {
        if (prepared.starts.empty()) {
            list_triangles(source, prepared);
        }
        const auto shape = static_cast<uint>(shapes.size());
        shapes.push_back({source.streams.positions, source.streams.triangles, static_cast<uint>(levels.size()),
                          static_cast<uint>(prepared.levels.size())});
        for (const auto& [level, start] : std::views::zip(prepared.levels, prepared.starts)) {
            const auto count = static_cast<uint>(level.order.size());
            levels.push_back({static_cast<uint>(meshlets.size()), divide_up(count, MESHLET_TRIANGLES), level.error});
            for (uint first = 0; first < count; first += MESHLET_TRIANGLES) {
                meshlets.push_back({start + first, std::min(count - first, MESHLET_TRIANGLES), shape});
            }
        }
    }

    uint first_simplified;
    std::vector<RasterShape> shapes;
    std::vector<RasterLevel> levels;
    std::vector<Meshlet> meshlets;
    std::vector<uint> triangles;
    std::vector<uvec3> simplified;
};

Meshlets::Meshlets(FrameGraph& graph, Geometry& geometry, bool simplified)
    : first_simplified(static_cast<uint>(geometry.triangles.count)), is_simplified(simplified) {
    if (graph.is_rehearsing()) {
        return;
    }
    const ScopeEnd timed = graph.time_task("build meshlets");
    const ScopeEnd counted = graph.count_memory_as(MemoryKind::geometry);
    const std::vector<ShapeSource> sources = shape_sources(geometry, simplified);
    const Tables tables(sources, first_simplified);
    shapes = graph.upload(tables.shapes);
    shape_boxes = graph.persistent<RasterBox>(shapes.count);
    levels = graph.upload(tables.levels);
    meshlets = graph.upload(tables.meshlets);
    meshlet_bounds = graph.persistent<MeshletBounds>(meshlets.count);
    triangles = graph.upload(tables.triangles);
    last_triangle = tables.triangles.empty() ? 0 : std::ranges::max(tables.triangles);
    members = graph.upload(sector_members(geometry));
    sector_boxes = graph.persistent<RasterBox>(members.count / SECTOR_INSTANCES);

    first_bent_shape = static_cast<uint>(std::ranges::find_if(sources, &ShapeSource::bends) - sources.begin());
    first_bent_meshlet = first_bent_shape < shapes.count
                             ? tables.levels[tables.shapes[first_bent_shape].first_level].first_meshlet
                             : static_cast<uint>(meshlets.count);
    for (const ShapeSource& source : sources | std::views::filter(&ShapeSource::simplifies)) {
        simplified_materials.push_back(source.primitive->material);
    }
    most_placed = (geometry.instance_buffer.count - geometry.instances.size()) * meshlets.count;
    for (std::size_t instance = 0; instance < geometry.instances.size(); ++instance) {
        most_placed += divide_up(geometry.triangle_count(instance), MESHLET_TRIANGLES);
    }
    full_triangles = geometry.triangles;
    if (!tables.simplified.empty()) {
        std::vector<uvec3> all = graph.download(full_triangles);
        all.append_range(tables.simplified);
        geometry.triangles = graph.upload(all);
    }
}

std::shared_ptr<const Meshlets> Meshlets::of(FrameGraph& graph, Geometry& geometry, bool simplified) {
    if (graph.is_rehearsing()) {
        const auto stand_in = std::make_shared<Meshlets>(graph, geometry, simplified);
        stand_in->fit(graph, geometry);
        return stand_in;
    }
    if (!geometry.meshlets || !geometry.meshlets->suits(geometry, simplified)) {
        release(geometry);
        geometry.meshlets = std::make_shared<Meshlets>(graph, geometry, simplified);
    }
    geometry.meshlets->is_used = true;
    geometry.meshlets->fit(graph, geometry);
    return geometry.meshlets;
}

void Meshlets::release(Geometry& geometry) {
    if (geometry.meshlets) {
        geometry.triangles = std::exchange(geometry.meshlets, nullptr)->full_triangles;
    }
}

void Meshlets::release_unused(const FrameGraph& graph, Geometry& geometry) {
    if (geometry.meshlets && !graph.is_rehearsing() && !std::exchange(geometry.meshlets->is_used, false)) {
        release(geometry);
    }
}

bool Meshlets::suits(const Geometry& geometry, bool simplified) const {
    return simplified == is_simplified && std::ranges::all_of(simplified_materials, [&](Index material) {
               return may_be_simplified(geometry.scene.materials[material]);
           });
}

void Meshlets::fit(FrameGraph& graph, const Geometry& geometry) {
    if (fitted_moves == placings_of(geometry)) {
        return;
    }
    const bool is_first = !std::exchange(fitted_moves, placings_of(geometry));
    const ScopeEnd plain = graph.without_features();
    const auto run = [&](uint variant, uint first, std::size_t end, const Buffer<RasterBox>& boxes) {
        first = is_first ? 0 : first;
        graph.compute(
            "raster.fit", {shaders::raster_fit, variant}, Threads{end - first},
            RasterFit{read(geometry), read(*this), write(meshlet_bounds), write(boxes), first, static_cast<uint>(end)});
    };
    run(FIT_MESHLETS, first_bent_meshlet, meshlets.count, {});
    run(FIT_SHAPES, first_bent_shape, shapes.count, shape_boxes);
    run(FIT_SECTORS, 0, sector_boxes.count, sector_boxes);
}

MeshletTable read(const Meshlets& meshlets) {
    return {read(meshlets.shapes),
            read(meshlets.shape_boxes),
            read(meshlets.levels),
            read(meshlets.meshlets),
            read(meshlets.meshlet_bounds),
            read(meshlets.triangles),
            read(meshlets.members),
            read(meshlets.sector_boxes),
            static_cast<uint>(meshlets.shapes.count),
            static_cast<uint>(meshlets.sector_count())};
}

}  // namespace dapple
