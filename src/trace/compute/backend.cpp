#include "trace/backend.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <optional>
#include <ranges>

#include "trace/compute/crowd_level.h"
#include "trace/compute/passes.h"
#include "trace/compute/shape_trees.h"
#include "trace/compute/top_level.h"
#include "trace_shaders.h"

namespace dapple::trace {
namespace {

constexpr uint stack_step = 32;     // Stacks grow by this much, since each size needs pipelines of its own
constexpr uint stack_reserve = 12;  // For a top level to deepen by, as its objects move

constexpr uint threads_to_fill_a_gpu = 1U << 16U;

/// Nodes to refit, by depth.
using Schedule = std::vector<std::vector<uint>>;

/// Our own trees and traversal kernel. In the buffers come the top level of deforming objects, their shapes, the other
/// shapes (merged ones last), and the top levels of moving objects, of fixed ones and of the crowd, in that order.
class ComputeBackend final : public Backend {
public:
    ComputeBackend(FrameGraph& graph, const World& source)
        : world(source), shapes(world.shapes.size()), followed(world.geometry.moved.end()) {
        std::vector<Object> bending;
        std::vector<Object> rigid;
        for (const Object& object : world.moving) {
            (world.shapes[object.shape].deforms() ? bending : rigid).push_back(object);
        }
        // A tree has no more nodes than leaves.
        const std::vector<TreeNode> host_nodes = place_shapes(graph, shape_trees(world, builder), bending.size());
        const auto shapes_end = static_cast<uint>(host_nodes.size());
        const auto first_rigid = static_cast<uint>(bending.size());
        const auto rigid_count = static_cast<uint>(rigid.size());
        auto node_count = static_cast<uint>(shapes_end + rigid_count + world.fixed.size());
        auto object_count = static_cast<uint>(world.moving.size() + world.fixed.size());
        if (world.geometry.crowd) {
            crowd.emplace(graph, world, shapes, builder, node_count, object_count);
        }
        nodes = graph.persistent<TreeNode>(crowd ? crowd->nodes_end() : node_count);
        objects = graph.persistent<TreeObject>(crowd ? crowd->objects_end() : object_count);
        graph.update<TreeNode>(nodes, host_nodes);
        const uint first_merged = world.merged.empty() ? shapes_end : shapes[world.merged.front()].root;
        merged_nodes = {first_merged, shapes_end - first_merged};

        levels.emplace_back(world, shapes, builder, std::move(bending), 0, 0);
        levels.emplace_back(world, shapes, builder, std::move(rigid), shapes_end, first_rigid);
        levels.emplace_back(world, shapes, builder, world.fixed, shapes_end + rigid_count, first_rigid + rigid_count);
        for (const TopLevel& level : levels) {
            roots.emplace_back(level.root, level.mask);
            const bool moves = level.mask != 0 && &level != &levels.back();
            top_level_stack = std::max(top_level_stack, level.tree.stack_size() + (moves ? stack_reserve : 0));
        }
        if (crowd) {
            roots.emplace_back(crowd->root, MASK_SOLID);
            posed = stock_schedule(crowd->posed_meshes);
            posed_buffer = upload_schedule(graph, posed);
        }
        for (const uint shape : world.merged | std::views::reverse) {
            roots.emplace_back(shapes[shape].root, world.shapes[shape].mask);
        }
        upload_levels(graph);
    }

    [[nodiscard]] bool follows_fixed_objects() const override { return true; }

    void plan_update() override {
        if (std::exchange(is_planned, true)) {
            return;
        }
        const std::vector<uint> instances = world.geometry.moved.read(followed);
        for (TopLevel& level : levels) {
            level.follow(instances);
        }
    }

    void update(FrameGraph& graph) override {
        plan_update();
        upload_levels(graph);
        is_planned = false;
    }

    void trace(FrameGraph& graph, const Request& request) override {
        Traverse pass{request.job(world, Side::device), read(nodes), read(triangles), read(objects)};
        pass.merged_nodes = merged_nodes;
        for (const uvec2 root : roots) {
            if ((root.y & request.kept_flags) != 0) {
                pass.roots[pass.root_count++] = root;
            }
        }
        const uint stack_size = round_up(MOST_ROOTS + top_level_stack + 1 + shape_stack, stack_step);
        Threads threads = request.threads();
        threads.least = graph.device().capabilities().host_memory ? 0 : threads_to_fill_a_gpu;
        graph.compute(request.name, {shaders::compute_traverse, request.variant | (stack_size << STACK_SIZE_SHIFT)},
                      threads, pass);
    }

private:
    void upload_levels(FrameGraph& graph) {
        for (TopLevel& level : levels) {
            top_level_stack = std::max(top_level_stack, level.tree.stack_size());
            // Only the device knows where deformed triangles are: the host arranges them by their rest pose.
            if (level.upload(graph, nodes, objects) && &level == &levels.front()) {
                const Schedule schedule = level.tree.by_depth();
                refit(graph, deforming, deforming_buffer);
                refit(graph, schedule, upload_schedule(graph, schedule));
            }
        }
        if (crowd) {
            const CrowdLevel::Changes changes = crowd->update(graph, nodes, objects);
            top_level_stack = std::max(top_level_stack, crowd->stack_size());
            if (changes.is_posed_anew) {
                refit(graph, posed, posed_buffer);
            }
            if (const Schedule schedule = stock_schedule(changes.replaced_meshes); !schedule.empty()) {
                refit(graph, schedule, upload_schedule(graph, schedule));
            }
        }
    }

    [[nodiscard]] Schedule stock_schedule(std::span<const uint> meshes) const {
        Schedule joined;
        for (const uint mesh : meshes) {
            const Schedule& own = stock_schedules[mesh];
            joined.resize(std::max(joined.size(), own.size()));
            for (std::size_t depth = 0; depth < own.size(); ++depth) {
                joined[depth].append_range(own[depth]);
            }
        }
        return joined;
    }

    /// Uploads the triangles, and returns the nodes, of which the first `node_count` are left free.
    std::vector<TreeNode> place_shapes(FrameGraph& graph, const std::vector<WideTree>& trees, std::size_t node_count) {
        std::size_t triangle_count = 0;
        std::vector<uvec3> host_corners;
        for (const bool deforms : {true, false}) {
            for (std::size_t index = 0; index < trees.size(); ++index) {
                if (world.shapes[index].deforms() == deforms) {
                    shapes[index] = {static_cast<uint>(node_count), static_cast<uint>(triangle_count),
                                     trees[index].outline()};
                    node_count += trees[index].nodes.size();
                    triangle_count += trees[index].items.size();
                    shape_stack = std::max(shape_stack, trees[index].stack_size());
                }
            }
            if (deforms) {
                boxes = graph.persistent<Box>(node_count);
                host_corners.resize(triangle_count);
            }
        }
        if (std::max(triangle_count, node_count + world.moving.size() + world.fixed.size()) >= LINK_INDEX - 1) {
            fail("the scene has more than {} triangles or instances", LINK_INDEX - 1);
        }

        std::vector<TreeNode> host_nodes(node_count);
        std::vector<vec4> host_triangles(3 * triangle_count);
        for (std::size_t index = 0; index < trees.size(); ++index) {
            const PlacedShape& placed = shapes[index];
            trees[index].copy_nodes(std::span(host_nodes).subspan(placed.root), placed.root,
                                    LINK_TRIANGLES | placed.first_triangle);
            tbb::parallel_for(std::size_t{0}, trees[index].items.size(), [&](std::size_t entry) {
                copy_triangle(world.shapes[index], trees[index].items[entry], placed.first_triangle + entry,
                              host_triangles, host_corners);
            });
            Schedule& schedule = world.shapes[index].is_stock ? stock_schedules.emplace_back() : deforming;
            if (world.shapes[index].deforms()) {
                trees[index].list_by_depth(placed.root, schedule);
            }
        }
        triangles = graph.upload(host_triangles);
        corners = graph.upload(host_corners);
        deforming_buffer = upload_schedule(graph, deforming);
        return host_nodes;
    }

    void copy_triangle(const Shape& shape, uint item, std::size_t slot, std::span<vec4> rows,
                       std::span<uvec3> vertex_lists) const {
        const auto opaque_count = static_cast<uint>(shape.batches[Shape::opaque].triangles.size());
        const uint number = item & ~LAST_IN_LEAF;
        const Batch& batch = shape.batches.at(number < opaque_count ? Shape::opaque : Shape::tested);
        const uint triangle = number < opaque_count ? number : number - opaque_count;
        const uvec3 vertices = batch.triangles[triangle];
        const uint source = batch.first_source + triangle;
        const uint word = source | (world.sources[source].member & SINGLE_SIDED) | (item & LAST_IN_LEAF);
        const mat3 axes =
            transpose(mat3(shape.positions[vertices.x], shape.positions[vertices.y], shape.positions[vertices.z]));
        for (int axis = 0; axis < 3; ++axis) {
            rows[(3 * slot) + axis] = vec4(axes[axis], std::bit_cast<float>(word));
        }
        if (shape.deforms()) {
            vertex_lists[slot] = vertices + shape.first_position;
        }
    }

    static Buffer<uint> upload_schedule(FrameGraph& graph, const Schedule& schedule) {
        return graph.upload(schedule | std::views::join | std::ranges::to<std::vector>());
    }

    void refit(FrameGraph& graph, const Schedule& schedule, const Buffer<uint>& uploaded) const {
        auto first = static_cast<uint>(uploaded.count);
        for (const std::vector<uint>& depth : schedule | std::views::reverse) {
            const auto count = static_cast<uint>(depth.size());
            first -= count;
            graph.compute(
                "trace.update", shaders::compute_refit, Threads{count},
                Refit{write(nodes), write(triangles), write(boxes), read(objects), read(world.geometry.instance_buffer),
                      read(world.geometry.positions), read(corners), read(uploaded), first, count});
        }
    }

    const World& world;
    TreeBuilder builder;
    std::vector<PlacedShape> shapes;
    std::vector<TopLevel> levels;  ///< Of deforming, moving and fixed objects
    ChangeLog::Place followed;
    bool is_planned = false;
    std::vector<uvec2> roots;  ///< As Traverse::roots, with those of no mask
    uvec2 merged_nodes{0};
    uint shape_stack = 0;
    uint top_level_stack = 0;
    Buffer<TreeNode> nodes;
    Buffer<vec4> triangles;
    Buffer<TreeObject> objects;

    Schedule deforming;
    Buffer<uint> deforming_buffer;
    std::optional<CrowdLevel> crowd;
    std::vector<Schedule> stock_schedules;
    Schedule posed;
    Buffer<uint> posed_buffer;
    Buffer<uvec3> corners;
    Buffer<Box> boxes;
};

}  // namespace

std::unique_ptr<Backend> make_compute_backend(FrameGraph& graph, const World& world) {
    return std::make_unique<ComputeBackend>(graph, world);
}

}  // namespace dapple::trace
