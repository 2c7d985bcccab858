#include "render/raster/rasteriser.h"

#include <algorithm>

#include "base/log.h"
#include "geometry/features.h"
#include "gpu/raster_pipeline.h"
#include "render/raster/device_table.h"
#include "render/raster/meshlets.h"
#include "render/raster/views.h"
#include "render_shaders.h"

namespace dapple {
namespace {

/// Lists up to this long are made for the worst case. For longer ones the host waits to learn the true length.
constexpr std::uint64_t longest_blind_list = 1U << 21U;

/// With this many bits, a map still tells apart depths that differ by one part in 8,000.
constexpr uint least_depth_bits = 18;

/// All that a cutout's test depends on.
constexpr uint cutout_features = VERTEX_UVS | VERTEX_SECOND_UVS | VERTEX_COLORS | BUFFER_TEXTURES | IMAGE_TEXTURES;

bool has_alpha_test(const Material& material) {
    return material.alpha_mode != AlphaMode::opaque;
}

/// Multisampling compares the triangle in each pixel with those that rays find.
float detail_error_of(const Settings& settings) {
    return settings.anti_aliasing == AntiAliasing::multisampled ? 0 : settings.raster_detail_error;
}

std::shared_ptr<const Meshlets> meshlets_for(const Context& frame) {
    return Meshlets::of(frame.graph, frame.world.geometry, detail_error_of(frame.settings) > 0);
}

PyramidTable table_of(const DepthPyramid& pyramid) {
    return {read(pyramid.depths), pyramid.view, to_glm(pyramid.size)};
}

std::size_t capacity_for(FrameGraph& graph, std::uint64_t worst, const Buffer<uint>& counter, uint per_count = 1) {
    return worst <= longest_blind_list ? worst : std::size_t{graph.download(counter).front()} * per_count;
}

RasterMap empty_map(const Context& frame, const RasterRequest& request, const Meshlets& meshlets) {
    FrameGraph& graph = frame.graph;
    const Geometry& geometry = frame.world.geometry;
    const Bounds bounds = world_bounds(frame);
    float farthest = 1e-20F;
    for (const MapView& view : request.views) {
        farthest = std::max(farthest, distances_to(bounds, view.origin).y);
    }
    const std::size_t words = request.views.size() * request.size.area() * (request.depth_only ? 1 : 2);
    RasterMap map{.views = graph.transient<MapView>(request.views.size()),
                  .texels = graph.transient<uint>(words),
                  .size = request.size,
                  .depth_scale = std::exp2(-2 - std::ceil(std::log2(farthest))),
                  .triangle_bits = static_cast<uint>(std::bit_width(meshlets.last_triangle | 1U))};
    map.id_bits = std::max(map.triangle_bits + static_cast<uint>(std::bit_width(geometry.instance_buffer.count)),
                           64 - DEPTH_BITS);
    if (!request.depth_only && map.id_bits > 64 - least_depth_bits) {
        fail("{} instances of {} triangles are too many to rasterise: use visibility.method=traced",
             geometry.instance_buffer.count, geometry.triangles.count);
    }
    graph.update(map.views, request.views);
    graph.fill(map.texels, ABSENT);
    return map;
}

struct PlacedMeshlets {
    Buffer<uint> count;
    Buffer<PlacedMeshlet> list;
    Buffer<uvec2> large;
};

/// One of the two passes over the world.
struct RasterPass {
    const Context& frame;
    const RasterRequest& request;
    const Meshlets& meshlets;
    const RasterMap& map;
    DepthPyramid earlier;
    DepthPyramid current;

    [[nodiscard]] CullTable cull_table() const {
        return {read(frame.world.geometry),
                read(meshlets),
                read(map.views),
                table_of(earlier),
                table_of(current),
                to_glm(map.size),
                static_cast<uint>(map.views.count),
                frame.settings.raster_culling ? 1U : 0U};
    }

    [[nodiscard]] PlacedMeshlets cull() const {
        constexpr std::string_view name = "raster.cull";
        FrameGraph& graph = frame.graph;
        const ScopeEnd plain = graph.without_features();
        const Buffer<uint> sector_count = graph.filled<uint>(1);
        const Buffer<uvec2> sectors = graph.transient<uvec2>(meshlets.sector_count() * map.views.count);
        graph.compute(name, shaders::raster_cull_sectors, Threads{sectors.count},
                      RasterCullSectors{cull_table(), write(sector_count), write(sectors)});

        const Buffer<uint> counts = graph.filled<uint>(2);
        const Buffer<PlacedInstance> instances = graph.transient<PlacedInstance>(
            capacity_for(graph, sectors.count * SECTOR_INSTANCES, sector_count, SECTOR_INSTANCES));
        graph.compute(
            name, shaders::raster_cull_instances, Threads{.counter = sector_count, .group_size = 1},
            RasterCullInstances{cull_table(), read(*frame.world.materials).records, read(sector_count), read(sectors),
                                write(counts), write(instances), request.flags, detail_error_of(frame.settings)});

        const std::size_t capacity = capacity_for(graph, meshlets.most_placed * map.views.count, counts);
        PlacedMeshlets placed{graph.filled<uint>(1), graph.transient<PlacedMeshlet>(capacity),
                              graph.transient<uvec2>(capacity)};
        graph.compute(name, shaders::raster_cull_meshlets, Threads{.counter = counts},
                      RasterCullMeshlets{cull_table(), read(counts), read(instances), write(placed.count),
                                         write(placed.list), write(placed.large)});
        return placed;
    }

    void draw(const PlacedMeshlets& placed) const {
        FrameGraph& graph = frame.graph;
        const uint features = frame.world.any_material(has_alpha_test) ? graph.features() & cutout_features : 0;
        const ScopeEnd restored = graph.without_features();
        graph.set_features(features);
        const uint variant = request.depth_only ? RASTER_DEPTH_ONLY : 0;
        const gpu::Draw large{map.size, gpu::draw_arguments(graph), MESHLET_VERTICES, variant};
        const Buffer<uint> with_large = graph.transient<uint>(placed.list.count);
        const auto parameters = [&] {
            return RasterDraw{read(frame.world.geometry),
                              read(*frame.world.materials),
                              read(meshlets),
                              read(map),
                              write(map.texels),
                              read(placed.count),
                              read(placed.list),
                              write(placed.large),
                              write(large.arguments),
                              write(with_large),
                              request.flags,
                              frame.settings.raster_small_triangles};
        };
        graph.compute(request.name, {shaders::raster_small, variant}, Threads{.counter = placed.count, .group_size = 1},
                      parameters());
        if (raster_draws(frame) == RasterDraws::compute) {
            const Threads groups{.counter = large.arguments,
                                 .group_size = MESHLET_VERTICES / RASTER_GROUPS_PER_MESHLET};
            graph.compute("raster.large", {shaders::raster_large, variant}, groups, parameters());
            return;
        }
        const gpu::DrawLaunch launch =
            gpu::prepare_draw(graph,
                              {&shaders::raster_large_vert,
                               raster_draws(frame) == RasterDraws::mesh ? &shaders::raster_large_mesh : nullptr,
                               &shaders::raster_large_frag},
                              large);
        launch("raster.large", FrameGraph::bytes_of(parameters()));
    }
};

DepthPyramid pyramid_of(FrameGraph& graph, const RasterMap& map, const MapView& view) {
    const ScopeEnd plain = graph.without_features();
    DepthPyramid pyramid{graph.transient<float>(pyramid_start(to_glm(map.size), PYRAMID_LEVELS)), view, map.size};
    for (uint level = 0; level < PYRAMID_LEVELS; ++level) {
        const uvec2 size = pyramid_size(to_glm(map.size), level);
        graph.compute("raster.cull", shaders::raster_pyramid, Size{size.x, size.y},
                      RasterPyramid{read(map), write(pyramid.depths), level});
    }
    return pyramid;
}

}  // namespace

MapTable read(const RasterMap& map) {
    return {read(map.views),
            read(map.texels),
            to_glm(map.size),
            map.depth_scale,
            map.triangle_bits,
            map.id_bits,
            static_cast<uint>(map.views.count)};
}

void keep_rasteriser(const Context& frame) {
    meshlets_for(frame);
}

RasterMap rasterise(const Context& frame, const RasterRequest& request) {
    FrameGraph& graph = frame.graph;
    if (!graph.device().capabilities().rasteriser) {
        fail(
            "{} cannot rasterise, for want of a graphics queue or 64-bit atomics: use traced visibility and shadows, "
            "or another --device",
            graph.device().info().name);
    }
    const std::shared_ptr<const Meshlets> meshlets = meshlets_for(frame);
    RasterMap map = empty_map(frame, request, *meshlets);
    const bool occludes = request.occluders != nullptr && frame.settings.raster_culling;
    RasterPass pass{frame, request, *meshlets, map, occludes ? *request.occluders : DepthPyramid(), {}};
    pass.draw(pass.cull());
    if (occludes) {
        pass.current = pyramid_of(graph, map, request.views.front());
        if (pass.earlier.depths) {
            pass.draw(pass.cull());
        }
    }
    if (request.occluders != nullptr) {
        *request.occluders = pass.current;
    }
    return map;
}

uint first_simplified_triangle(const DeviceScene& world) {
    return world.geometry.meshlets ? world.geometry.meshlets->first_simplified : ABSENT;
}

Buffer<Hit> hits_in(const Context& frame, std::string_view name, const RasterMap& map, const Buffer<Ray>& rays,
                    uint variant) {
    const ScopeEnd plain = frame.graph.without_features();
    Buffer<Hit> hits = frame.graph.transient<Hit>(rays.count);
    frame.graph.compute(
        name, {shaders::raster_hits, variant}, Threads{rays.count},
        RasterHits{read(frame.world.geometry), read(map), read(rays), write(hits), static_cast<uint>(rays.count)});
    return hits;
}

}  // namespace dapple
