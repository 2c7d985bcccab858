#pragma once

#include <memory>

#include "io/gltf/accessor.h"

namespace draco {
class Mesh;
}

namespace dapple::gltf {

/// The triangles of a primitive's KHR_draco_mesh_compression, decoded.
class DracoMesh {
public:
    DracoMesh(const Document& document, const Json& extension);

    [[nodiscard]] std::vector<std::uint32_t> indices() const;

    /// The attribute with Draco's identifier `id`, which stands in for the accessor whose index is `reference`.
    [[nodiscard]] Accessor attribute(const Document& document, const Json& id, const Json& reference) const;

private:
    std::shared_ptr<const draco::Mesh> mesh_;
};

}  // namespace dapple::gltf
