#pragma once

#include <string>

#include "session/document.h"
#include "session/geometry.h"

// What the viewer needs to know about a scene's nodes in order to show and move them.
namespace dapple::viewer {

/// Its name, or else that of what it holds, or else its kind.
std::string label_of(const Scene& scene, Index node);

/// Whether a playing animation overrides this property of the node.
bool is_animated(const Scene& scene, Index node, AnimatedProperty property);

/// Whether playback changes anything but where the cameras are.
bool animates_more_than_cameras(const Scene& scene);

/// As clouds, waves, particles and plants in the wind do.
bool moves_without_keys(const Scene& scene, const Settings& settings);

/// What a click on this node's surface selects. A skinned mesh follows its joints, and not its own node.
Index movable_node(const Scene& scene, Index hit);

/// The box around the meshes of the node and its descendants, in the node's own axes, as they are posed now.
/// Skins and morph targets do not bend it.
WorldBounds box_of(const Scene& scene, Index node, Renderer& renderer);

/// The node of the level template that lies under the point, or none. Of several, the one whose middle is nearest.
Index site_at(const Scene& scene, const Double3& point, Renderer& renderer);

/// The materials of its mesh, each once.
std::vector<Index> materials_of(const Scene& scene, Index node);

/// Moves by an offset in the world.
TransformChange moved(TransformChange start, const dmat4& world_from_parent, const dvec3& offset);

/// Turns counter-clockwise about an axis in the world.
TransformChange turned(TransformChange start, const dmat4& world_from_parent, const Line& axis, double radians);

/// Degrees about the fixed X, then Y, then Z axis, as in a scene file.
dvec3 degrees_of(const Quaternion& rotation);
Quaternion rotation_of(const dvec3& degrees);

}  // namespace dapple::viewer
