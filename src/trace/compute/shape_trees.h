#pragma once

#include <filesystem>
#include <vector>

#include "trace/compute/wide_tree.h"
#include "trace/world.h"

// A shape's tree numbers its opaque triangles and then its tested ones. Trees are saved under a hash of what they were
// built from, so one that is out of date is never found.
namespace dapple::trace {

/// A tree for each shape: from the scene's prepared folder, else from the cache, else built and added to the cache.
std::vector<WideTree> shape_trees(const World& world, const TreeBuilder& builder);

/// Builds the trees with more effort and saves them in the folder, in place of the trees that it held. Returns their
/// number. Throws if it cannot write there.
std::size_t prepare_shape_trees(const World& world, const std::filesystem::path& folder);

}  // namespace dapple::trace
