#pragma once

#include "dapple/scene.h"
#include "io/gltf/document.h"

namespace dapple::gltf {

/// Fills in the chosen scene's nodes with their skins, cameras, lights and animations. Nodes refer to the meshes that
/// they add to `meshes`.
void read_nodes(const Document& document, const std::optional<std::string>& wanted_scene, Selection& meshes,
                Scene& scene);

/// The `name` of each item.
std::vector<std::string> names_in(const Json& list);

}  // namespace dapple::gltf
