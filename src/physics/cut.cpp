#include "physics/cut.h"

#include <algorithm>
#include <map>

#include "physics/dice.h"

namespace dapple {
namespace {

struct Corner {
    vec3 position{0};
    vec3 normal{0};
    vec4 tangent{0};
    vec4 uvs{0};
    vec4 color{1};
};

struct Facet {
    std::array<Corner, 3> corners;
    Index material = none;
};

using Shard = std::vector<Facet>;

struct CuttingPlane {
    vec3 normal;
    vec3 point;

    [[nodiscard]] float height_of(const Corner& corner) const { return glm::dot(corner.position - point, normal); }
};

/// Where a plane crosses a facet, running so that the part below it is on the left.
struct CutEdge {
    vec3 from;
    vec3 to;
    Index material;
};

template <typename Stored, typename Vector>
Vector attribute(const std::vector<Stored>& values, uint vertex, Vector otherwise) {
    return values.empty() ? otherwise : to_glm(values[vertex]);
}

void add_facets(const Primitive& primitive, const dmat4& whole_from_mesh, Shard& shard) {
    const mat3 linear(whole_from_mesh);
    const mat3 for_normals = glm::transpose(glm::inverse(linear));
    const float handedness = glm::determinant(linear) < 0 ? -1 : 1;
    for (std::size_t first = 0; first < primitive.indices.size(); first += 3) {
        Facet& facet = shard.emplace_back(Facet{.material = primitive.material});
        for (std::size_t corner = 0; corner < 3; ++corner) {
            const uint vertex = primitive.indices[first + (handedness < 0 ? 2 - corner : corner)];
            const vec4 tangent = attribute(primitive.tangents, vertex, vec4(1, 0, 0, 1));
            facet.corners[corner] = {
                whole_from_mesh * dvec4(to_glm(primitive.positions[vertex]), 1),
                for_normals * attribute(primitive.normals, vertex, vec3(0)),
                {linear * vec3(tangent), tangent.w * handedness},
                {attribute(primitive.uvs[0], vertex, vec2(0)), attribute(primitive.uvs[1], vertex, vec2(0))},
                attribute(primitive.colors, vertex, vec4(1))};
        }
    }
}

/// Always from below to above, so that two facets agree to the bit on the edge that they share.
Corner crossing(const Corner& below, const Corner& above, const CuttingPlane& plane) {
    const float share = plane.height_of(below) / (plane.height_of(below) - plane.height_of(above));
    return {glm::mix(below.position, above.position, share), glm::mix(below.normal, above.normal, share),
            vec4(glm::mix(vec3(below.tangent), vec3(above.tangent), share), below.tangent.w),
            glm::mix(below.uvs, above.uvs, share), glm::mix(below.color, above.color, share)};
}

/// `halves` are below and above the plane.
void cut_facet(Facet facet, const CuttingPlane& plane, std::array<Shard, 2>& halves, std::vector<CutEdge>& edges) {
    const auto is_above = [&](const Corner& corner) { return plane.height_of(corner) > 0; };
    const auto above = std::ranges::count_if(facet.corners, is_above);
    if (above % 3 == 0) {
        halves.at(above / 3).push_back(facet);
        return;
    }
    const bool lone_is_above = above == 1;
    std::ranges::rotate(facet.corners, std::ranges::find(facet.corners, lone_is_above, is_above));
    const auto& [lone, second, third] = facet.corners;
    const Corner early = lone_is_above ? crossing(second, lone, plane) : crossing(lone, second, plane);
    const Corner late = lone_is_above ? crossing(third, lone, plane) : crossing(lone, third, plane);
    halves.at(lone_is_above ? 1 : 0).push_back({{lone, early, late}, facet.material});
    halves.at(lone_is_above ? 0 : 1).push_back({{early, second, third}, facet.material});
    halves.at(lone_is_above ? 0 : 1).push_back({{early, third, late}, facet.material});
    edges.push_back(lone_is_above ? CutEdge{early.position, late.position, facet.material}
                                  : CutEdge{late.position, early.position, facet.material});
}

/// A fan about the loop's middle, for each half.
void fill_loop(std::span<const CutEdge> loop, const CuttingPlane& plane, Index inside, std::array<Shard, 2>& halves) {
    vec3 middle(0);
    for (const CutEdge& edge : loop) {
        middle += edge.from / static_cast<float>(loop.size());
    }
    const vec3 across =
        glm::normalize(glm::cross(plane.normal, std::abs(plane.normal.x) < 0.7F ? vec3(1, 0, 0) : vec3(0, 1, 0)));
    const auto corner = [&](const vec3& position) {
        const vec2 uv(glm::dot(position, across), glm::dot(position, glm::cross(plane.normal, across)));
        return Corner{.position = position, .tangent = {across, 1}, .uvs = {uv, uv}};
    };
    for (const CutEdge& edge : loop) {
        const Index material = inside != none ? inside : edge.material;
        halves[0].push_back({{corner(middle), corner(edge.from), corner(edge.to)}, material});
        halves[1].push_back({{corner(middle), corner(edge.to), corner(edge.from)}, material});
    }
}

/// Edges that do not close into a loop belong to a sheet, which has no inside.
void fill_cuts(std::span<const CutEdge> edges, const CuttingPlane& plane, float tolerance, Index inside,
               std::array<Shard, 2>& halves) {
    const auto key_of = [&](const vec3& point) {
        return std::bit_cast<std::array<float, 3>>(glm::round((point - plane.point) / tolerance));
    };
    std::multimap<std::array<float, 3>, CutEdge> unused;
    for (const CutEdge& edge : edges) {
        if (key_of(edge.from) != key_of(edge.to)) {
            unused.emplace(key_of(edge.from), edge);
        }
    }
    while (!unused.empty()) {
        std::vector<CutEdge> loop;
        bool is_closed = false;
        for (auto next = unused.begin(); !is_closed && next != unused.end();
             next = unused.find(key_of(loop.back().to))) {
            loop.push_back(unused.extract(next).mapped());
            is_closed = key_of(loop.back().to) == key_of(loop.front().from);
        }
        if (is_closed && loop.size() > 2) {
            fill_loop(loop, plane, inside, halves);
        }
    }
}

Bounds bounds_of(const Shard& shard) {
    Bounds bounds;
    for (const Facet& facet : shard) {
        for (const Corner& corner : facet.corners) {
            bounds.grow(corner.position);
        }
    }
    return bounds;
}

/// Roughly across its longest side, near its middle.
std::array<Shard, 2> cut_in_two(const Shard& shard, Index inside, Dice& dice) {
    const Bounds bounds = bounds_of(shard);
    const vec3 extent = bounds.extent();
    const float longest = std::max({extent.x, extent.y, extent.z});
    vec3 axis(0);
    axis[extent.y == longest ? 1 : (extent.x == longest ? 0 : 2)] = 1;
    const CuttingPlane plane{glm::normalize(axis + 0.5F * dice.roll_vector()),
                             bounds.center() + 0.12F * extent * dice.roll_vector()};
    std::array<Shard, 2> halves;
    std::vector<CutEdge> edges;
    for (const Facet& facet : shard) {
        cut_facet(facet, plane, halves, edges);
    }
    fill_cuts(edges, plane, 2e-5F * longest, inside, halves);
    return halves;
}

/// The outermost corners in evenly spread directions.
std::vector<vec3> hull_of(const Scene& scene, const Shard& shard) {
    constexpr int directions = 48;
    constexpr float golden_angle = 2.39996F;
    constexpr float crushed_leaves = 0.4F;
    const auto is_firm = [&](const Facet& facet) { return !is_flimsy(scene.materials[facet.material]); };
    const bool has_firm = std::ranges::any_of(shard, is_firm);
    std::vector<vec3> points;
    for (const Facet& facet : shard) {
        for (const Corner& corner :
             !has_firm || is_firm(facet) ? std::span(facet.corners) : std::span<const Corner>()) {
            points.push_back(corner.position);
        }
    }
    const vec3 middle = bounds_of(shard).center();
    std::vector<vec3> hull;
    for (int index = 0; index < directions; ++index) {
        const float height = 1 - 2 * (static_cast<float>(index) + 0.5F) / directions;
        const float turn = static_cast<float>(index) * golden_angle;
        const vec3 direction(vec2(std::cos(turn), std::sin(turn)) * std::sqrt(1 - height * height), height);
        vec3 point = *std::ranges::max_element(points, {}, [&](const vec3& own) { return glm::dot(own, direction); });
        point = has_firm ? point : glm::mix(middle, point, crushed_leaves);
        if (!std::ranges::contains(hull, point)) {
            hull.push_back(point);
        }
    }
    return hull;
}

void add_corner(const Corner& corner, const vec3& center, Primitive& primitive) {
    const float length = glm::length(corner.normal);
    primitive.indices.push_back(static_cast<uint>(primitive.positions.size()));
    primitive.positions.push_back(to_array(corner.position - center));
    primitive.normals.push_back(to_array(length > 0 ? corner.normal / length : vec3(0)));
    primitive.tangents.push_back(to_array(corner.tangent));
    primitive.uvs[0].push_back({corner.uvs.x, corner.uvs.y});
    primitive.uvs[1].push_back({corner.uvs.z, corner.uvs.w});
    primitive.colors.push_back(to_array(corner.color));
}

/// An attribute that none of the sources has would make every shader of the scene read it.
void drop_unused_attributes(const Scene& scene, std::span<const MeshInPlace> meshes, Primitive& piece) {
    const auto drop_unless = [&](auto stream_of) {
        const bool is_used = std::ranges::any_of(meshes, [&](const MeshInPlace& placed) {
            return std::ranges::any_of(scene.meshes[placed.mesh].primitives,
                                       [&](const Primitive& source) { return !stream_of(source).empty(); });
        });
        if (!is_used) {
            stream_of(piece) = {};
        }
    };
    drop_unless([](auto& primitive) -> auto& { return primitive.normals; });
    drop_unless([](auto& primitive) -> auto& { return primitive.tangents; });
    drop_unless([](auto& primitive) -> auto& { return primitive.uvs[0]; });
    drop_unless([](auto& primitive) -> auto& { return primitive.uvs[1]; });
    drop_unless([](auto& primitive) -> auto& { return primitive.colors; });
}

CutPiece piece_of(const Scene& scene, std::span<const MeshInPlace> meshes, const Shard& shard) {
    CutPiece piece{.mesh = {.name = "piece"}, .hull = hull_of(scene, shard)};
    for (const vec3& point : piece.hull) {
        piece.center += point / static_cast<float>(piece.hull.size());
    }
    for (vec3& point : piece.hull) {
        point -= piece.center;
    }
    std::map<Index, Primitive> by_material;
    for (const Facet& facet : shard) {
        for (const Corner& corner : facet.corners) {
            add_corner(corner, piece.center, by_material[facet.material]);
        }
    }
    for (auto& [material, primitive] : by_material) {
        primitive.material = material;
        drop_unused_attributes(scene, meshes, primitive);
        piece.mesh.primitives.push_back(std::move(primitive));
    }
    return piece;
}

}  // namespace

bool is_flimsy(const Material& material) {
    return material.alpha_mode != AlphaMode::opaque || material.diffuse_transmission > 0 || material.waves != Waves();
}

std::vector<CutPiece> cut_up(const Scene& scene, std::span<const MeshInPlace> meshes, uint count, Index inside,
                             uint seed) {
    Shard whole;
    for (const MeshInPlace& placed : meshes) {
        for (const Primitive& primitive : scene.meshes[placed.mesh].primitives) {
            if (std::isnormal(glm::determinant(mat3(placed.whole_from_mesh)))) {
                add_facets(primitive, placed.whole_from_mesh, whole);
            }
        }
    }
    // The largest first. A cut that leaves one half empty is tried again with another plane, a few times.
    std::multimap<float, Shard, std::greater<>> shards;
    const auto keep = [&](Shard shard) {
        if (!shard.empty()) {
            const float size = glm::length(bounds_of(shard).extent());
            shards.emplace(size, std::move(shard));
        }
    };
    keep(std::move(whole));
    Dice dice(seed);
    for (uint cuts = 0; cuts < 4 * count && !shards.empty() && shards.size() < count && shards.begin()->first > 0;
         ++cuts) {
        for (Shard& half : cut_in_two(shards.extract(shards.begin()).mapped(), inside, dice)) {
            keep(std::move(half));
        }
    }
    std::vector<CutPiece> pieces;
    for (const auto& [size, shard] : shards) {
        pieces.push_back(piece_of(scene, meshes, shard));
    }
    return pieces;
}

}  // namespace dapple
