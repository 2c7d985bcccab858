#pragma once

#include <assimp/scene.h>

#include <span>

#include "dapple/scene.h"

namespace dapple::assimp {

/// A file as Assimp read and validated it.
struct Source {
    const aiScene* scene = nullptr;
    std::filesystem::path file;
    std::string extension;
    bool from_blender = false;  ///< Blender keeps metalness in fields that mean something else to other programs
};

/// One mesh for each of Assimp's, with their skins, below a first node that has the transform `world_from_file`.
void convert_geometry(const Source& source, const Matrix4& world_from_file, Scene& scene);

/// Converts the materials that the scene's primitives use, with their images, and renumbers those uses.
void convert_materials(const Source& source, Scene& scene);

}  // namespace dapple::assimp
