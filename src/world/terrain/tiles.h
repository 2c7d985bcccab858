#pragma once

#include <compare>
#include <functional>

#include "world/terrain/ground.h"

// The terrain as a quadtree of grids that all have the same triangles.
namespace dapple::land {

inline constexpr int tile_cells = 64;
inline constexpr int tile_side = tile_cells + 1;

struct TileKey {
    int level = 0;  ///< 0 is the whole terrain
    int x = 0;
    int z = 0;

    [[nodiscard]] TileKey child(int which) const { return {level + 1, (2 * x) + (which & 1), (2 * z) + (which >> 1)}; }
    auto operator<=>(const TileKey&) const = default;
};

/// A tile that is drawn. For each side (-x, +x, -z, +z), by how many levels its neighbour there is coarser.
struct TileLeaf {
    TileKey key;
    std::array<int, 4> seams{};

    auto operator<=>(const TileLeaf&) const = default;
};

struct TileVertices {
    std::vector<vec3> positions;
    std::vector<uint> normals;  ///< Packed as the device holds them
    std::vector<uvec2> tints;
    std::vector<uvec2> shares;  ///< By layer_shares()
};

class TileTree {
public:
    explicit TileTree(const Terrain& terrain);

    [[nodiscard]] MapBounds bounds(const TileKey& key) const;

    /// Whether it is too coarse for a camera at that place on the map, `y` above the ground, if its distance is
    /// multiplied by `nearness`.
    [[nodiscard]] bool is_too_coarse(const TileKey& key, const dvec3& camera, double nearness = 1) const;

    /// Those that cover the terrain when every tile is split for which the function says so.
    [[nodiscard]] static std::vector<TileLeaf> leaves(const std::function<bool(const TileKey&)>& splits);

    /// While only tiles that are too coarse are split.
    [[nodiscard]] uint most_leaves() const;

    /// Its positions are counted from `origin`.
    [[nodiscard]] TileVertices vertices(const Ground& ground, const TileKey& key, const dvec3& origin,
                                        uint (*pack_normal)(vec3)) const;

private:
    double size;
    int finest = 0;
};

/// The triangles of every tile, on a flat grid.
Primitive tile_grid();

/// Moves the vertices that a coarser neighbour lacks onto those that it has, so that the two share their edges exactly.
void close_seams(TileVertices& vertices, const std::array<int, 4>& seams);

}  // namespace dapple::land
