#pragma once

#include <vector>

#include "base/index_lists.h"
#include "base/math.h"
#include "dapple/scene.h"

namespace dapple {

/// Where everything is at one moment. Both lists have an entry for each node.
struct Pose {
    std::vector<dmat4> world_from_node;
    std::vector<std::vector<float>> morph_weights;
    ChangeLog changes;  ///< Of nodes, while a Poser keeps it
};

Pose pose_at(const Scene& scene, double time);

/// One entry of that, for the cost of its ancestors.
dmat4 world_from_node_at(const Scene& scene, Index node, double time);

/// For each node, whether a playing animation moves it or one of its ancestors.
std::vector<bool> moving_nodes(const Scene& scene);

/// world_from_mesh for each joint. A skinned mesh ignores its own node's transform, as glTF says.
std::vector<dmat4> joint_matrices(const Skin& skin, const Pose& pose);

/// The bounds of all drawn triangles, skinned and morphed, and of a landscape's terrain.
WorldBounds posed_bounds(const Scene& scene, const Pose& pose);

}  // namespace dapple
