#include "trace/backend.h"

#include <map>
#include <optional>

#include "gpu/acceleration.h"
#include "gpu/ray_pipeline.h"
#include "trace/driver/job.h"
#include "trace_shaders.h"

namespace dapple::trace {
namespace {

using gpu::Structures;

/// The driver's own acceleration structures, through ray queries or a ray pipeline.
class DriverBackend final : public Backend {
public:
    DriverBackend(FrameGraph& graph, const World& source, TracerKind tracer)
        : world(source), kind(tracer), addresses(world.shapes.size()) {
        build_shapes(graph, rigid, [&](std::size_t shape) { return !world.shapes[shape].deforms(); });
        build_shapes(graph, deforming,
                     [&](std::size_t shape) { return world.shapes[shape].deforms() && !world.shapes[shape].is_stock; });
        build_shapes(graph, posed, [&](std::size_t shape) { return is_stock(shape, StockMesh::Change::posed); });
        for (std::size_t tile = 0; tile < world.shapes.size(); ++tile) {
            if (is_stock(tile, StockMesh::Change::replaced)) {
                build_shapes(graph, tiles[tile], [&](std::size_t shape) { return shape == tile; });
            }
        }

        std::vector<Object> objects;
        objects.reserve(world.merged.size() + world.fixed.size() + world.moving.size());
        for (const uint shape : world.merged) {
            objects.push_back({shape, 0});
        }
        objects.append_range(world.fixed);
        first_moving = objects.size();
        graph.wait();  // For the bottom levels
        fixed.emplace(graph, instances_of(objects, 0), objects.size(), Structures::Changes::never);
        if (!world.moving.empty()) {
            moving.emplace(graph, instances_of(world.moving, first_moving), world.moving.size(),
                           Structures::Changes::often);
        }
        objects.append_range(world.moving);
        first_member = objects.size();
        const Crowd* crowd = world.geometry.crowd.get();
        object_buffer = graph.persistent<DriverObject>(first_member + (crowd != nullptr ? crowd->slot_count() : 0));
        graph.update<DriverObject>(object_buffer, entries_of(objects));
        if (crowd != nullptr) {
            std::vector<DriverShape> shapes;
            shapes.reserve(crowd->meshes.size());
            for (uint mesh = 0; mesh < crowd->meshes.size(); ++mesh) {
                shapes.push_back({std::bit_cast<uvec2>(addresses[mesh]),
                                  entries_of({{Object{mesh}}}).front().first_sources,
                                  world.shapes[mesh].double_sided ? 1U : 0U});
            }
            stock_shapes = graph.upload(shapes);
            members.emplace(graph, std::span<const gpu::StructureInstance>(), crowd->slot_count(),
                            Structures::Changes::often);
            follow_crowd(graph);
        }
    }

    void update(FrameGraph& graph) override {
        if (members) {
            follow_crowd(graph);
        }
        if (!moving) {
            return;
        }
        if (deforming) {
            deforming->refit();
            deforming->read();
        }
        moving->rebuild(instances_of(world.moving, first_moving));
    }

    void trace(FrameGraph& graph, const Request& request) override {
        if (kind == TracerKind::query) {
            graph.compute(request.name, {shaders::driver_query, request.variant}, request.threads(), job_for(request));
        } else {
            const gpu::RayPipeline::Launch launch = pipeline.prepare(graph, request.variant, request.threads());
            launch(request.name, FrameGraph::bytes_of(job_for(request)));
        }
    }

private:
    [[nodiscard]] bool is_stock(std::size_t shape, StockMesh::Change change) const {
        return world.shapes[shape].is_stock && world.geometry.crowd->stock->meshes[shape].change == change;
    }

    void follow_crowd(FrameGraph& graph) {
        const Crowd& crowd = *world.geometry.crowd;
        if (std::exchange(followed_updates, crowd.updates) == crowd.updates) {
            return;
        }
        if (std::exchange(followed_poses, crowd.poses) != crowd.poses) {
            posed->refit();
        }
        const std::uint64_t known = newest_plot;
        for (const std::shared_ptr<const ShownPlot>& plot : *crowd.plots) {
            if (plot && plot->serial > known && plot->tile_kind != ABSENT) {
                tiles.at(crowd.stock->kinds[plot->tile_kind].nearest)->refit();
                newest_plot = std::max(newest_plot, plot->serial);
            }
        }
        const std::size_t count = std::size_t{crowd.page_count} * PAGE_SLOTS;
        graph.compute(
            "trace.update", shaders::driver_crowd_instances, Threads{count},
            DriverCrowd{read(crowd.pages), read(crowd.choices), read(world.geometry.instance_buffer),
                        read(stock_shapes), write(object_buffer), write(members->instance_rows()), crowd.page_count,
                        static_cast<uint>(first_member), crowd.first_instance, crowd.stock->parts_per_member});
        read_shapes();
        members->rebuild(count);
    }

    void read_shapes() const {
        for (const std::optional<Structures>* structures : {&rigid, &deforming, &posed}) {
            if (*structures) {
                (*structures)->read();
            }
        }
        for (const auto& [shape, tile] : tiles) {
            tile->read();
        }
    }

    /// Those that are chosen must all deform, or none of them.
    void build_shapes(FrameGraph& graph, std::optional<Structures>& target,
                      const std::function<bool(std::size_t)>& is_chosen) {
        bool deforms = false;
        std::vector<std::size_t> chosen;
        std::vector<std::vector<gpu::TriangleGeometry>> meshes;
        std::vector<vec3> positions;
        std::vector<uvec3> triangles;
        for (std::size_t index = 0; index < world.shapes.size(); ++index) {
            const Shape& shape = world.shapes[index];
            if (!is_chosen(index)) {
                continue;
            }
            deforms = shape.deforms();
            chosen.push_back(index);
            meshes.emplace_back();
            for (const Batch& batch : shape.batches) {
                if (!batch.triangles.empty()) {
                    meshes.back().push_back({deforms ? shape.first_position : positions.size(), shape.positions.size(),
                                             triangles.size(), batch.triangles.size(),
                                             &batch == &shape.batches[Shape::opaque]});
                    triangles.append_range(batch.triangles);
                }
            }
            if (!deforms) {
                positions.append_range(shape.positions);
            }
        }
        if (!chosen.empty()) {
            target.emplace(graph, deforms ? world.geometry.positions : graph.upload(positions), graph.upload(triangles),
                           meshes, deforms ? Structures::Changes::often : Structures::Changes::never);
        }
        for (std::size_t index = 0; index < chosen.size(); ++index) {
            addresses[chosen[index]] = target->address(index);
        }
    }

    [[nodiscard]] std::vector<gpu::StructureInstance> instances_of(std::span<const Object> objects,
                                                                   std::size_t first) const {
        std::vector<gpu::StructureInstance> instances;
        for (const Object& object : objects) {
            const Shape& shape = world.shapes[object.shape];
            const std::size_t index = first++;
            const bool merged = index < world.merged.size();
            if (merged || world.is_present(object)) {
                instances.push_back({merged ? mat4x3(1) : world.world_from_shape(object), addresses[object.shape],
                                     static_cast<uint>(index), shape.mask, !shape.double_sided});
            }
        }
        return instances;
    }

    [[nodiscard]] std::vector<DriverObject> entries_of(std::span<const Object> objects) const {
        std::vector<DriverObject> entries;
        for (const Object& object : objects) {
            const auto& [opaque, tested] = world.shapes[object.shape].batches;
            entries.push_back(
                {{opaque.triangles.empty() ? tested.first_source : opaque.first_source, tested.first_source},
                 object.first_instance});
        }
        return entries;
    }

    [[nodiscard]] DriverJob job_for(const Request& request) const {
        read_shapes();
        for (const std::optional<Structures>* structures : {&fixed, &moving, &members}) {
            if (*structures) {
                (*structures)->read();
            }
        }
        return {request.job(world, Side::device), read(object_buffer), std::bit_cast<uvec2>(fixed->address()),
                std::bit_cast<uvec2>(moving ? moving->address() : 0),
                std::bit_cast<uvec2>(members ? members->address() : 0)};
    }

    const World& world;
    TracerKind kind;
    std::vector<std::uint64_t> addresses;  ///< By shape
    std::size_t first_moving = 0;          ///< Among the objects, which begin with the merged shapes
    std::optional<Structures> rigid;
    std::optional<Structures> deforming;
    std::optional<Structures> fixed;
    std::optional<Structures> moving;
    Buffer<DriverObject> object_buffer;

    // Of the crowd.
    std::optional<Structures> posed;
    std::map<std::size_t, std::optional<Structures>> tiles;  ///< By shape, so that each is refitted alone
    std::optional<Structures> members;
    Buffer<DriverShape> stock_shapes;
    std::size_t first_member = 0;  ///< Among the objects
    uint followed_updates = 0;
    uint followed_poses = 0;
    std::uint64_t newest_plot = 0;

    gpu::RayPipeline pipeline{{&shaders::driver_pipeline_rgen, &shaders::driver_pipeline_rmiss,
                               &shaders::driver_pipeline_rchit, &shaders::driver_pipeline_rahit}};
};

}  // namespace

std::unique_ptr<Backend> make_driver_backend(FrameGraph& graph, const World& world, TracerKind kind) {
    return std::make_unique<DriverBackend>(graph, world, kind);
}

}  // namespace dapple::trace
