// The tangent space of Morten Mikkelsen's thesis, "Simulation of Wrinkled Surfaces Revisited", in which normal maps
// are baked. Around each point of the surface, triangles that share an edge and the handedness of their UVs form a
// fan, and a fan's tangent is the mean of its triangles', weighted by their angles at the point.
#include "scene/tangents.h"

#include <algorithm>
#include <numeric>
#include <span>

#include "base/math.h"
#include "base/parallel.h"

namespace dapple {
namespace {

constexpr uint unassigned = ~0U;

vec3 direction_or_zero(const dvec3& vector) {
    const double size = length(vector);
    return std::isnormal(size) ? vec3(vector / size) : vec3(0);
}

vec3 direction_in_plane(const vec3& vector, const vec3& normal) {
    return direction_or_zero(vector - (normal * dot(vector, normal)));
}

uint next_corner(uint corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

uint previous_corner(uint corner) {
    return next_corner(next_corner(corner));
}

// Vertex i of the result is vertex sources[i] of the primitive. The caller renumbers the indices.
void copy_vertices(Primitive& primitive, const std::vector<uint>& sources) {
    const auto gather = [&]<typename Value>(std::vector<Value>& values) {
        std::vector<Value> gathered(values.empty() ? 0 : sources.size());
        for (std::size_t vertex = 0; vertex < gathered.size(); ++vertex) {
            gathered[vertex] = values[sources[vertex]];
        }
        values = std::move(gathered);
    };
    gather(primitive.positions);
    gather(primitive.normals);
    gather(primitive.colors);
    std::ranges::for_each(primitive.uvs, gather);
    std::ranges::for_each(primitive.influences, gather);
    for (MorphTarget& target : primitive.targets) {
        gather(target.positions);
        gather(target.normals);
        gather(target.tangents);
    }
}

/// Corners that agree in all of this are one point of the surface, however the file numbered them.
struct Point {
    vec3 position;
    vec3 normal;
    vec2 uv;

    bool operator==(const Point&) const = default;
};

std::uint64_t hash(const Point& point) {
    constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    std::uint64_t sum = 0;
    for (const float number : std::bit_cast<std::array<float, 8>>(point)) {
        // Adding zero makes -0 hash as 0, to which it is equal.
        sum = (std::rotl(sum, 23) ^ std::bit_cast<uint>(number + 0.0F)) * golden_ratio;
    }
    return sum >> 32U;
}

struct Surface {
    std::vector<Point> points;
    std::vector<uint> point_of_corner;

    [[nodiscard]] const Point& at(uint corner) const { return points[point_of_corner[corner]]; }
};

Surface weld(const Primitive& primitive, const std::vector<Float2>& uvs) {
    Surface surface;
    std::vector<uint> table(std::bit_ceil(primitive.indices.size() * 2), unassigned);
    const auto find_or_add = [&](const Point& point) {
        std::size_t slot = hash(point) & (table.size() - 1);
        while (table[slot] != unassigned && surface.points[table[slot]] != point) {
            slot = (slot + 1) & (table.size() - 1);
        }
        if (table[slot] == unassigned) {
            table[slot] = static_cast<uint>(surface.points.size());
            surface.points.push_back(point);
        }
        return table[slot];
    };
    const auto position = [&](uint corner) { return dvec3(to_glm(primitive.positions[primitive.indices[corner]])); };

    std::vector<uint> point_of_vertex(primitive.positions.size(), unassigned);
    surface.point_of_corner.resize(primitive.indices.size());
    for (uint corner = 0; corner < primitive.indices.size(); ++corner) {
        const uint vertex = primitive.indices[corner];
        uint point = point_of_vertex[vertex];
        if (point == unassigned) {
            const bool flat = primitive.normals.empty() || primitive.normals[vertex] == Float3{};
            const uint first = corner / 3 * 3;
            const dvec3 normal =
                flat ? cross(position(first + 1) - position(first), position(first + 2) - position(first))
                     : dvec3(to_glm(primitive.normals[vertex]));
            point = find_or_add({.position = position(corner),
                                 .normal = direction_or_zero(normal),
                                 .uv = uvs.empty() ? vec2(0) : to_glm(uvs[vertex])});
            point_of_vertex[vertex] = flat ? unassigned : point;
        }
        surface.point_of_corner[corner] = point;
    }
    return surface;
}

// The direction of growing u, and the handedness, which is 0 if the triangle has no area in space or in the texture.
vec4 triangle_tangent(const Point& a, const Point& b, const Point& c) {
    const dvec3 edge_b = dvec3(b.position) - dvec3(a.position);
    const dvec3 edge_c = dvec3(c.position) - dvec3(a.position);
    const dvec2 step_b = dvec2(b.uv) - dvec2(a.uv);
    const dvec2 step_c = dvec2(c.uv) - dvec2(a.uv);
    const double winding = glm::sign((step_b.x * step_c.y) - (step_b.y * step_c.x));
    if (winding == 0 || cross(edge_b, edge_c) == dvec3(0)) {
        return vec4(0);
    }
    // In glTF v runs down the image, and the bitangent points up it.
    return {direction_or_zero(((edge_b * step_c.y) - (edge_c * step_b.y)) * winding), -winding};
}

/// Disjoint sets of corners.
class Fans {
public:
    explicit Fans(std::size_t corner_count) : leaders_(corner_count) {
        std::iota(leaders_.begin(), leaders_.end(), 0U);
    }

    uint of(uint corner) {
        while (leaders_[corner] != corner) {
            leaders_[corner] = leaders_[leaders_[corner]];
            corner = leaders_[corner];
        }
        return corner;
    }

    void join(uint corner, uint other) { leaders_[of(corner)] = of(other); }

private:
    std::vector<uint> leaders_;
};

void join_around_point(std::span<uint> corners, const Surface& surface, const std::vector<vec4>& triangles,
                       Fans& fans) {
    const auto handedness = [&](uint corner) { return triangles[corner / 3].w; };
    const auto leaving_edge = [&](uint corner) {
        return std::pair(surface.point_of_corner[next_corner(corner)], handedness(corner));
    };
    std::ranges::sort(corners, {}, leaving_edge);
    const auto sound = std::ranges::find_if(corners, [&](uint corner) { return handedness(corner) != 0; });
    for (const uint corner : corners) {
        if (handedness(corner) == 0) {
            fans.join(corner, sound == corners.end() ? corners.front() : *sound);
            continue;
        }
        const std::pair arriving_edge(surface.point_of_corner[previous_corner(corner)], handedness(corner));
        const auto neighbour = std::ranges::lower_bound(corners, arriving_edge, {}, leaving_edge);
        if (neighbour != corners.end() && leaving_edge(*neighbour) == arriving_edge) {
            fans.join(corner, *neighbour);
        }
    }
}

Fans find_fans(const Surface& surface, const std::vector<vec4>& triangles) {
    // A counting sort of the corners by point.
    std::vector<uint> starts(surface.points.size() + 1);
    for (const uint point : surface.point_of_corner) {
        ++starts[point];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<uint> corners(surface.point_of_corner.size());
    for (uint corner = 0; corner < corners.size(); ++corner) {
        corners[--starts[surface.point_of_corner[corner]]] = corner;
    }

    Fans fans(corners.size());
    for (std::size_t point = 0; point < surface.points.size(); ++point) {
        join_around_point(std::span(corners).subspan(starts[point], starts[point + 1] - starts[point]), surface,
                          triangles, fans);
    }
    return fans;
}

float angle_in_tangent_plane(const Surface& surface, uint corner) {
    const Point& point = surface.at(corner);
    const auto toward = [&](uint other) {
        return direction_in_plane(surface.at(other).position - point.position, point.normal);
    };
    return std::acos(std::clamp(dot(toward(next_corner(corner)), toward(previous_corner(corner))), -1.0F, 1.0F));
}

// Where the UVs give no direction, any in the tangent plane will do.
Float4 finished_tangent(const vec4& sum, const vec3& normal) {
    vec3 tangent = direction_or_zero(vec3(sum));
    if (tangent == vec3(0)) {
        constexpr float nearly_along_x = 0.9F;
        tangent = direction_in_plane(std::abs(normal.x) < nearly_along_x ? vec3(1, 0, 0) : vec3(0, 0, -1), normal);
    }
    return to_array(vec4(tangent, sum.w < 0 ? -1 : 1));
}

std::optional<uint> uv_set_for_tangents(const Material& material) {
    for (const TextureSlot slot : {TextureSlot::normal, TextureSlot::clearcoat_normal, TextureSlot::anisotropy}) {
        if (material.texture(slot).image != none) {
            return material.texture(slot).uv_set;
        }
    }
    return material.anisotropy > 0 ? std::optional(0U) : std::nullopt;
}

}  // namespace

void generate_tangents(Primitive& primitive, std::uint32_t uv_set) {
    const Surface surface = weld(primitive, primitive.uvs.at(uv_set));
    const auto corner_count = static_cast<uint>(primitive.indices.size());
    std::vector<vec4> triangles(corner_count / 3);
    for (uint first = 0; first < corner_count; first += 3) {
        triangles[first / 3] = triangle_tangent(surface.at(first), surface.at(first + 1), surface.at(first + 2));
    }

    Fans fans = find_fans(surface, triangles);
    std::vector<vec4> sums(corner_count, vec4(0));
    for (uint corner = 0; corner < corner_count; ++corner) {
        const vec4 triangle = triangles[corner / 3];
        const vec3 tangent = direction_in_plane(triangle, surface.at(corner).normal);
        sums[fans.of(corner)] += vec4(tangent * angle_in_tangent_plane(surface, corner), triangle.w);
    }

    // Each pair of an old vertex and a fan becomes a vertex.
    std::vector<std::pair<std::uint64_t, uint>> uses(corner_count);
    for (uint corner = 0; corner < corner_count; ++corner) {
        uses[corner] = {(std::uint64_t{primitive.indices[corner]} << 32U) | fans.of(corner), corner};
    }
    std::ranges::stable_sort(uses, {}, &std::pair<std::uint64_t, uint>::first);
    std::vector<uint> sources;
    primitive.tangents.clear();
    for (std::size_t use = 0; use < uses.size(); ++use) {
        const uint corner = uses[use].second;
        if (use == 0 || uses[use].first != uses[use - 1].first) {
            sources.push_back(primitive.indices[corner]);
            primitive.tangents.push_back(finished_tangent(sums[fans.of(corner)], surface.at(corner).normal));
        }
        primitive.indices[corner] = static_cast<uint>(sources.size() - 1);
    }
    copy_vertices(primitive, sources);
}

void add_missing_tangents(Scene& scene) {
    std::vector<std::pair<Primitive*, uint>> jobs;
    for (Mesh& mesh : scene.meshes) {
        for (Primitive& primitive : mesh.primitives) {
            const std::optional<uint> uv_set = uv_set_for_tangents(scene.materials[primitive.material]);
            if (uv_set && primitive.tangents.empty()) {
                jobs.emplace_back(&primitive, *uv_set);
            }
        }
    }
    run_jobs(jobs.size(), [&](std::size_t job) { generate_tangents(*jobs[job].first, jobs[job].second); });
}

}  // namespace dapple
