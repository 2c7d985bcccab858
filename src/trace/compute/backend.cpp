#include "trace/backend.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <ranges>

#include "trace/compute/passes.h"
#include "trace/compute/shape_trees.h"
#include "trace_shaders.h"

namespace dapple::trace {
namespace {

constexpr uint stack_step = 32;  // Stacks grow by this much, since each size needs pipelines of its own

/// Nodes to refit, by depth.
using Schedule = std::vector<std::vector<uint>>;

/// Where a shape's tree is in the device's buffers.
struct PlacedShape {
    uint root = 0;
    uint first_triangle = 0;
    std::vector<Box> outline;
};

struct TopLevel {
    WideTree tree;
    std::vector<TreeObject> objects;  ///< In step with the tree's items
    uint mask = 0;
};

/// Our own trees and traversal kernel. In the buffers come the moving top level, the deforming shapes, the other
/// shapes (merged ones last) and the fixed top level, in that order.
class ComputeBackend final : public Backend {
public:
    ComputeBackend(FrameGraph& graph, const World& source) : world(source), shapes(world.shapes.size()) {
        std::vector<TreeNode> host_nodes = place_shapes(graph, shape_trees(world, builder));

        const TopLevel fixed = build_top_level(world.fixed);
        const auto fixed_root = static_cast<uint>(host_nodes.size());
        const auto first_fixed = static_cast<uint>(world.moving.size());
        host_nodes.resize(fixed_root + fixed.tree.nodes.size());
        fixed.tree.copy_nodes(std::span(host_nodes).subspan(fixed_root), fixed_root, LINK_OBJECT | first_fixed);
        nodes = graph.upload(host_nodes);
        const uint first_merged = world.merged.empty() ? fixed_root : shapes[world.merged.front()].root;
        merged_nodes = {first_merged, fixed_root - first_merged};
        objects = graph.persistent<TreeObject>(first_fixed + fixed.objects.size());
        graph.update<TreeObject>(objects, fixed.objects, first_fixed);

        roots = {{0, 0}, {fixed_root, fixed.mask}};  // The moving top level's mask comes with its tree
        for (const uint shape : world.merged | std::views::reverse) {
            roots.emplace_back(shapes[shape].root, world.shapes[shape].mask);
        }
        if (!world.moving.empty()) {
            update(graph);
        }
    }

    void update(FrameGraph& graph) override {
        const TopLevel moving = build_top_level(world.moving);
        std::vector<TreeNode> host_nodes(moving.tree.nodes.size());
        moving.tree.copy_nodes(host_nodes, 0, LINK_OBJECT);
        graph.update<TreeNode>(nodes, host_nodes);
        graph.update<TreeObject>(objects, moving.objects);
        roots.front().y = moving.mask;
        // Only the device knows where deformed triangles are: the host arranges them by their rest pose.
        if (!deforming.empty()) {
            Schedule top_level;
            moving.tree.list_by_depth(0, top_level);
            refit(graph, deforming, deforming_buffer);
            refit(graph, top_level, upload_schedule(graph, top_level));
        }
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
        graph.compute(request.name, {shaders::compute_traverse, request.variant | (stack_size << STACK_SIZE_SHIFT)},
                      request.threads(), pass);
    }

private:
    /// Uploads the triangles, and returns the nodes.
    std::vector<TreeNode> place_shapes(FrameGraph& graph, const std::vector<WideTree>& trees) {
        std::size_t node_count = world.moving.size();  // A tree has no more nodes than leaves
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
        if (std::max(triangle_count, node_count + world.fixed.size()) >= LINK_INDEX - 1) {
            fail("the scene has more than {} triangles or instances", LINK_INDEX - 1);
        }

        std::vector<TreeNode> host_nodes;
        host_nodes.reserve(node_count + world.fixed.size());
        host_nodes.resize(node_count);
        std::vector<vec4> host_triangles(3 * triangle_count);
        for (std::size_t index = 0; index < trees.size(); ++index) {
            const PlacedShape& placed = shapes[index];
            trees[index].copy_nodes(std::span(host_nodes).subspan(placed.root), placed.root,
                                    LINK_TRIANGLES | placed.first_triangle);
            tbb::parallel_for(std::size_t{0}, trees[index].items.size(), [&](std::size_t entry) {
                copy_triangle(world.shapes[index], trees[index].items[entry], placed.first_triangle + entry,
                              host_triangles, host_corners);
            });
            if (world.shapes[index].deforms()) {
                trees[index].list_by_depth(placed.root, deforming);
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

    TopLevel build_top_level(const std::vector<Object>& all) {
        TopLevel level;
        std::vector<Object> present;
        for (const Object& object : all) {
            if (world.is_present(object)) {
                present.push_back(object);
                level.mask |= world.shapes[object.shape].mask;
            }
        }
        if (present.empty()) {
            return level;
        }
        std::vector<Box> bounds(present.size(), empty_box());
        tbb::parallel_for(std::size_t{0}, present.size(), [&](std::size_t index) {
            for (const Box& box : shapes[present[index].shape].outline) {
                bounds[index] = box_around(bounds[index], transformed_box(world.world_from_shape(present[index]), box));
            }
        });
        level.tree = WideTree::from(builder.over_boxes(bounds));
        for (const uint item : level.tree.items) {
            const Object& object = present[item & ~LAST_IN_LEAF];
            const mat4x3& transform = world.world_from_shape(object);
            const mat3 rows(transpose(inverse(dmat3(mat3(transform)))));
            level.objects.push_back({rows[0], shapes[object.shape].root, rows[1], object.first_instance, rows[2],
                                     world.shapes[object.shape].mask, transform[3]});
        }
        top_level_stack = std::max(top_level_stack, level.tree.stack_size());
        return level;
    }

    static Buffer<uint> upload_schedule(FrameGraph& graph, const Schedule& schedule) {
        return graph.upload(schedule | std::views::join | std::ranges::to<std::vector>());
    }

    void refit(FrameGraph& graph, const Schedule& schedule, const Buffer<uint>& uploaded) const {
        auto first = static_cast<uint>(uploaded.count);
        for (const std::vector<uint>& depth : schedule | std::views::reverse) {
            const auto count = static_cast<uint>(depth.size());
            first -= count;
            graph.compute("trace.update", shaders::compute_refit, Threads{count},
                          Refit{write(nodes), write(triangles), write(boxes), read(objects),
                                read(world.geometry.instance_buffer), read(world.geometry.positions), read(corners),
                                read(uploaded), first, count, static_cast<uint>(boxes.count)});
        }
    }

    const World& world;
    TreeBuilder builder;
    std::vector<PlacedShape> shapes;
    std::vector<uvec2> roots;  ///< As Traverse::roots, with those of no mask
    uvec2 merged_nodes{0};
    uint shape_stack = 0;
    uint top_level_stack = 0;
    Buffer<TreeNode> nodes;
    Buffer<vec4> triangles;
    Buffer<TreeObject> objects;

    Schedule deforming;
    Buffer<uint> deforming_buffer;
    Buffer<uvec3> corners;
    Buffer<Box> boxes;
};

}  // namespace

std::unique_ptr<Backend> make_compute_backend(FrameGraph& graph, const World& world) {
    return std::make_unique<ComputeBackend>(graph, world);
}

}  // namespace dapple::trace
