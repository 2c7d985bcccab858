#pragma once

#include <span>
#include <vector>

#include "trace/compute/binary_tree.h"

namespace dapple::trace {

/// A four-wide tree over boxes that move, appear and vanish, at a cost in proportion to how many do.
///
/// The nodes above a changed box are refitted. One that has swollen since it was made is taken apart, and its children
/// are put back where they add the least area, so the tree stays about as good as a new one (after Bittner, Hapala and
/// Havran, "Fast Insertion-Based Optimization of Bounding Volume Hierarchies", 2013).
class DynamicTree {
public:
    /// With every item absent. The builder must outlive this.
    DynamicTree(const TreeBuilder& tree_builder, std::size_t item_count);

    /// Follows these items' `boxes`. Returns the nodes that have changed, in order.
    std::vector<uint> update(std::span<const uint> items);

    /// The root is node 0, and there are never more nodes than items. An item's link is LINK_OBJECT plus its number.
    [[nodiscard]] TreeNode packed(uint node, uint first_node, uint first_item) const;
    [[nodiscard]] std::size_t node_count() const { return nodes.size(); }

    /// The most that a ray can push on its way through.
    [[nodiscard]] uint stack_size() const { return nodes.front().stack; }

    /// The nodes of each depth.
    [[nodiscard]] std::vector<std::vector<uint>> by_depth() const;

    /// Of all nodes together, to which the cost of a ray is proportional.
    [[nodiscard]] double area() const;

    std::vector<Box> boxes;  ///< For each item; empty while it is absent

private:
    struct alignas(64) Node {
        [[nodiscard]] std::span<const uint> children() const { return std::span(links).first(count); }

        Box box = empty_box();
        std::array<uint, NODE_WIDTH> links{};
        uint count = 0;
        uint stack = 0;
        float least_area = infinity;  ///< Since it was made
    };

    /// Where a subtree could go: into a node's free slot, or with one of its children into a new node.
    struct Site {
        float cost = infinity;
        uint node = 0;
        uint sibling = LINK_END;
        int visits = 0;
    };

    [[nodiscard]] const Box& box_at(uint link) const;
    [[nodiscard]] bool has_swollen(uint node) const;
    uint& parent_of(uint link);

    void rebuild();
    bool touch(uint node);
    void fit(uint node);
    void fit_touched(uint node, std::size_t expected);
    void fit_upward(uint node);
    void repair(std::size_t budget);

    uint new_node();
    void free_node(uint node);
    void adopt(uint node, uint link);
    void replace(uint link, uint other);
    void detach(uint link);
    void search(uint node, float growth, const Box& box, Site& best) const;
    void insert(uint link);

    const TreeBuilder* builder;
    std::vector<Node> nodes;
    std::vector<uint> node_parents;
    std::vector<uint> item_parents;  ///< ABSENT for those that are not in the tree
    std::vector<uint> free_nodes;
    uint built_stack = 0;

    // Each list has the nodes whose flag is set. `swollen` may have others too.
    std::vector<std::uint8_t> is_touched;
    std::vector<uint> touched;
    std::vector<std::uint8_t> is_swollen;
    std::vector<uint> swollen;
};

}  // namespace dapple::trace
