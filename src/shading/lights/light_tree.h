#pragma once

#include <span>
#include <vector>

#include "shading/lights/light_table.h"

namespace dapple {

/// One lamp or triangle, or several together.
struct LightBounds {
    Bounds box;
    vec3 axis{0, 0, 1};
    float spread = 0;  ///< Radians from the axis to any light's normal
    float cone = 0;    ///< Radians from a light's normal to the edge of its light
    float intensity = 0;
    uint leaf = 0;  ///< As LightNode::child
};

struct LightTree {
    std::vector<LightNode> nodes;
    std::vector<uint> triangle_trails;  ///< By the index in each LEAF_TRIANGLE
};

LightTree build_light_tree(std::vector<LightBounds> lights, std::size_t triangle_count);

}  // namespace dapple
