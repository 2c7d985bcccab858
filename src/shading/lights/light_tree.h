#pragma once

#include <vector>

#include "shading/lights/light_bounds.h"

namespace dapple {

/// A tree, for the part of the device's nodes that starts at the index it was built for.
struct LightTree {
    LightRoot root{};
    std::vector<LightNode> nodes;                        ///< One, or fewer than there are lights
    std::vector<std::pair<uint, uint>> triangle_trails;  ///< The index in each LEAF_TRIANGLE, and the turns to it
};

LightTree build_light_tree(std::vector<LightBounds> lights, uint first_node);

}  // namespace dapple
