#pragma once

#include "scene/pose.h"

// Both keep every node at its index, so that one pose serves all, and leave
// lamps and emissive surfaces exactly as they are, so that both worlds give a
// light the same probability.
namespace dapple {

struct Coarseness {
    float tolerance = 0;  ///< Metres
    bool averaged = false;

    bool operator==(const Coarseness&) const = default;
};

/// The scene with simpler meshes and materials, and without its environment and
/// the objects that opt out. Unless materials are averaged they keep their
/// indices, and only the textures that tracers and lights read.
Scene coarser_scene(const Scene& scene, const Pose& pose, const Coarseness& coarseness);

/// The scene without the fixed triangles that lie wholly outside the box.
/// Copies of a shared mesh go whole or not at all. `moving` is as for Geometry.
Scene cropped_scene(Scene scene, const Pose& pose, const WorldBounds& box, std::vector<bool> moving = {});

}  // namespace dapple
