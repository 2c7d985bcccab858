#include <algorithm>

#include "world/species/growth.h"

namespace dapple::land {
namespace {

/// Calls point(angle, t) around and along a closed surface, which returns a position and how light it is there.
template <typename Point>
void add_surface(Growth& growth, int columns, int rows, const Point& point) {
    std::vector<vec3> points;
    std::vector<vec3> colors;
    for (int index = 0; index < columns * (rows + 1); ++index) {
        const int row = index / columns;
        const vec4 made = point(full_turn * static_cast<float>(index % columns) / static_cast<float>(columns),
                                static_cast<float>(row) / static_cast<float>(rows));
        points.emplace_back(made);
        colors.emplace_back(std::clamp(made.w, 0.35F, 1.0F));
    }
    growth.solid.add_rings(points, colors, columns);
}

/// Beds of harder and softer stone, cut by upright joints. From about -1 to 1, for a place in units of the rock's size.
float weathering(vec3 place, uint seed) {
    const float bed = place.y + (0.12F * place.x) + (0.15F * noise(place * 0.7F, seed));
    const float beds = smooth(-0.25F, 0.25F, fractal(vec2(2.6F * bed, 0.5F), seed + 1, 3, 0.6F)) - 0.5F;
    const float joints = std::abs(noise(place * vec3(1.5F, 0.25F, 1.5F), seed + 4)) +
                         (0.45F * std::abs(noise(place * vec3(4, 0.8F, 4), seed + 5))) - 0.45F;
    return (0.4F * beds) + (0.85F * joints) + (0.22F * fractal(place * 3.0F, seed + 6, 3));
}

/// From vertices for which the function, given a position and a normal, says so.
template <typename Hangs>
void hang_vines(Growth& growth, int count, float longest, const Hangs& hangs) {
    const Primitive& stone = growth.solid.primitive;
    for (int tries = 0; count > 0 && tries < 20000; ++tries) {
        const std::size_t vertex = growth.dice.bits() % stone.positions.size();
        if (hangs(to_glm(stone.positions[vertex]), to_glm(stone.normals[vertex]))) {
            add_vine(growth, to_glm(stone.positions[vertex]), longest * (0.15F + std::pow(growth.dice.share(), 2.5F)),
                     growth.recipe.leaf_size);
            --count;
        }
    }
}

}  // namespace

void shape_rock(Growth& growth) {
    Dice& dice = growth.dice;
    // A boulder is what its fractures have left, with the edges worn.
    std::vector<vec4> fractures(22);
    for (vec4& plane : fractures) {
        plane = vec4{dice.direction(), dice.between(0.6F, 1)};
    }
    const uint seed = dice.bits();
    const vec3 size =
        vec3(growth.recipe.width, 1.35F * growth.recipe.height, growth.recipe.width * dice.between(0.65F, 1)) * 0.6F;
    add_surface(growth, 64, 40, [&](float angle, float t) {
        const vec3 direction = level_direction(angle) * std::sin(pi * t) + upward * std::cos(pi * t);
        constexpr float sharpness = 26;
        float sum = 0.3F;
        for (const vec4& plane : fractures) {
            sum += std::pow(std::max(dot(direction, vec3(plane)) / plane.w, 0.1F), sharpness);
        }
        const float rough = weathering(direction * 1.1F, seed);
        const vec3 point = direction * (std::pow(sum, -1 / sharpness) + (0.06F * rough));
        return vec4((point + 0.35F * upward) * size, 0.85F + (0.25F * rough));
    });
}

void shape_arch(Growth& growth) {
    const SpeciesRecipe& recipe = growth.recipe;
    const uint seed = growth.dice.bits();
    const float radius = recipe.trunk_radius;
    const auto spine = [&](float t) {
        const float angle = glm::mix(-0.3F, pi + 0.3F, t);  // Its feet go deep, for uneven ground
        const vec3 stray(noise(vec2(2.5F * t, 0.5F), seed), noise(vec2(3 * t, 4.5F), seed),
                         noise(vec2(2 * t, 8.5F), seed));
        return vec3(std::cos(angle) * recipe.width / 2, std::sin(angle) * (recipe.height - (0.5F * radius)), 0) +
               stray * radius;
    };
    add_surface(growth, 96, 400, [&](float angle, float t) {
        const vec3 along = normalize(spine(t + 0.002F) - spine(t - 0.002F));
        const vec3 deep = across(along, vec3(0, 0, 1));
        const vec3 out = deep * (1.25F * std::cos(angle)) + cross(along, deep) * std::sin(angle);
        const float foot = std::abs((2 * t) - 1);
        const float girth = radius * (0.55F + (1.25F * foot * foot * foot) + (0.14F * noise(vec2(7 * t, 2.5F), seed)));
        const float rough = weathering((spine(t) + out * girth) / radius, seed);
        return vec4(spine(t) + out * ((girth + (0.3F * radius * rough)) * smooth(1, 0.99F, foot)),
                    0.85F + (0.3F * rough));
    });
    hang_vines(growth, growth.many(130), 0.3F * recipe.height, [&](vec3 point, vec3 normal) {
        return point.y > 0.5F * recipe.height && normal.y < 0 && noise(point / (1.5F * radius), seed) > 0;
    });
}

void shape_island(Growth& growth) {
    const SpeciesRecipe& recipe = growth.recipe;
    const uint seed = growth.dice.bits();
    const float radius = recipe.width / 2;
    constexpr float top_share = 0.2F;
    add_surface(growth, 192, 220, [&](float angle, float t) {
        const vec3 side = level_direction(angle);
        const float outline = radius * (0.95F + (0.26F * fractal(side * 1.1F, seed, 3, 0.45F)));
        const float out = std::min(t / top_share, 1.0F);
        const float down = std::max((t - top_share) / (1 - top_share), 0.0F);
        const float taper = std::pow(1 - down, 0.6F) * (1 - (0.5F * smooth(0.2F, 0.8F, down)));
        vec3 point = side * (outline * out * taper);
        const vec2 plan = vec2(point.x, point.z) / radius;
        const float hills = radius * (1 - (out * out * out)) * (0.2F + (0.13F * fractal(plan * 1.6F, seed + 9, 3)));
        const float spires = 0.85F + (0.55F * (0.3F - std::abs(noise(plan * 2.6F, seed + 12))));
        point.y = hills - (recipe.height * down * glm::mix(0.85F, spires, smooth(0.15F, 0.55F, down)));
        const float rough = weathering(point / (0.38F * radius), seed);
        const float bare = smooth(0.75F, 1, out);
        return vec4(point + side * (0.15F * radius * rough * bare * std::sqrt(taper)), 0.88F + (0.3F * rough * bare));
    });
    hang_vines(growth, growth.many(220), 0.55F * recipe.height, [&](vec3 point, vec3 normal) {
        return point.y > -0.3F * recipe.height && normal.y < 0.1F && noise(point / (0.35F * radius), seed) > -0.1F;
    });
}

}  // namespace dapple::land
