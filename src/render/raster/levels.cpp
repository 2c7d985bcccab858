#include "render/raster/levels.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <span>

#include "render/raster/meshlet_table.h"

namespace dapple {
namespace {

/// A level that keeps more than this share of the last one's triangles is not worth its memory.
constexpr double most_kept_share = 0.8;

/// The simplifier's error is a mean over the surface around a vertex. The largest is about this many times more.
constexpr float peak_error = 2;

/// In sizes of the mesh, for each unit that a normal or a texture coordinate changes by. The simplifier also weighs
/// them by area, so they count as the distance that the look of the surface slides.
constexpr float normal_weight = 0.5F;
constexpr float uv_weight = 1;

std::vector<uint> clustered_order(const Primitive& primitive, std::span<const uint> indices) {
    std::vector<vec3> middles(indices.size() / 3, vec3(0));
    for (std::size_t corner = 0; corner < indices.size(); ++corner) {
        middles[corner / 3] += to_glm(primitive.positions[indices[corner]]) / 3.0F;
    }
    std::vector<uint> order(middles.size());
    meshopt_spatialClusterPoints(order.data(), &middles.front().x, middles.size(), sizeof(vec3), MESHLET_TRIANGLES);
    return order;
}

struct Looks {
    static constexpr std::array weights{normal_weight, normal_weight, normal_weight, uv_weight,
                                        uv_weight,     uv_weight,     uv_weight,     uv_weight};
    vec3 normal{0};
    vec2 uv{0};
    vec3 color{0};
};

std::vector<Looks> looks_of(const Primitive& primitive) {
    std::vector<Looks> looks(primitive.positions.size());
    for (std::size_t vertex = 0; vertex < looks.size(); ++vertex) {
        looks[vertex] = {primitive.normals.empty() ? vec3(0) : to_glm(primitive.normals[vertex]),
                         primitive.uvs[0].empty() ? vec2(0) : to_glm(primitive.uvs[0][vertex]),
                         primitive.colors.empty() ? vec3(0) : vec3(to_glm(primitive.colors[vertex]))};
    }
    return looks;
}

}  // namespace

std::vector<DetailLevel> detail_levels(const Primitive& primitive, bool simplifies) {
    std::vector<DetailLevel> levels{{.order = clustered_order(primitive, primitive.indices)}};
    if (!simplifies) {
        return levels;
    }
    const std::vector<Looks> looks = looks_of(primitive);
    std::vector<uint> indices = primitive.indices;
    while (indices.size() / 3 > MESHLET_TRIANGLES) {
        // Borders stay, so that meshes which meet still do at any two levels, and leaves keep their outline.
        float error = 0;
        const std::size_t kept = meshopt_simplifyWithAttributes(
            indices.data(), indices.data(), indices.size(), primitive.positions.front().data(),
            primitive.positions.size(), sizeof(Float3), &looks.front().normal.x, sizeof(Looks), Looks::weights.data(),
            Looks::weights.size(), nullptr, indices.size() / 6 * 3, std::numeric_limits<float>::max(),
            meshopt_SimplifyLockBorder | meshopt_SimplifyErrorAbsolute, &error);
        if (kept == 0 || static_cast<double>(kept) > most_kept_share * static_cast<double>(indices.size())) {
            break;
        }
        indices.resize(kept);
        DetailLevel level{.order = clustered_order(primitive, indices),
                          .error = levels.back().error + (peak_error * error)};
        for (std::size_t corner = 0; corner < kept; corner += 3) {
            level.triangles.emplace_back(indices[corner], indices[corner + 1], indices[corner + 2]);
        }
        levels.push_back(std::move(level));
    }
    return levels;
}

}  // namespace dapple
