#pragma once

#include <span>

#include "shading/lights/light_table.h"

namespace dapple {

/// Where one lamp or triangle is and which way it shines, or several together (Conty Estevez and Kulla 2018).
struct LightBounds {
    Bounds box;
    vec3 axis{0, 0, 1};
    float spread = 0;  ///< Radians from the axis to any light's normal
    float cone = 0;    ///< Radians from a light's normal to the edge of its light
    float intensity = 0;
    uint leaf = 0;  ///< As LightNode::children
};

/// The smallest cone around both cones, and the box around both boxes.
LightBounds merge(LightBounds wide, LightBounds narrow);

/// Reorders two or more lights into two groups, and returns the size of the first. `evenly` makes them halves.
std::size_t split(std::span<LightBounds> lights, bool evenly);

}  // namespace dapple
