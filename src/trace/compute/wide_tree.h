#pragma once

#include <vector>

#include "trace/compute/binary_tree.h"
#include "trace/compute/node.h"

namespace dapple::trace {

/// A four-wide tree with links of its own: the root is node 0, a node comes after its parent, and a leaf is
/// LINK_TRIANGLES plus its first entry in `items`.
struct WideTree {
    /// Collapses the binary tree in the way that leaves the least node area (Ylitie et al. 2017).
    static WideTree from(const BinaryTree& binary);

    /// Whether it is such a tree over that many items. Nothing else may be assumed of one from a file.
    [[nodiscard]] bool is_sound(std::size_t item_count) const;

    /// The most that a ray can push on its way through.
    [[nodiscard]] uint stack_size() const;

    /// A few boxes that together hold everything. Turned, they fit much closer than one would.
    [[nodiscard]] std::vector<Box> outline() const;

    /// Appends each node's index plus `first_node` to the list for its depth.
    void list_by_depth(uint first_node, std::vector<std::vector<uint>>& lists) const;

    /// Copies the nodes to their place among others. A leaf's link becomes `first_leaf` plus its first entry.
    void copy_nodes(std::span<TreeNode> target, uint first_node, uint first_leaf) const;

    std::vector<TreeNode> nodes;
    std::vector<uint> items;  ///< With LAST_IN_LEAF
};

}  // namespace dapple::trace
