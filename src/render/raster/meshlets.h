#pragma once

#include <optional>

#include "geometry/geometry.h"
#include "render/raster/meshlet_table.h"

namespace dapple {

/// What the rasteriser adds to a Geometry, which holds it for as long as frames use it.
class Meshlets {
public:
    /// Those of the geometry, made if need be, and fitted to its pose. Simplified triangles follow the geometry's own
    /// in its buffer, so a Hit names them like any other.
    static std::shared_ptr<const Meshlets> of(FrameGraph& graph, Geometry& geometry, bool simplified);

    /// Call it once a frame. Frees them if nothing has asked for them since the last call.
    static void release_unused(const FrameGraph& graph, Geometry& geometry);

    /// Use of().
    Meshlets(FrameGraph& graph, Geometry& geometry, bool simplified);

    [[nodiscard]] std::size_t sector_count() const { return sector_boxes.count; }

    std::uint64_t most_placed = 0;  ///< Meshlets that one view can show
    uint first_simplified = 0;      ///< Among the geometry's triangles
    uint last_triangle = 0;         ///< The largest number that a Hit may give

    friend MeshletTable read(const Meshlets& meshlets);

private:
    struct Tables;

    static void release(Geometry& geometry);
    [[nodiscard]] bool suits(const Geometry& geometry, bool simplified) const;
    void fit(FrameGraph& graph, const Geometry& geometry);

    bool is_simplified;
    bool is_used = true;
    std::vector<Index> simplified_materials;
    std::optional<std::uint64_t> fitted_moves;
    uint first_bent_meshlet = 0;
    uint first_bent_shape = 0;

    Buffer<uvec3> full_triangles;  ///< The geometry's buffer as it was
    Buffer<RasterShape> shapes;
    Buffer<RasterBox> shape_boxes;
    Buffer<RasterLevel> levels;
    Buffer<Meshlet> meshlets;
    Buffer<MeshletBounds> meshlet_bounds;
    Buffer<uint> triangles;
    Buffer<uint> members;
    Buffer<RasterBox> sector_boxes;
};

}  // namespace dapple
