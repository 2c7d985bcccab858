#include "dapple/build.h"

#include <algorithm>

#include "base/math.h"
#include "base/nearest.h"
#include "scene/context.h"
#include "scene/items.h"
#include "scene/tangents.h"
#include "scene/validate.h"

namespace dapple {
namespace {

template <typename Item>
Index append(std::vector<Item>& items, Item item) {
    items.push_back(std::move(item));
    return static_cast<Index>(items.size() - 1);
}

template <typename Vector>
std::vector<Vector> vectors_of(std::string_view name, std::span<const float> numbers) {
    constexpr std::size_t width = std::tuple_size_v<Vector>;
    if (numbers.size() % width != 0) {
        fail("{} need {} floats for each vertex, and there are {} in all", name, width, numbers.size());
    }
    std::vector<Vector> vectors(numbers.size() / width);
    std::ranges::copy(std::as_bytes(numbers), std::as_writable_bytes(std::span(vectors)).begin());
    return vectors;
}

template <typename Item>
Index find_item(std::string_view kind, const std::vector<Item>& items, std::string_view name) {
    if (const auto found = std::ranges::find(items, name, &Item::name); found != items.end()) {
        return static_cast<Index>(found - items.begin());
    }
    std::vector<std::string_view> names;
    for (const Item& item : items) {
        if (!item.name.empty()) {
            names.push_back(item.name);
        }
    }
    if (names.empty()) {
        fail("there is no {} \"{}\": none has a name", kind, name);
    }
    fail(R"(there is no {} "{}"; the nearest is "{}")", kind, name, nearest_name(name, names));
}

}  // namespace

void validate_placement(const Matrix4& matrix) {
    if (!std::ranges::all_of(matrix,
                             [](double value) { return std::abs(value) <= std::numeric_limits<float>::max(); })) {
        fail("a number in its matrix is infinite or NaN");
    }
    if (glm::transpose(to_glm(matrix))[3] != dvec4(0, 0, 0, 1)) {
        fail("the last row of its matrix must be 0, 0, 0, 1; a matrix is given column by column");
    }
}

void validate_image(Image& image) {
    Scene alone;
    alone.images.push_back(std::move(image));
    validate(alone);
    image = std::move(alone.images.front());
}

Node node_for(const Scene& scene, Index mesh, const Matrix4& world_from_mesh, const std::string& name) {
    Node node{.name = name, .matrix = world_from_mesh, .mesh = mesh};
    for (const Primitive& primitive : item_at("mesh", scene.meshes, mesh).primitives) {
        node.morph_weights.resize(std::max(node.morph_weights.size(), primitive.targets.size()));
    }
    concerning("the new instance", [&] { validate_placement(world_from_mesh); });
    return node;
}

Index add_image(Scene& scene, Image image) {
    validate_image(image);
    return append(scene.images, std::move(image));
}

Index add_material(Scene& scene, const Material& material) {
    concerning("the new material", [&] { validate(material, scene); });
    return append(scene.materials, material);
}

Index add_mesh(Scene& scene, Mesh mesh) {
    Scene alone;
    alone.materials.resize(scene.materials.size());
    alone.meshes.push_back(std::move(mesh));
    validate(alone);
    alone.materials = scene.materials;
    add_missing_tangents(alone);
    return append(scene.meshes, std::move(alone.meshes.front()));
}

Index add_instance(Scene& scene, Index mesh, const Matrix4& world_from_mesh, const std::string& name) {
    return append(scene.nodes, node_for(scene, mesh, world_from_mesh, name));
}

Index add_light(Scene& scene, const Light& light, const Matrix4& world_from_light) {
    concerning("the new light", [&] {
        validate(light, scene);
        validate_placement(world_from_light);
    });
    return append(scene.nodes, {.name = light.name, .matrix = world_from_light, .light = append(scene.lights, light)});
}

Mesh mesh_from_arrays(std::span<const float> positions, std::span<const std::uint32_t> indices, Index material,
                      std::span<const float> normals, std::span<const float> uvs) {
    Mesh mesh;
    mesh.primitives.push_back({.positions = vectors_of<Float3>("positions", positions),
                               .indices = {indices.begin(), indices.end()},
                               .normals = vectors_of<Float3>("normals", normals),
                               .uvs = {vectors_of<Float2>("texture coordinates", uvs)},
                               .material = material});
    return mesh;
}

Matrix4 translation_matrix(const Double3& offset) {
    dmat4 matrix(1);
    matrix[3] = dvec4(to_glm(offset), 1);
    return to_array(matrix);
}

Index find_node(const Scene& scene, std::string_view name) {
    return find_item("node", scene.nodes, name);
}

Index find_material(const Scene& scene, std::string_view name) {
    return find_item("material", scene.materials, name);
}

Index find_light(const Scene& scene, std::string_view name) {
    return find_item("light", scene.lights, name);
}

}  // namespace dapple
