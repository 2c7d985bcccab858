#include "trace/backend.h"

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
        build_shapes(graph, rigid, Structures::Changes::never);
        build_shapes(graph, deforming, Structures::Changes::often);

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
        object_buffer = graph.upload(entries_of(objects));
    }

    void update(FrameGraph& /*graph*/) override {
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
    void build_shapes(FrameGraph& graph, std::optional<Structures>& target, Structures::Changes changes) {
        const bool deforms = changes == Structures::Changes::often;
        std::vector<std::size_t> chosen;
        std::vector<std::vector<gpu::TriangleGeometry>> meshes;
        std::vector<vec3> positions;
        std::vector<uvec3> triangles;
        for (std::size_t index = 0; index < world.shapes.size(); ++index) {
            const Shape& shape = world.shapes[index];
            if (shape.deforms() != deforms) {
                continue;
            }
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
                           meshes, changes);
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
        for (const std::optional<Structures>* structures : {&rigid, &deforming, &fixed, &moving}) {
            if (*structures) {
                (*structures)->read();
            }
        }
        return {request.job(world, Side::device), read(object_buffer), std::bit_cast<uvec2>(fixed->address()),
                std::bit_cast<uvec2>(moving ? moving->address() : 0)};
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
    gpu::RayPipeline pipeline{{&shaders::driver_pipeline_rgen, &shaders::driver_pipeline_rmiss,
                               &shaders::driver_pipeline_rchit, &shaders::driver_pipeline_rahit}};
};

}  // namespace

std::unique_ptr<Backend> make_driver_backend(FrameGraph& graph, const World& world, TracerKind kind) {
    return std::make_unique<DriverBackend>(graph, world, kind);
}

}  // namespace dapple::trace
