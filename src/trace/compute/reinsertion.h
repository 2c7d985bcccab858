#pragma once

#include "trace/compute/binary_tree.h"

namespace dapple::trace {

/// Lowers a tree's surface area cost by moving subtrees to where they fit better (Meister and Bittner, "Parallel
/// Reinsertion for Bounding Volume Hierarchy Optimization", 2018). Each round tries that share of the nodes, the
/// largest first.
void reinsert(BinaryTree& tree, int rounds, double share);

}  // namespace dapple::trace
