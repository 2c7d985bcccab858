#include "scene/shapes.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "base/log.h"

namespace dapple::shapes {
namespace {

constexpr float pi = std::numbers::pi_v<float>;
constexpr float crease_cosine = 0.819F;  // 35 degrees

struct Vertex {
    vec3 position;
    vec3 normal;
    vec2 uv;
};

void add_vertex(Primitive& shape, const Vertex& vertex) {
    shape.positions.push_back(to_array(vertex.position));
    shape.normals.push_back(to_array(vertex.normal));
    shape.uvs[0].push_back({vertex.uv.x, vertex.uv.y});
}

/// Leaves out a triangle that has collapsed, as half of those at a pole have.
void add_triangle(Primitive& shape, std::size_t a, std::size_t b, std::size_t c) {
    const std::vector<Float3>& at = shape.positions;
    if (at[a] != at[b] && at[b] != at[c] && at[c] != at[a]) {
        shape.indices.insert(shape.indices.end(), {static_cast<uint>(a), static_cast<uint>(b), static_cast<uint>(c)});
    }
}

/// A sheet of vertices. From the front, columns run to the right and rows run upward.
template <typename VertexAt>
void add_grid(Primitive& shape, int columns, int rows, const VertexAt& vertex_at) {
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            const std::size_t here = shape.positions.size();
            add_vertex(shape, vertex_at(column, row));
            if (row > 0 && column > 0) {
                add_triangle(shape, here - columns - 1, here - columns, here);
                add_triangle(shape, here - columns - 1, here, here - 1);
            }
        }
    }
}

/// The last step gives exactly the first, so that a seam has no crack.
vec2 on_circle(int step, int segments) {
    const float angle = 2 * pi * static_cast<float>(step % segments) / static_cast<float>(segments);
    return {std::cos(angle), std::sin(angle)};
}

template <typename Point>
void remove_repeats(std::vector<Point>& points) {
    const auto too_near = [](Point first, Point second) { return !std::isnormal(dot(first - second, first - second)); };
    points.erase(std::ranges::unique(points, too_near).begin(), points.end());
}

/// Runs it counter-clockwise. An open profile counts as closed along the Y axis.
void orient(Outline& outline) {
    remove_repeats(outline);
    double twice_area = 0;
    for (std::size_t point = 1; point < outline.size(); ++point) {
        twice_area += double{outline[point].x + outline[point - 1].x} * (outline[point].y - outline[point - 1].y);
    }
    if (twice_area < 0) {
        std::ranges::reverse(outline);
    }
}

/// One straight piece of an outline, with a value for each of its ends.
struct Edge {
    std::array<vec2, 2> point;
    std::array<vec2, 2> normal;
    std::array<float, 2> distance_to_end{};
};

std::vector<Edge> edges_of(const Outline& outline) {
    std::vector<Edge> edges;
    for (std::size_t point = 1; point < outline.size(); ++point) {
        const vec2 along = normalize(outline[point] - outline[point - 1]);
        const vec2 outward(along.y, -along.x);
        edges.push_back({.point = {outline[point - 1], outline[point]}, .normal = {outward, outward}});
    }
    float remaining = 0;
    for (std::size_t index = edges.size(); index-- > 0;) {
        Edge& edge = edges[index];
        edge.distance_to_end[1] = remaining;
        edge.distance_to_end[0] = remaining += distance(edge.point[0], edge.point[1]);
        Edge& next = edges[(index + 1) % edges.size()];
        if (edge.point[1] == next.point[0] && dot(edge.normal[1], next.normal[0]) > crease_cosine) {
            // The shorter edge bends more, so that a long straight one beside a curve still looks straight.
            edge.normal[1] = next.normal[0] = normalize(edge.normal[1] * distance(edge.point[0], edge.point[1]) +
                                                        next.normal[0] * distance(next.point[0], next.point[1]));
        }
    }
    return edges;
}

/// A profile that meets the axis at a gentle slope is smooth across it.
vec2 lathe_normal(vec2 point, vec2 normal) {
    const bool smooth_pole = point.x == 0 && dot(normal, vec2(-normal.x, normal.y)) > crease_cosine;
    return smooth_pole ? vec2(0, glm::sign(normal.y)) : normal;
}

double turn(dvec2 a, dvec2 b, dvec2 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

void refuse_crossing(const std::vector<Edge>& edges) {
    const auto straddles = [](const Edge& line, const Edge& other) {
        return turn(line.point[0], line.point[1], other.point[0]) * turn(line.point[0], line.point[1], other.point[1]) <
               0;
    };
    for (std::size_t first = 0; first < edges.size(); ++first) {
        for (std::size_t second = 0; second < first; ++second) {
            if (straddles(edges[first], edges[second]) && straddles(edges[second], edges[first])) {
                fail("its outline crosses itself");
            }
        }
    }
}

/// Ear clipping, of a counter-clockwise polygon whose last point repeats its first.
std::vector<std::array<std::size_t, 3>> triangulate(const Outline& outline) {
    std::vector<std::size_t> left(outline.size() - 1);
    std::ranges::iota(left, 0U);
    std::vector<std::array<std::size_t, 3>> triangles;
    for (std::size_t start = 0, failures = 0; left.size() >= 3 && failures < left.size();) {
        const std::size_t tip = (start + 1) % left.size();
        const std::array corners{left[start], left[tip], left[(tip + 1) % left.size()]};
        const vec2 a = outline[corners[0]];
        const vec2 b = outline[corners[1]];
        const vec2 c = outline[corners[2]];
        const auto intrudes = [&](std::size_t index) {
            const vec2 point = outline[index];
            return point != a && point != b && point != c && turn(a, b, point) >= 0 && turn(b, c, point) >= 0 &&
                   turn(c, a, point) >= 0;
        };
        if (turn(a, b, c) > 0 && std::ranges::none_of(left, intrudes)) {
            triangles.push_back(corners);
            left.erase(left.begin() + static_cast<std::ptrdiff_t>(tip));
            failures = 0;
        } else {
            ++failures;
        }
        start = (start + 1) % left.size();
    }
    if (triangles.empty()) {
        fail("its outline encloses no area");
    }
    return triangles;
}

/// One face of a box, whose normal is the cross product of `right` and `up`.
void add_box_face(Primitive& shape, vec3 size, float bevel, vec3 right, vec3 up) {
    const vec3 facing = cross(right, up);
    const vec3 core = size / 2.0F - bevel;
    const int lines = bevel > 0 ? 4 : 2;
    add_grid(shape, lines, lines, [&](int column, int row) {
        const auto side = [&](int line) { return line < lines / 2 ? -1.0F : 1.0F; };
        const auto rim = [&](int line) { return bevel > 0 && (line == 0 || line == 3) ? side(line) : 0.0F; };
        const vec3 normal = normalize(facing + right * rim(column) + up * rim(row));
        const vec3 position = (facing + right * side(column) + up * side(row)) * core + normal * bevel;
        const vec3 from_top_left = position - (up - right) * size / 2.0F;
        return Vertex{position, normal, {dot(from_top_left, right), -dot(from_top_left, up)}};
    });
}

vec3 any_perpendicular(vec3 direction) {
    return normalize(cross(direction, std::abs(direction.y) < 0.9F ? vec3(0, 1, 0) : vec3(1, 0, 0)));
}

/// Not the standard distributions, whose results differ between libraries.
class Random {
public:
    explicit Random(uint seed) : engine(seed) {}

    float share() { return static_cast<float>(engine() >> 8U) * 0x1p-24F; }

    vec3 direction() {
        const float height = 2 * share() - 1;
        const float angle = 2 * pi * share();
        const float radius = std::sqrt(1 - height * height);
        return {radius * std::cos(angle), height, radius * std::sin(angle)};
    }

    vec3 in_ball() {
        const float radius = std::cbrt(share());
        return radius * direction();
    }

private:
    std::mt19937 engine;
};

}  // namespace

Primitive plane(vec2 size) {
    Primitive shape;
    add_grid(shape, 2, 2, [&](int column, int row) {
        const vec2 uv = vec2(column, 1 - row) * size;
        return Vertex{{uv.x - size.x / 2, 0, uv.y - size.y / 2}, {0, 1, 0}, uv};
    });
    return shape;
}

Primitive box(vec3 size, float bevel) {
    Primitive shape;
    for (const float sign : {1.0F, -1.0F}) {
        add_box_face(shape, size, bevel, {sign, 0, 0}, {0, 1, 0});
        add_box_face(shape, size, bevel, {0, 0, sign}, {0, 1, 0});
        add_box_face(shape, size, bevel, {1, 0, 0}, {0, 0, sign});
    }
    return shape;
}

Primitive lathe(Outline profile, int segments) {
    orient(profile);
    const float girth = 2 * pi * std::ranges::max(profile, {}, [](vec2 point) { return point.x; }).x;
    Primitive shape;
    for (const Edge& edge : edges_of(profile)) {
        const bool level = edge.point[0].y == edge.point[1].y;
        add_grid(shape, segments + 1, 2, [&](int step, int end) {
            // The seam is at the back, on -Z.
            const vec2 circle = on_circle(step, segments);
            const auto spun = [&](vec2 flat) { return vec3(-circle.y * flat.x, flat.y, -circle.x * flat.x); };
            const vec3 position = spun(edge.point[end]);
            const vec2 wrapped(girth * static_cast<float>(step) / static_cast<float>(segments),
                               edge.distance_to_end[end]);
            return Vertex{position, spun(lathe_normal(edge.point[end], edge.normal[end])),
                          level ? vec2(position.x, position.z * glm::sign(edge.normal[end].y)) : wrapped};
        });
    }
    if (shape.indices.empty()) {
        fail("its profile sweeps no surface");
    }
    return shape;
}

Outline sphere_profile(float radius, int segments) {
    const int steps = divide_up(segments, 2);
    Outline profile;
    for (int step = 0; step < steps; ++step) {
        const vec2 circle = on_circle(step, 2 * steps);
        profile.emplace_back(radius * circle.y, -radius * circle.x);
    }
    profile.emplace_back(0, radius);
    return profile;
}

Outline cylinder_profile(float bottom_radius, float top_radius, float height) {
    return {{0, -height / 2}, {bottom_radius, -height / 2}, {top_radius, height / 2}, {0, height / 2}};
}

Outline torus_profile(float radius, float tube_radius, int segments) {
    const int steps = std::max(segments / 2, 3);
    Outline profile;
    for (int step = 0; step <= steps; ++step) {
        profile.push_back(vec2(radius, 0) - tube_radius * on_circle(step, steps));
    }
    return profile;
}

Primitive extrusion(Outline outline, float depth) {
    outline.push_back(outline.front());
    orient(outline);
    const std::vector<Edge> edges = edges_of(outline);
    refuse_crossing(edges);
    const auto triangles = triangulate(outline);

    BoundsOf<vec2> bounds;
    for (const vec2 point : outline) {
        bounds.grow(point);
    }
    Primitive shape;
    for (const float side : {1.0F, -1.0F}) {
        const std::size_t first = shape.positions.size();
        for (const vec2 point : outline) {
            const vec2 uv(side > 0 ? point.x - bounds.lower.x : bounds.upper.x - point.x, bounds.upper.y - point.y);
            add_vertex(shape, {vec3(point, side * depth / 2), {0, 0, side}, uv});
        }
        for (const auto& [a, b, c] : triangles) {
            add_triangle(shape, first + a, first + (side > 0 ? b : c), first + (side > 0 ? c : b));
        }
    }
    for (const Edge& edge : edges) {
        add_grid(shape, 2, 2, [&](int back, int end) {
            const float behind = depth * static_cast<float>(back);
            return Vertex{vec3(edge.point[end], depth / 2 - behind),
                          vec3(edge.normal[end], 0),
                          {behind, edge.distance_to_end[end]}};
        });
    }
    return shape;
}

Outline arch_outline(vec2 size, vec2 opening, int segments) {
    const vec2 half = size / 2.0F;
    const float radius = opening.x / 2;
    const vec2 spring(0, opening.y - radius - half.y);
    const int steps = divide_up(segments, 2);
    Outline outline{{half.x, -half.y}, half, {-half.x, half.y}, -half, {-radius, -half.y}, spring - vec2(radius, 0)};
    for (int step = steps - 1; step >= 0; --step) {
        outline.push_back(spring + radius * on_circle(step, 2 * steps));
    }
    outline.emplace_back(radius, -half.y);
    return outline;
}

Primitive tube(std::vector<vec3> path, float radius, float end_radius, int segments) {
    remove_repeats(path);
    if (path.size() < 2) {
        fail("its path needs two different points");
    }
    struct Ring {
        vec3 right;
        vec3 forward;
        float distance = 0;
    };
    std::vector<Ring> rings(path.size());
    for (std::size_t point = 0; point < path.size(); ++point) {
        const std::size_t start = point == 0 ? 0 : point - 1;
        const std::size_t end = std::min(point + 1, path.size() - 1);
        const vec3 arriving = normalize(path[start + 1] - path[start]);
        const vec3 between = arriving + normalize(path[end] - path[end - 1]);
        const vec3 forward = length(between) > 0.01F ? normalize(between) : arriving;
        // Each ring's axes are the last ring's, turned as little as possible, so that the tube does not twist.
        const vec3 kept = point == 0 ? vec3(0) : rings[start].right - forward * dot(rings[start].right, forward);
        rings[point] = {length(kept) > 0.01F ? normalize(kept) : any_perpendicular(forward), forward,
                        rings[start].distance + distance(path[start], path[point])};
    }
    const float total = rings.back().distance;
    const auto on_wall = [&](int step, std::size_t point) {
        const Ring& ring = rings[point];
        const vec2 circle = on_circle(step, segments);
        const vec3 normal = circle.x * ring.right + circle.y * cross(ring.forward, ring.right);
        const vec2 uv(2 * pi * radius * static_cast<float>(step) / static_cast<float>(segments), total - ring.distance);
        return Vertex{path[point] + normal * glm::mix(radius, end_radius, ring.distance / total), normal, uv};
    };
    Primitive shape;
    add_grid(shape, segments + 1, static_cast<int>(path.size()), on_wall);
    for (const int last : {0, 1}) {
        const std::size_t point = last * (path.size() - 1);
        add_grid(shape, segments + 1, 2, [&](int step, int row) {
            const vec3 position = row == last ? path[point] : on_wall(step, point).position;
            return Vertex{position, rings[point].forward * static_cast<float>(2 * last - 1),
                          on_circle(step, segments) * distance(position, path[point])};
        });
    }
    return shape;
}

Primitive foliage(vec3 size, int leaves, float leaf_length, uint seed) {
    constexpr float clump_share = 0.28F;  // Of the whole radius
    constexpr float width_share = 0.5F;   // Of a leaf's length
    constexpr float darkest_shade = 0.55F;
    const int leaves_per_clump = static_cast<int>(std::sqrt(leaves));

    Random random(seed);
    Primitive shape;
    vec3 clump{};
    for (int leaf = 0; leaf < leaves; ++leaf) {
        if (leaf % leaves_per_clump == 0) {
            clump = random.in_ball() * (1 - clump_share);
        }
        const vec3 place = clump + random.in_ball() * clump_share;
        // Leaves lean toward the light: upward, and out of the crown. The first term outweighs the second.
        const vec3 normal = normalize(random.direction() + 0.45F * (place + vec3(0, 1, 0)));
        const vec3 side = any_perpendicular(normal);
        const float spin = 2 * pi * random.share();
        const vec3 along = std::cos(spin) * side + std::sin(spin) * cross(normal, side);
        add_grid(shape, 2, 2, [&](int column, int row) {
            const vec2 offset =
                vec2(width_share * static_cast<float>(column - row), column + row - 1) * leaf_length / 2.0F;
            return Vertex{place * size / 2.0F + offset.x * cross(along, normal) + offset.y * along, normal,
                          vec2(leaf_length / 2 + offset.x, leaf_length / 2 - offset.y)};
        });
        const float shade = glm::mix(darkest_shade, 1.0F, random.share());
        shape.colors.resize(shape.positions.size(), {shade, shade, shade, 1});
    }
    return shape;
}

}  // namespace dapple::shapes
