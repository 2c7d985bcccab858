#pragma once

#include <string_view>

#include "base/log.h"
#include "dapple/scene.h"

namespace dapple {

/// Throws if the list has no such entry.
template <typename Items>
auto& item_at(std::string_view kind, Items& items, Index index) {
    if (index < 0 || index >= std::ssize(items)) {
        fail("there is no {} {}: the scene has {}", kind, index, items.size());
    }
    return items[index];
}

/// Throws unless it is finite and affine.
void validate_placement(const Matrix4& matrix);

/// The image is as it was afterwards, unless this throws.
void validate_image(Image& image);

/// A node that draws the mesh, with a weight for each of its morph targets.
Node node_for(const Scene& scene, Index mesh, const Matrix4& world_from_mesh, const std::string& name);

}  // namespace dapple
