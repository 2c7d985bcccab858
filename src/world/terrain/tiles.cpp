#include "world/terrain/tiles.h"

#include <set>

#include "world/noise.h"

namespace dapple::land {
namespace {

/// A tile is split within this many of its own widths. Four by four tiles of a level can be that near.
constexpr double split_distance = 1.5;
constexpr uint most_splits_in_a_level = 16;

/// Broad patches of lighter and darker ground, which hide that textures repeat, and a dark rim of wet ground.
vec3 ground_tint(const Spot& spot, uint seed) {
    const vec2 place(spot.position.x, spot.position.z);
    const float light = 0.8F + (0.1F * noise(place / 47.0F, seed + 7)) + (0.08F * noise(place / 8.0F, seed + 8));
    const float warmth = 0.1F * (noise(place / 110.0F, seed + 9) + 1 - (2 * spot.moisture));
    const float wet = 0.55F + (0.45F * smooth(0.3F, 1.6F, spot.water_distance));
    return min(vec3(1 + warmth, 1, 1 - (0.5F * warmth)) * light * wet, 1.0F);
}

}  // namespace

TileTree::TileTree(const Terrain& terrain) : size(terrain.field->size) {
    while (std::ldexp(size, -finest) / tile_cells > terrain.spacing) {
        ++finest;
    }
}

MapBounds TileTree::bounds(const TileKey& key) const {
    const double share = std::ldexp(1.0, -key.level);
    return {(dvec2(key.x, key.z) * share - 0.5) * size, (dvec2(key.x + 1, key.z + 1) * share - 0.5) * size};
}

bool TileTree::is_too_coarse(const TileKey& key, const dvec3& camera, double nearness) const {
    // Height counts for less, since slopes beside the camera may be much nearer than the ground below it.
    return key.level < finest && nearness * std::hypot(distance_to(bounds(key), on_map(camera)), camera.y / 2) <
                                     split_distance * std::ldexp(size, -key.level);
}

std::vector<TileLeaf> TileTree::leaves(const std::function<bool(const TileKey&)>& splits) {
    std::set<TileKey> found;
    for (std::vector<TileKey> open{{}}; !open.empty();) {
        const TileKey key = open.back();
        open.pop_back();
        if (splits(key)) {
            open.append_range(std::array{key.child(0), key.child(1), key.child(2), key.child(3)});
        } else {
            found.insert(key);
        }
    }
    std::vector<TileLeaf> result;
    for (const TileKey& key : found) {
        TileLeaf& leaf = result.emplace_back(key);
        const std::array<ivec2, 4> steps{{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}};
        for (std::size_t side = 0; side < steps.size(); ++side) {
            const ivec2 beside = ivec2(key.x, key.z) + steps.at(side);
            for (int up = 1; up <= key.level; ++up) {
                if (found.contains({key.level - up, beside.x >> up, beside.y >> up})) {
                    leaf.seams.at(side) = up;
                }
            }
        }
    }
    return result;
}

uint TileTree::most_leaves() const {
    uint count = 1;
    uint splits = 1;
    for (int level = 0; level < finest; ++level) {
        count += 3 * splits;
        splits = std::min(4 * splits, most_splits_in_a_level);
    }
    return count;
}

TileVertices TileTree::vertices(const Ground& ground, const TileKey& key, const dvec3& origin,
                                uint (*pack_normal)(vec3)) const {
    // Whole numbers over a power of two: every level computes the same place for a vertex that they share.
    const double share = std::ldexp(1.0, -key.level) / tile_cells;
    const auto place_of = [&](int x, int z) {
        return ((dvec2(key.x, key.z) * double{tile_cells} + dvec2(x, z)) * share - 0.5) * size;
    };
    constexpr int bordered = tile_side + 2;
    std::vector<float> heights(std::size_t{bordered} * bordered);
    for (int index = 0; index < bordered * bordered; ++index) {
        heights[index] = ground.height(place_of((index % bordered) - 1, (index / bordered) - 1));
    }

    TileVertices result;
    const auto spacing = static_cast<float>(share * size);
    const float distance = key.level == finest ? 0 : static_cast<float>(split_distance) * spacing * tile_cells;
    for (int index = 0; index < tile_side * tile_side; ++index) {
        const dvec2 place = place_of(index % tile_side, index / tile_side);
        const int at = (((index / tile_side) + 1) * bordered) + (index % tile_side) + 1;
        const vec3 normal = normalize(
            vec3(heights[at - 1] - heights[at + 1], 2 * spacing, heights[at - bordered] - heights[at + bordered]));
        const Spot spot = ground.spot(place, heights[at], normal);
        result.positions.emplace_back(dvec3(place.x, heights[at], place.y) - origin);
        result.normals.push_back(pack_normal(normal));
        const vec3 tint = ground_tint(spot, ground.landscape->seed);
        result.tints.emplace_back(glm::packHalf2x16({tint.r, tint.g}), glm::packHalf2x16({tint.b, 1}));
        result.shares.push_back(layer_shares(ground.landscape->terrain->layers, spot, distance));
    }
    return result;
}

Primitive tile_grid() {
    Primitive grid;
    for (uint z = 0; z < tile_side; ++z) {
        for (uint x = 0; x < tile_side; ++x) {
            grid.positions.push_back({static_cast<float>(x), 0, static_cast<float>(z)});
            if (const uint first = (z * tile_side) + x; x < tile_cells && z < tile_cells) {
                const uint across = first + tile_side + 1;
                grid.indices.append_range(std::array{first, first + tile_side, across, first, across, first + 1});
            }
        }
    }
    grid.normals.resize(grid.positions.size(), {0, 1, 0});
    grid.colors.resize(grid.positions.size(), {1, 1, 1, 1});
    return grid;
}

void close_seams(TileVertices& vertices, const std::array<int, 4>& seams) {
    const std::array<int, 4> firsts{0, tile_cells, 0, tile_cells * tile_side};
    for (std::size_t side = 0; side < seams.size(); ++side) {
        const int stride = side < 2 ? tile_side : 1;
        for (int along = 0; along < tile_cells; ++along) {
            const int to = firsts.at(side) + (along * stride);
            const int from = firsts.at(side) + ((along >> seams.at(side) << seams.at(side)) * stride);
            vertices.positions[to] = vertices.positions[from];
            vertices.normals[to] = vertices.normals[from];
            vertices.tints[to] = vertices.tints[from];
            vertices.shares[to] = vertices.shares[from];
        }
    }
}

}  // namespace dapple::land
