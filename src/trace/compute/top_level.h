#pragma once

#include "trace/compute/dynamic_tree.h"
#include "trace/world.h"

namespace dapple::trace {

/// Where a shape's tree is in the device's buffers.
struct PlacedShape {
    uint root = 0;
    uint first_triangle = 0;
    std::vector<Box> outline;
};

/// A tree over some of the world's objects, kept on the host. Only what changes goes to the device.
class TopLevel {
public:
    /// On the device it has as many nodes from `root_node` on, and entries from `first_entry` on, as there are objects.
    /// The objects are in order of their instances. The world, the shapes and the builder must outlive this.
    TopLevel(const World& source, std::span<const PlacedShape> placed, const TreeBuilder& builder,
             std::vector<Object> members, uint root_node, uint first_entry);

    /// Follows those of the instances, given in order, that are its own. It works on the host alone, and each call must
    /// be followed by upload().
    void follow(std::span<const uint> instances);

    /// Returns whether anything had changed.
    bool upload(FrameGraph& graph, const Buffer<TreeNode>& device_nodes, const Buffer<TreeObject>& device_objects);

    DynamicTree tree;
    uint root;
    uint mask = 0;

private:
    void place(std::size_t entry);
    void update();

    const World* world;
    std::span<const PlacedShape> shapes;
    std::vector<Object> objects;
    uint first_object;

    std::vector<uint> changed_objects;
    std::vector<TreeObject> object_entries;
    std::vector<uint> changed_nodes;
    std::vector<TreeNode> node_entries;
};

}  // namespace dapple::trace
