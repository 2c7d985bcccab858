#include <cmath>
#include <glm/gtc/color_space.hpp>

#include "base/parallel.h"
#include "io/scene_file/colors.h"
#include "io/scene_file/entries.h"

namespace dapple::scene_file {
namespace {

// Blocks or blotches along each side of the image. It is even, so that a checker and a bond of bricks repeat.
constexpr int cells = 8;

enum class PatternType { bricks, tiles, checker, plaster, ripples };
constexpr std::array<std::string_view, 5> type_names{"bricks", "tiles", "checker", "plaster", "ripples"};

struct Pattern {
    PatternType type = PatternType::bricks;
    vec2 size{};
    float depth = 0;
    float joint = 0;
    vec3 color{1};
    vec3 second_color{0.8F};
    vec3 joint_color{0.5F};
    uint seed = 0;
    int resolution = 512;

    [[nodiscard]] bool has_blocks() const { return type <= PatternType::checker; }
};

Pattern defaults_of(PatternType type) {
    switch (type) {
        case PatternType::bricks:
            return {.type = type, .size = {0.225F, 0.075F}, .depth = 0.004F, .joint = 0.01F};
        case PatternType::tiles:
            return {.type = type, .size = {0.3F, 0.3F}, .depth = 0.002F, .joint = 0.008F};
        case PatternType::checker:
            return {.type = type, .size = {0.5F, 0.5F}};
        case PatternType::plaster:
            return {.type = type, .size = {0.5F, 0.5F}, .depth = 0.006F};
        case PatternType::ripples:
            return {.type = type, .size = {0.25F, 0.25F}, .depth = 0.01F, .second_color = vec3(1)};
    }
    std::unreachable();
}

/// From 0 to 1, repeating every `period` cells, which is a power of two.
float random_at(ivec2 cell, int period, uint seed) {
    const uvec2 wrapped = uvec2(cell) & static_cast<uint>(period - 1);
    uint bits = wrapped.x + (wrapped.y << 12U) + seed * 0x9E3779B9U;
    // The finishing step of MurmurHash3.
    bits = (bits ^ (bits >> 16U)) * 0x85EBCA6BU;
    bits = (bits ^ (bits >> 13U)) * 0xC2B2AE35U;
    return static_cast<float>((bits ^ (bits >> 16U)) >> 8U) * 0x1p-24F;
}

/// Smooth value noise from 0 to 1, with 2 to the `octave` blotches in each cell.
float noise(vec2 point, int octave, uint seed) {
    // Shifting each octave keeps their lattices from lining up into a visible grid.
    const vec2 scaled = point * static_cast<float>(1 << octave) + vec2(0.37F, 0.61F) * static_cast<float>(octave);
    const ivec2 cell = floor(scaled);
    const vec2 blend = smoothstep(0.0F, 1.0F, fract(scaled));
    const auto corner = [&](int x, int y) { return random_at(cell + ivec2(x, y), cells << octave, seed * 8 + octave); };
    return glm::mix(glm::mix(corner(0, 0), corner(1, 0), blend.x), glm::mix(corner(0, 1), corner(1, 1), blend.x),
                    blend.y);
}

struct Surface {
    vec3 color;
    float height;  ///< Metres
};

Surface blotches_at(const Pattern& pattern, vec2 point) {
    const int octaves = pattern.type == PatternType::plaster ? 6 : 2;
    constexpr float color_falloff = 0.8F;
    constexpr float height_falloff = 0.55F;
    vec2 sum(0);
    vec2 total(0);
    vec2 weight(1);
    for (int octave = 0; octave < octaves; ++octave) {
        sum += weight * noise(point, octave, pattern.seed);
        total += weight;
        weight *= vec2(color_falloff, height_falloff);
    }
    // A sum of octaves keeps near a half, so it is stretched to reach both colours.
    const float blend = glm::smoothstep(0.2F, 0.8F, sum.x / total.x);
    return {mix(pattern.color, pattern.second_color, blend), pattern.depth * sum.y / total.y};
}

Surface blocks_at(const Pattern& pattern, vec2 point) {
    if (pattern.type == PatternType::bricks) {
        point.x += std::floor(point.y) / 2;
    }
    const ivec2 block = floor(point);
    float blend = (block.x + block.y) % 2 == 0 ? 0 : 1;
    float grain = 0;
    if (pattern.type != PatternType::checker) {
        grain = (noise(point, 2, pattern.seed) + noise(point, 4, pattern.seed)) / 2;
        blend = glm::mix(random_at(block, cells, ~pattern.seed), grain, 0.3F);
    }
    const vec3 color = mix(pattern.color, pattern.second_color, blend);
    if (pattern.joint == 0) {
        return {color, 0.25F * pattern.depth * grain};
    }
    const vec2 to_edges = (0.5F - abs(fract(point) - 0.5F)) * pattern.size;
    const float joints_from_edge = std::min(to_edges.x, to_edges.y) / pattern.joint;
    return {mix(pattern.joint_color, color, glm::smoothstep(0.3F, 0.7F, joints_from_edge)),
            pattern.depth * (glm::smoothstep(0.25F, 1.25F, joints_from_edge) + 0.25F * grain)};
}

void store(Image& image, std::size_t texel, vec3 value) {
    for (int channel = 0; channel < 3; ++channel) {
        image.levels[0][4 * texel + channel] = static_cast<std::uint8_t>(std::lrint(255 * value[channel]));
    }
}

/// The colour image and the normal map.
std::pair<Image, Image> bake(const Pattern& pattern) {
    const auto side = static_cast<uint>(pattern.resolution);
    Image colors{.size = {side, side}};
    colors.levels.emplace_back(4 * colors.size.area(), 255);
    Image normals = colors;
    std::vector<float> heights(colors.size.area());
    const float cells_per_texel = static_cast<float>(cells) / static_cast<float>(side);

    run_jobs(side, [&](std::size_t row) {
        for (std::size_t column = 0; column < side; ++column) {
            const vec2 point = (vec2(column, row) + 0.5F) * cells_per_texel;
            const Surface surface = pattern.has_blocks() ? blocks_at(pattern, point) : blotches_at(pattern, point);
            store(colors, row * side + column, convertLinearToSRGB(surface.color));
            heights[row * side + column] = surface.height;
        }
    });
    run_jobs(side, [&](std::size_t row) {
        const auto height = [&](std::size_t x, std::size_t y) { return heights[y % side * side + x % side]; };
        for (std::size_t column = 0; column < side; ++column) {
            const vec2 rise(height(column + 1, row) - height(column + side - 1, row),
                            height(column, row + 1) - height(column, row + side - 1));
            const dvec2 slope = rise / (2 * cells_per_texel * pattern.size);
            // A normal map's Y points up the image, and rows run down it.
            store(normals, row * side + column, normalize(dvec3(-slope.x, slope.y, 1)) * 0.5 + 0.5);
        }
    });
    return {std::move(colors), std::move(normals)};
}

}  // namespace

BakedPattern read_pattern(const Value& value, Builder& builder) {
    Table table(value);
    Pattern pattern = defaults_of(static_cast<PatternType>(table.require("type").choice(type_names)));
    pattern.size = table.numbers("size", pattern.size, allowed::length);
    pattern.depth = table.number("depth", pattern.depth, allowed::length_or_zero);
    pattern.color = read_color(table, "color", pattern.color);
    pattern.second_color = read_color(table, "second_color", pattern.second_color);
    if (pattern.has_blocks()) {
        pattern.joint = table.number("joint", pattern.joint, allowed::length_or_zero);
        pattern.joint_color = read_color(table, "joint_color", pattern.joint_color);
    }
    pattern.seed = table.whole_number("seed", 0, allowed::seed);
    pattern.resolution = table.whole_number("resolution", pattern.resolution, {cells, 4096});
    table.finish();
    builder.pattern_texels.spend(pattern.resolution * pattern.resolution, value);

    auto [colors, normals] = bake(pattern);
    colors.name = value.key;
    normals.name = value.key + " normals";
    const vec2 repeats = 1.0F / (pattern.size * static_cast<float>(cells));
    const std::array<float, 6> transform{repeats.x, 0, 0, 0, repeats.y, 0};
    BakedPattern baked{.color = {.image = add(builder.scene.images, std::move(colors)), .transform = transform}};
    if (pattern.depth > 0) {
        baked.normal = {.image = add(builder.scene.images, std::move(normals)), .transform = transform};
    }
    return baked;
}

}  // namespace dapple::scene_file
