#pragma once

#include <span>
#include <string>
#include <string_view>

#include "dapple/scene.h"

// Builds a scene from arrays, before a renderer has it. Each function checks what it is given, throws with nothing
// changed if that is wrong, and returns the new item's index.
namespace dapple {

Index add_image(Scene& scene, Image image);
Index add_material(Scene& scene, const Material& material);

/// Makes the tangents that its materials need. A mesh is not drawn until it has an instance.
Index add_mesh(Scene& scene, Mesh mesh);

/// These two return a node.
Index add_instance(Scene& scene, Index mesh, const Matrix4& world_from_mesh = identity_matrix,
                   const std::string& name = {});
Index add_light(Scene& scene, const Light& light, const Matrix4& world_from_light = identity_matrix);

/// A mesh of one primitive, from three floats for each vertex and three indices for each triangle. Normals (three
/// floats each) and texture coordinates (two each) may be left out.
Mesh mesh_from_arrays(std::span<const float> positions, std::span<const std::uint32_t> indices, Index material,
                      std::span<const float> normals = {}, std::span<const float> uvs = {});

Matrix4 translation_matrix(const Double3& offset);

/// The first of that name. Each throws if there is none, naming the nearest.
Index find_node(const Scene& scene, std::string_view name);
Index find_material(const Scene& scene, std::string_view name);
Index find_light(const Scene& scene, std::string_view name);

}  // namespace dapple
