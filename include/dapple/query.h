#pragma once

#include <limits>

#include "dapple/types.h"

// Questions to the ray-tracing world.
namespace dapple {

struct WorldRay {
    Double3 origin{0, 0, 0};
    Double3 direction{0, 0, -1};  ///< Of any length but zero
    double reach = std::numeric_limits<double>::infinity();
};

/// Where a ray first meets the scene. Glass and blended surfaces count, and the holes of cutouts do not.
struct SurfaceHit {
    Index node = none;       ///< A landscape's terrain and species have none, and no primitive or triangle
    Index copy = none;       ///< Among Node::instances, if it has any
    Index primitive = none;  ///< Of the node's mesh
    Index triangle = none;   ///< Of the primitive
    Index material = none;
    Double3 point{0, 0, 0};
    double distance = 0;  ///< Metres from the ray's origin, or from the camera
};

}  // namespace dapple
