#include <algorithm>

#include "geometry/directions.h"
#include "geometry/geometry.h"

namespace dapple {

void Geometry::reshape(FrameGraph& graph, const Primitive& primitive) {
    const auto part = std::ranges::find(parts, &primitive, &Part::source);
    if (part == parts.end()) {
        return;
    }
    const std::span<vec3> rest = std::span(host_positions).subspan(part->streams.positions, primitive.positions.size());
    part->bounds = {};
    for (std::size_t vertex = 0; vertex < rest.size(); ++vertex) {
        rest[vertex] = to_glm(primitive.positions[vertex]) - vec3(part->center);
        part->bounds.grow(rest[vertex]);
    }
    graph.update<vec3>(positions, rest, part->streams.positions);
    if (!primitive.normals.empty()) {
        std::vector<uint> normals(primitive.normals.size());
        std::ranges::transform(primitive.normals, normals.begin(),
                               [](const Float3& normal) { return pack_direction(to_glm(normal)); });
        graph.update<uint>(directions, normals, part->streams.normals);
    }
    for (std::size_t index = first_moving; index < placements.size(); ++index) {
        if (placements[index].part == part - parts.begin()) {
            reshaped.push_back(static_cast<uint>(index));
        }
    }
}

}  // namespace dapple
