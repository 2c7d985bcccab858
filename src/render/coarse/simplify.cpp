#include "render/coarse/simplify.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <span>

#include "base/math.h"

namespace dapple {
namespace {

/// Faces that meet at more than 60 degrees make a crease.
constexpr float crease_cosine = 0.5F;

/// A triangle with the area of a square this many tolerances wide is a wall,
/// not a detail.
constexpr float wall_width = 8;

/// Indices in which vertices that agree in all the streams are one.
std::vector<uint> welded(const Primitive& primitive, const std::vector<meshopt_Stream>& streams) {
    std::vector<uint> indices(primitive.indices.size());
    meshopt_generateShadowIndexBufferMulti(indices.data(), primitive.indices.data(), indices.size(),
                                           primitive.positions.size(), streams.data(), streams.size());
    return indices;
}

template <typename Attribute>
void add_stream(std::vector<meshopt_Stream>& streams, const std::vector<Attribute>& values) {
    if (!values.empty()) {
        streams.push_back({values.data(), sizeof(Attribute), sizeof(Attribute)});
    }
}

/// The simplifier weighs error by area, so it would fold away a thin slab's
/// corner for the little that its edge weighs. These are the vertices that it
/// must keep: those of walls, and of creases between faces longer than the
/// tolerance.
std::vector<std::uint8_t> outline_vertices(const Primitive& primitive, const std::vector<uint>& places,
                                           float tolerance) {
    std::vector<std::uint8_t> locked(primitive.positions.size());
    std::vector<vec3> first_normals(primitive.positions.size(), vec3(0));
    for (std::size_t first = 0; first < places.size(); first += 3) {
        const auto corner = [&](int which) { return to_glm(primitive.positions[places[first + which]]); };
        const vec3 along = corner(1) - corner(0);
        const vec3 across = corner(2) - corner(0);
        const float area = glm::length(glm::cross(along, across)) / 2;
        if (!(area > 0) || std::max(glm::length(along), glm::length(across)) < tolerance) {
            continue;
        }
        const vec3 normal = glm::cross(along, across) / (2 * area);
        for (const uint place : std::span(places).subspan(first, 3)) {
            if (first_normals[place] == vec3(0)) {
                first_normals[place] = normal;
            }
            if (std::sqrt(area) > wall_width * tolerance || glm::dot(first_normals[place], normal) < crease_cosine) {
                locked[place] = 1;
            }
        }
    }
    for (std::size_t corner = 0; corner < places.size(); ++corner) {
        locked[primitive.indices[corner]] = locked[places[corner]];
    }
    return locked;
}

}  // namespace

void simplify(Primitive& primitive, float tolerance) {
    if (primitive.indices.empty()) {
        return;
    }
    std::vector<meshopt_Stream> streams;
    add_stream(streams, primitive.positions);
    const std::vector<std::uint8_t> locked = outline_vertices(primitive, welded(primitive, streams), tolerance);
    add_stream(streams, primitive.uvs[0]);
    add_stream(streams, primitive.uvs[1]);
    add_stream(streams, primitive.colors);
    std::vector<uint> indices = welded(primitive, streams);
    indices.resize(meshopt_simplifyWithAttributes(
        indices.data(), indices.data(), indices.size(), primitive.positions.front().data(), primitive.positions.size(),
        sizeof(Float3), nullptr, 0, nullptr, 0, locked.data(), 0, tolerance,
        meshopt_SimplifyLockBorder | meshopt_SimplifySparse | meshopt_SimplifyErrorAbsolute));
    if (indices.size() < primitive.indices.size()) {
        primitive.indices = std::move(indices);
        primitive.normals.clear();
        primitive.tangents.clear();
        drop_unused_vertices(primitive);
    }
}

void drop_unused_vertices(Primitive& primitive) {
    std::vector<uint> places(primitive.positions.size());
    const std::size_t used = meshopt_optimizeVertexFetchRemap(places.data(), primitive.indices.data(),
                                                              primitive.indices.size(), places.size());
    meshopt_remapIndexBuffer(primitive.indices.data(), primitive.indices.data(), primitive.indices.size(),
                             places.data());
    const auto move_vertices = [&]<typename Attribute>(std::vector<Attribute>& values) {
        if (!values.empty()) {
            std::vector<Attribute> kept(used);
            meshopt_remapVertexBuffer(kept.data(), values.data(), values.size(), sizeof(Attribute), places.data());
            values = std::move(kept);
        }
    };
    move_vertices(primitive.positions);
    move_vertices(primitive.normals);
    move_vertices(primitive.tangents);
    move_vertices(primitive.uvs[0]);
    move_vertices(primitive.uvs[1]);
    move_vertices(primitive.colors);
    primitive.influences.clear();
}

}  // namespace dapple
