#pragma once

#include <span>
#include <vector>

#include "trace/compute/node.h"
#include "trace/embree/handles.h"

namespace dapple::trace {

/// A bounding volume hierarchy over numbered items. The root is the first node.
struct BinaryTree {
    struct Node {
        Bounds bounds;
        uint first = 0;  ///< The first of two children that follow each other, or a leaf's first entry in `items`
        uint count = 0;  ///< Of a leaf's items; 0 for an inner node
    };

    std::vector<Node> nodes;
    std::vector<uint> items;  ///< Spatial splits list an item more than once
};

inline float half_area(const Bounds& bounds) {
    const vec3 extent = bounds.extent();
    return (extent.x * extent.y) + (extent.y * extent.z) + (extent.z * extent.x);
}

/// Builds trees by the surface area heuristic, through Embree. One builder serves many threads.
class TreeBuilder {
public:
    /// With one box in each leaf. There must be at least one.
    [[nodiscard]] BinaryTree over_boxes(std::span<const Box> boxes) const;

    /// Spatial splits (Stich et al. 2009) may add `extra_pieces` for each triangle. They make a faster tree, which
    /// cannot be refitted.
    [[nodiscard]] BinaryTree over_triangles(std::span<const vec3> positions, std::span<const uvec3> triangles,
                                            double extra_pieces) const;

private:
    embree::Owner<RTCDevice> device = embree::make_device();
};

}  // namespace dapple::trace
