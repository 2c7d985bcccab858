#include "world/species/paintings.h"

#include <algorithm>

#include "base/parallel.h"
#include "world/noise.h"

namespace dapple::land {
namespace {

/// Colours and heights on a square that wraps around. Places are from 0 to 1.
class Easel {
public:
    Easel(int texels, float size) : side(texels), metres(size), samples(static_cast<std::size_t>(side) * side) {}

    /// The function returns a colour, and a height in metres.
    template <typename Paint>
    void fill(const Paint& paint) {
        run_jobs(side, [&](std::size_t y) {
            for (int x = 0; x < side; ++x) {
                samples[(y * side) + x] = paint((vec2(x, y) + 0.5F) / static_cast<float>(side));
            }
        });
    }

    /// Lays something of that half length and width at a random place, where it is higher than what is there. The
    /// function gets places from -1 to 1.
    template <typename Paint>
    void drop(Dice& dice, vec2 reach, const Paint& paint) {
        const vec2 center = vec2{dice.share(), dice.share()} * static_cast<float>(side);
        const float angle = dice.angle();
        const vec2 along(std::cos(angle), std::sin(angle));
        reach *= static_cast<float>(side) / metres;
        const vec2 box = abs(along) * reach.x + abs(vec2(along.y, along.x)) * reach.y;
        for (int y = floor_of(center.y - box.y); y <= floor_of(center.y + box.y); ++y) {
            for (int x = floor_of(center.x - box.x); x <= floor_of(center.x + box.x); ++x) {
                const vec2 offset = vec2(x, y) + 0.5F - center;
                const vec2 place = vec2(dot(offset, along), (offset.y * along.x) - (offset.x * along.y)) / reach;
                if (dot(place, place) < 1) {
                    const vec4 painted = paint(place);
                    at(x, y) = painted.w > at(x, y).w ? painted : at(x, y);
                }
            }
        }
    }

    [[nodiscard]] Image colors() const {
        const dvec3 mean =
            std::ranges::fold_left(samples, dvec3(0), [](dvec3 sum, vec4 one) { return sum + dvec3(one); }) /
            static_cast<double>(samples.size());
        std::vector<float> codes(4096);
        for (std::size_t step = 0; step < codes.size(); ++step) {
            const float value = static_cast<float>(step) / 4095;
            codes[step] = value < 0.0031308F ? 12.92F * value : (1.055F * std::pow(value, 1 / 2.4F)) - 0.055F;
        }
        return image([&](int x, int y) {
            const ivec3 steps = clamp(vec3(samples[index_of(x, y)]) * painted_mean / vec3(mean), 0.0F, 1.0F) * 4095.0F;
            return vec3(codes[steps.x], codes[steps.y], codes[steps.z]);
        });
    }

    [[nodiscard]] Image normals() const {
        return image([&](int x, int y) {
            const auto height = [&](int right, int down) { return samples[index_of(x + right, y + down)].w; };
            const vec2 slope = vec2(height(-1, 0) - height(1, 0), height(0, 1) - height(0, -1)) *
                               (static_cast<float>(side) / (2 * metres));
            return normalize(vec3(clamp(slope, -1.2F, 1.2F), 1)) * 0.5F + 0.5F;
        });
    }

private:
    [[nodiscard]] std::size_t index_of(int x, int y) const {
        return (static_cast<std::size_t>(y & (side - 1)) * side) + (x & (side - 1));
    }
    vec4& at(int x, int y) { return samples[index_of(x, y)]; }

    template <typename Texel>
    [[nodiscard]] Image image(const Texel& texel) const {
        std::vector<std::uint8_t> bytes(4 * samples.size(), 255);
        for (int index = 0; index < side * side; ++index) {
            const vec3 value = texel(index % side, index / side) * 255.0F + 0.5F;
            for (int channel = 0; channel < 3; ++channel) {
                bytes[(4 * index) + channel] = static_cast<std::uint8_t>(value[channel]);
            }
        }
        return {.size = {static_cast<uint>(side), static_cast<uint>(side)}, .levels = {std::move(bytes)}};
    }

    int side;  ///< A power of two
    float metres;
    std::vector<vec4> samples;
};

/// Fractal noise that repeats from 0 to 1, with that many of its largest features along each axis.
float tiled(vec2 place, ivec2 features, uint seed, int octaves = 1, float gain = 0.55F) {
    float sum = 0;
    float strength = 1;
    for (int octave = 0; octave < octaves; ++octave, features *= 2, strength *= gain) {
        sum += strength * noise(place * vec2(features) + 0.31F * static_cast<float>(octave), seed + octave, features);
    }
    return sum;
}

void paint_soil(Easel& easel, vec3 color) {
    easel.fill([&](vec2 place) {
        const float grain = tiled(place, ivec2(24), 1, 3, 0.7F);
        return vec4(color * (1 + (0.3F * grain)), 0.004F * grain);
    });
}

void paint_strokes(Easel& easel, Dice& dice, int count, vec2 reach, vec3 color, vec3 other) {
    for (int stroke = 0; stroke < count; ++stroke) {
        const float height = dice.share();
        const vec3 shade = glm::mix(color, other, std::pow(dice.share(), 3.0F)) * (0.45F + height);
        easel.drop(dice, reach * dice.between(0.5F, 1.2F),
                   [&](vec2 place) { return vec4(shade, (0.02F * height) - (reach.y * place.y * place.y)); });
    }
}

void paint_lumps(Easel& easel, Dice& dice, int count, vec2 radii, float warmth) {
    for (int lump = 0; lump < count; ++lump) {
        const float radius = glm::mix(radii.x, radii.y, std::pow(dice.share(), 4.0F));
        const float hue = dice.around(warmth);
        const vec3 shade = vec3(1 + hue, 1, 1 - hue) * dice.between(0.55F, 1.35F);
        easel.drop(dice, vec2(1, dice.between(0.6F, 1)) * radius, [&](vec2 place) {
            const float dome = std::sqrt(1 - dot(place, place));
            return vec4(shade * (0.45F + (0.55F * dome)), 0.6F * radius * dome);
        });
    }
}

void paint_litter(Easel& easel, Dice& dice) {
    paint_soil(easel, {0.4F, 0.38F, 0.4F});
    for (int leaf = 0; leaf < 5000; ++leaf) {
        const float height = dice.share();
        const float hue = dice.around(1);
        const vec3 shade =
            vec3(1 + (0.2F * hue), 1 + dice.around(0.15F), 1 - (0.3F * hue)) * (0.45F + (1.3F * height * height));
        const vec2 tilt{dice.around(0.012F), dice.around(0.012F)};
        easel.drop(dice, vec2(0.075F, 0.04F) * dice.between(0.5F, 1.2F), [&](vec2 place) {
            const float edge = std::abs(place.y) / (1 - (place.x * place.x) + 1e-4F);
            return vec4(shade * (std::abs(place.y) < 0.1F ? 0.75F : 1 - (0.25F * edge * edge)),
                        edge < 1 ? (0.025F * height) + dot(tilt, place) + (0.008F * edge * edge) : -1);
        });
    }
    paint_strokes(easel, dice, 160, {0.25F, 0.007F}, vec3(0.6F), vec3(1.3F, 1.4F, 1.7F));
}

vec4 rock_at(vec2 place) {
    const vec2 bent = place + 0.025F * vec2(tiled(place, ivec2(5), 1, 2), tiled(place, ivec2(5), 4, 2));
    const float beds = tiled(bent, {2, 14}, 8, 3, 0.7F);
    const float blocks = std::abs(tiled(bent, {7, 3}, 12, 3, 0.4F));
    const float grain = tiled(place, ivec2(24), 16, 4, 0.72F);
    const float stains = tiled(place, {12, 2}, 24, 2);
    const float cracks = smooth(0, 0.05F, blocks + (0.04F * std::max(stains, 0.0F))) *
                         (0.75F + (0.25F * smooth(0, 0.1F, std::abs(beds))));
    const float hue = 0.07F * (beds - stains);
    return {vec3(1 + hue, 1, 1 - (1.5F * hue)) * (1 + (0.16F * beds) + (0.2F * grain) + (0.24F * stains)) *
                (0.55F + (0.45F * cracks)),
            (0.16F * smooth(-0.3F, 0.3F, beds)) + (0.35F * std::min(blocks, 0.5F)) + (0.05F * grain)};
}

vec4 bark_texel(vec2 place) {
    const float plates = smooth(0, 0.45F, std::abs(tiled(place, {11, 2}, 1, 3, 0.45F)));
    const float grain = tiled(place, {32, 16}, 5, 3, 0.7F);
    const float lichen = smooth(0.35F, 0.6F, tiled(place, ivec2(3), 9, 4, 0.6F)) * plates;
    return {glm::mix(vec3(0.45F + (0.65F * plates)), vec3(1.35F, 1.7F, 1.6F), 0.7F * lichen) * (1 + (0.2F * grain)),
            (0.013F * plates) + (0.002F * grain)};
}

vec4 leaf_texel(vec2 place) {
    const float out = std::abs(place.x - 0.5F);
    const float between = std::abs(glm::fract(9 * (place.y - (0.75F * out) - (0.5F * out * out))) - 0.5F);
    const float vein = std::max(smooth(0.025F, 0.005F, out), 0.55F * smooth(0.09F, 0, between));
    return {glm::mix(vec3(1), vec3(2, 1.7F, 1.6F), vein) * (1 + (0.08F * tiled(place, ivec2(6), 1, 3))),
            (0.012F * std::sqrt(between)) + (0.01F * smooth(0, 0.06F, out))};
}

struct Format {
    std::string_view name;
    int texels;
    float metres;
};

constexpr std::array<Format, 8> formats{{{"grass", 512, 3},
                                         {"litter", 512, 2.6F},
                                         {"rock", 1024, 18},
                                         {"gravel", 512, 3},
                                         {"moss", 256, 2},
                                         {"canopy", 256, 220},
                                         {"bark", 256, 1},
                                         {"leaf", 128, 1}}};

Easel paint(Painting painting, const Format& format) {
    Easel easel(format.texels, format.metres);
    Dice dice(static_cast<uint>(painting));
    switch (painting) {
        case Painting::grass:
            paint_soil(easel, {0.65F, 0.36F, 0.7F});
            paint_strokes(easel, dice, 14000, {0.09F, 0.006F}, vec3(1), {2.2F, 1.3F, 1.8F});
            break;
        case Painting::litter:
            paint_litter(easel, dice);
            break;
        case Painting::rock:
            easel.fill(rock_at);
            break;
        case Painting::gravel:
            paint_soil(easel, {0.55F, 0.5F, 0.42F});
            paint_lumps(easel, dice, 5000, {0.015F, 0.11F}, 0.1F);
            break;
        case Painting::moss:
            easel.fill([](vec2 place) {
                const float cushions = tiled(place, ivec2(7), 1, 5, 0.75F);
                return vec4(vec3(1) + vec3(0.42F, 0.3F, 0.2F) * cushions, 0.012F * cushions);
            });
            break;
        case Painting::canopy:
            paint_soil(easel, vec3(0.2F));
            paint_lumps(easel, dice, 1100, {4, 11}, 0.15F);
            break;
        case Painting::bark:
            easel.fill(bark_texel);
            break;
        case Painting::leaf:
            easel.fill(leaf_texel);
            break;
    }
    return easel;
}

}  // namespace

void apply_painting(Scene& scene, Painting painting, Material& material) {
    const Format& format = formats.at(static_cast<std::size_t>(painting));
    const std::string name = "generated " + std::string(format.name);
    const auto index = static_cast<Index>(std::ranges::find(scene.images, name, &Image::name) - scene.images.begin());
    if (index == std::ssize(scene.images)) {
        const Easel easel = paint(painting, format);
        scene.images.emplace_back(easel.colors()).name = name;
        scene.images.emplace_back(easel.normals()).name = name + " normals";
    }
    const std::array<float, 6> transform{1 / format.metres, 0, 0, 0, 1 / format.metres, 0};
    material.texture(TextureSlot::base_color) = {.image = index, .transform = transform};
    material.texture(TextureSlot::normal) = {.image = index + 1, .transform = transform};
}

}  // namespace dapple::land
