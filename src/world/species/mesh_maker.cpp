#include "world/species/mesh_maker.h"

#include <algorithm>

namespace dapple::land {

vec3 across(vec3 direction, vec3 hint) {
    const vec3 part = hint - direction * dot(direction, hint);
    return normalize(dot(part, part) > 1e-8F ? part : cross(direction, vec3(0.48F, 0.6F, 0.64F)));
}

uint MeshMaker::add_vertex(vec3 position, vec3 normal, vec2 uv, vec3 color) {
    primitive.positions.push_back(to_array(position));
    primitive.normals.push_back(to_array(normal));
    primitive.uvs[0].push_back({uv.x, uv.y});
    primitive.colors.push_back(to_array(vec4(clamp(color, 0.0F, 1.0F), 1)));
    return static_cast<uint>(primitive.positions.size() - 1);
}

void MeshMaker::add_quad(uint first, uint beside, uint opposite, uint above) {
    primitive.indices.append_range(std::array{first, beside, opposite, first, opposite, above});
}

void MeshMaker::add_tube(std::span<const TubeRing> rings, int sides,
                         const std::function<float(std::size_t, float)>& swell) {
    const float girth = std::max(std::round(full_turn * rings[rings.size() / 2].radius), 1.0F);
    vec3 right(1, 0, 0);
    float along = 0;
    for (std::size_t ring = 0; ring < rings.size(); ++ring) {
        const TubeRing& before = rings[ring - (ring > 0 ? 1 : 0)];
        const vec3 axis = normalize(rings[std::min(ring + 1, rings.size() - 1)].center - before.center + 1e-7F);
        right = across(axis, right);
        along += distance(before.center, rings[ring].center);
        const auto point = [&](int side) {
            const float angle = full_turn * static_cast<float>((side + sides) % sides) / static_cast<float>(sides);
            return (right * std::cos(angle) + cross(axis, right) * std::sin(angle)) * (swell ? swell(ring, angle) : 1);
        };
        for (int side = 0; side <= sides; ++side) {
            const vec3 tangent = normalize(point(side + 1) - point(side - 1));
            const uint vertex =
                add_vertex(rings[ring].center + point(side) * rings[ring].radius, cross(tangent, axis),
                           {girth * static_cast<float>(side) / static_cast<float>(sides), -along}, rings[ring].color);
            primitive.tangents.resize(vertex + 1, to_array(vec4(tangent, 1)));
            if (ring > 0 && side > 0) {
                add_quad(vertex - sides - 2, vertex - sides - 1, vertex, vertex - 1);
            }
        }
    }
}

void MeshMaker::add_blade(const Blade& blade) {
    const vec3 first_face = across(blade.direction, blade.face);
    const vec3 right = cross(blade.direction, first_face);
    const bool has_midrib = blade.fold != 0 && blade.segments > 1;
    const int rows = std::max(blade.segments, 2);
    vec3 rib = blade.base;
    float done = 0;
    std::array<uint, 3> last{};  // Left, middle and right
    for (int row = 0; row <= rows; ++row) {
        const float t =
            blade.segments == 1 && row == 1 ? blade.widest : static_cast<float>(row) / static_cast<float>(rows);
        const float middle = blade.curl * (t + done) / 2;
        rib += (blade.direction * std::cos(middle) - first_face * std::sin(middle)) * ((t - done) * blade.length);
        done = t;
        const vec3 face = first_face * std::cos(blade.curl * t) + blade.direction * std::sin(blade.curl * t);
        const vec3 color = glm::mix(blade.base_color, blade.tip_color, t);
        const float outline =
            blade.widest > 0 ? std::sin(pi * std::pow(t, -1 / std::log2(blade.widest))) : 1 - (t * t * t);
        const auto vertex = [&](float side) {
            const float rise =
                (blade.fold + (blade.ripple * std::sin((2.3F * static_cast<float>(row)) + side))) * std::abs(side);
            return add_vertex(rib + (right * side + face * rise) * (outline * blade.width / 2),
                              normalize(face - right * (side * (1.3F * rise + (blade.fold == 0 ? 0.3F : 0)))),
                              {0.5F + (side * outline / 2), t}, color);
        };
        std::array<uint, 3> now{};
        if (row == rows || (row == 0 && blade.widest > 0)) {
            now.fill(vertex(0));
        } else {
            now = {vertex(-1), 0, vertex(1)};
            now[1] = has_midrib ? vertex(0) : now[2];
        }
        for (std::size_t half = 0; row > 0 && half < 2; ++half) {
            for (const std::array<uint, 3> corners : {std::array{last.at(half), last.at(half + 1), now.at(half + 1)},
                                                      std::array{last.at(half), now.at(half + 1), now.at(half)}}) {
                if (corners[0] != corners[1] && corners[1] != corners[2] && corners[0] != corners[2]) {
                    primitive.indices.append_range(corners);
                }
            }
        }
        last = now;
    }
}

void MeshMaker::add_rings(std::span<const vec3> points, std::span<const vec3> colors, int columns) {
    const auto first = static_cast<uint>(primitive.positions.size());
    const int rows = static_cast<int>(points.size()) / columns;
    const auto index = [&](int row, int column) {
        return static_cast<uint>((std::clamp(row, 0, rows - 1) * columns) + ((column + columns) % columns));
    };
    for (int row = 0; row < rows; ++row) {
        const int inner = std::clamp(row, 1, rows - 2);  // The first and last ring may be points
        for (int column = 0; column < columns; ++column) {
            const vec3 normal = cross(points[index(inner, column + 1)] - points[index(inner, column - 1)],
                                      points[index(row + 1, column)] - points[index(row - 1, column)]);
            const vec3 point = points[index(row, column)];
            add_vertex(point, dot(normal, normal) > 0 ? normalize(normal) : upward, {point.x, point.z},
                       colors[index(row, column)]);
            if (row > 0) {
                add_quad(first + index(row - 1, column), first + index(row - 1, column + 1),
                         first + index(row, column + 1), first + index(row, column));
            }
        }
    }
}

}  // namespace dapple::land
