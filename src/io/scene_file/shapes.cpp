#include "scene/shapes.h"

#include <algorithm>

#include "io/scene_file/entries.h"
#include "scene/context.h"

namespace dapple::scene_file {
namespace {

constexpr int default_segments = 48;

/// A shape whose keys have been read, and which has not yet taken any memory.
struct Recipe {
    double triangles = 0;  ///< At most
    std::function<Primitive()> make;
};

int read_segments(Table& entry, int otherwise = default_segments) {
    return entry.whole_number("segments", otherwise, {3, 512});
}

float read_radius(Table& entry) {
    return entry.number("radius", 0.5F, allowed::length);
}

template <typename Point>
std::vector<Point> read_points(const Value& value, std::size_t least) {
    std::vector<Point> points;
    for (const Value& point : value.list(least, most_points)) {
        points.emplace_back(point.numbers<Point::length()>(allowed::coordinate));
    }
    return points;
}

template <typename Point>
std::vector<Point> read_curve(Table& entry, std::string_view key) {
    std::vector<Point> points = read_points<Point>(entry.require(key), 2);
    return shapes::rounded(std::move(points), entry.whole_number("rounding", 0, {0, 3}));
}

Recipe turned(const shapes::Outline& profile, int segments) {
    return {2.0 * segments * static_cast<double>(profile.size()), [=] { return shapes::lathe(profile, segments); }};
}

Recipe extruded(const shapes::Outline& outline, float depth) {
    return {4 * static_cast<double>(outline.size()), [=] { return shapes::extrusion(outline, depth); }};
}

Recipe read_plane(Table& entry) {
    const vec2 size = entry.numbers("size", vec2(1), allowed::length);
    return {2, [=] { return shapes::plane(size); }};
}

Recipe read_box(Table& entry) {
    const vec3 size = entry.numbers("size", vec3(1), allowed::length);
    const float bevel = entry.number("bevel", 0, allowed::length_or_zero);
    if (2 * bevel > std::min({size.x, size.y, size.z})) {
        entry.require("bevel").refuse("must be at most half of the box's least side");
    }
    return {bevel > 0 ? 108.0 : 12.0, [=] { return shapes::box(size, bevel); }};
}

Recipe read_sphere(Table& entry) {
    const int segments = read_segments(entry);
    return turned(shapes::sphere_profile(read_radius(entry), segments), segments);
}

Recipe read_frustum(Table& entry, float radius, float top_radius) {
    const float height = entry.number("height", 1, allowed::length);
    return turned(shapes::cylinder_profile(radius, top_radius, height), read_segments(entry));
}

Recipe read_cylinder(Table& entry) {
    const float radius = read_radius(entry);
    return read_frustum(entry, radius, entry.number("top_radius", radius, allowed::length_or_zero));
}

Recipe read_cone(Table& entry) {
    return read_frustum(entry, read_radius(entry), 0);
}

Recipe read_torus(Table& entry) {
    const float radius = read_radius(entry);
    const float tube_radius = entry.number("tube_radius", 0.1F, allowed::length);
    if (tube_radius >= radius) {
        entry.value().refuse("needs a 'tube_radius' less than its 'radius', but they are {} and {}", tube_radius,
                             radius);
    }
    const int segments = read_segments(entry);
    return turned(shapes::torus_profile(radius, tube_radius, segments), segments);
}

Recipe read_arch(Table& entry) {
    const vec3 size = entry.numbers("size", vec3(2, 3, 0.4F), allowed::length);
    const vec2 opening = entry.numbers("opening", 0.75F * vec2(size), allowed::length);
    if (opening.x >= size.x || opening.y >= size.y || opening.y < opening.x / 2) {
        entry.value().refuse(
            "needs an 'opening' smaller than its 'size' and at least half as high as wide, not [{}, {}]", opening.x,
            opening.y);
    }
    return extruded(shapes::arch_outline(size, opening, read_segments(entry)), size.z);
}

Recipe read_lathe(Table& entry) {
    const shapes::Outline profile = read_curve<vec2>(entry, "profile");
    if (std::ranges::any_of(profile, [](vec2 point) { return point.x < 0; })) {
        entry.require("profile").refuse("has a negative radius");
    }
    return turned(profile, read_segments(entry));
}

Recipe read_extrusion(Table& entry) {
    const shapes::Outline outline = read_points<vec2>(entry.require("outline"), 3);
    return extruded(outline, entry.number("depth", 1, allowed::length));
}

Recipe read_tube(Table& entry) {
    const std::vector<vec3> path = read_curve<vec3>(entry, "path");
    const float radius = entry.number("radius", 0.05F, allowed::length);
    const float end_radius = entry.number("end_radius", radius, allowed::length_or_zero);
    const int segments = read_segments(entry, 12);
    return {2.0 * segments * static_cast<double>(path.size()),
            [=] { return shapes::tube(path, radius, end_radius, segments); }};
}

Recipe read_foliage(Table& entry) {
    const vec3 size = entry.numbers("size", vec3(1), allowed::length);
    const int leaves = entry.whole_number("leaves", 1000, {1, 1'000'000});
    const float leaf_length = entry.number("leaf_length", 0.08F, allowed::length);
    const int seed = entry.whole_number("seed", 0, allowed::seed);
    return {2.0 * leaves, [=] { return shapes::foliage(size, leaves, leaf_length, seed); }};
}

constexpr std::array<std::string_view, 11> type_names{"plane", "box",   "sphere",    "cylinder", "cone",   "torus",
                                                      "arch",  "lathe", "extrusion", "tube",     "foliage"};
constexpr std::array readers{read_plane, read_box,   read_sphere,    read_cylinder, read_cone,   read_torus,
                             read_arch,  read_lathe, read_extrusion, read_tube,     read_foliage};
static_assert(readers.size() == type_names.size());

void stand_on_origin(Primitive& shape) {
    float lowest = infinity;
    for (const Float3& position : shape.positions) {
        lowest = std::min(lowest, position[1]);
    }
    for (Float3& position : shape.positions) {
        position[1] -= lowest;
    }
}

Index material_of(Table& entry, Builder& builder) {
    const Value* given = entry.find("material");
    if (given != nullptr && !given->is<Value::Entries>()) {
        return static_cast<Index>(resolve(*given, "material", builder.material_definitions));
    }
    const Value no_keys{.key = "default", .content = Value::Entries{}};
    return add(builder.scene.materials, read_material(given != nullptr ? *given : no_keys, builder));
}

}  // namespace

Node read_shape(Table& entry, Builder& builder) {
    const std::size_t type = entry.require("type").choice(type_names);
    const Recipe recipe = readers[type](entry);
    builder.triangles.spend(recipe.triangles, entry.value());
    Primitive shape = concerning(entry.value().place(), recipe.make);

    shape.material = material_of(entry, builder);
    if (entry.choice("anchor", 0, {"origin", "base"}) == 1) {
        stand_on_origin(shape);
    }
    if (entry.boolean("flat", false)) {
        shape.normals.clear();
    }
    Mesh mesh{.name = fmt::format("{} on line {}", type_names[type], entry.value().line)};
    mesh.primitives.push_back(std::move(shape));
    return {.mesh = add(builder.scene.meshes, std::move(mesh))};
}

}  // namespace dapple::scene_file
