#include "forest.h"

#include <glm/gtc/matrix_transform.hpp>
#include <random>

#include "base/math.h"

namespace dapple {
namespace {

constexpr int trees_across = 500;
constexpr float spacing = 5;
constexpr float crown_height = 6;
constexpr float crown_radius = 2.5F;
constexpr float turn = 2 * std::numbers::pi_v<float>;

/// A point of the unit ball.
vec3 scatter(std::mt19937& random) {
    vec3 point(1);
    while (length(point) > 1) {
        point = vec3{random(), random(), random()} / 0x1p31F - 1.0F;
    }
    return point;
}

void add_quad(Primitive& primitive, vec3 center, vec3 across, vec3 along) {
    for (const uint corner : {0U, 1U, 3U, 0U, 3U, 2U}) {
        primitive.indices.push_back(static_cast<uint>(primitive.positions.size()) + corner);
    }
    for (const vec2 uv : {vec2(0, 0), vec2(1, 0), vec2(0, 1), vec2(1, 1)}) {
        primitive.positions.push_back(to_array(center + across * ((2 * uv.x) - 1) + along * ((2 * uv.y) - 1)));
        primitive.uvs[0].push_back({uv.x, uv.y});
    }
}

/// Discs in a grid, which cover half of the image.
Image leaf_mask() {
    constexpr uint side = 256;
    constexpr float cell = 64;
    Image image{.size = {side, side}};
    for (uint texel = 0; texel < side * side; ++texel) {
        const vec2 offset = fract((vec2(uvec2(texel % side, texel / side)) + 0.5F) / cell) - 0.5F;
        const std::uint8_t alpha = dot(offset, offset) < 1 / turn ? 255 : 0;
        image.levels.resize(1);
        image.levels[0].append_range(std::array<std::uint8_t, 4>{60, 120, 40, alpha});
    }
    return image;
}

Mesh tree(Foliage foliage, std::mt19937& random) {
    constexpr int trunk_sides = 8;
    constexpr float trunk_radius = 0.2F;
    Primitive trunk{.material = 0};
    for (int side = 0; side < trunk_sides; ++side) {
        const float angle = turn * static_cast<float>(side) / trunk_sides;
        const vec3 outward = vec3(std::cos(angle), 0, std::sin(angle)) * trunk_radius;
        const vec3 up(0, crown_height / 2, 0);
        add_quad(trunk, outward + up, vec3(outward.z, 0, -outward.x) * std::tan(turn / (2 * trunk_sides)), up);
    }
    Primitive crown{.material = 1};
    const auto [count, half_size] = foliage == Foliage::leaves ? std::pair(10000, 0.04F) : std::pair(600, 0.25F);
    for (int leaf = 0; leaf < count; ++leaf) {
        const vec3 across = normalize(scatter(random));
        const vec3 along = normalize(cross(across, scatter(random)));
        add_quad(crown, vec3(0, crown_height, 0) + scatter(random) * crown_radius, across * half_size,
                 along * half_size);
    }
    return {.primitives = {trunk, crown}};
}

}  // namespace

Scene forest(Foliage foliage) {
    std::mt19937 random(1);
    Scene scene{.nodes = {{.mesh = 0}, {.mesh = 1}}, .meshes = {tree(foliage, random), {.primitives = {{}}}}};
    constexpr float half_width = trees_across * spacing / 2;
    add_quad(scene.meshes[1].primitives[0], vec3(0), vec3(0, 0, half_width), vec3(half_width, 0, 0));
    scene.materials.assign(2, {.metallic = 0, .double_sided = true});
    if (foliage == Foliage::cards) {
        scene.images.push_back(leaf_mask());
        scene.materials[1].alpha_mode = AlphaMode::mask;
        scene.materials[1].texture(TextureSlot::base_color).image = 0;
    }
    for (int index = 0; index < trees_across * trees_across; ++index) {
        const vec3 jitter = scatter(random);
        const vec3 cell = vec3(ivec3(index % trees_across, 0, index / trees_across)) + vec3(0.5F, 0, 0.5F);
        const mat4 placed = glm::translate(mat4(1), (cell * spacing + 1.5F * jitter - half_width) * vec3(1, 0, 1));
        const mat4 turned = glm::rotate(placed, turn * scatter(random).x, vec3(0, 1, 0));
        scene.nodes[0].instances.push_back(to_array(dmat4(glm::scale(turned, vec3(1 + (0.25F * jitter.y))))));
    }
    return scene;
}

}  // namespace dapple
