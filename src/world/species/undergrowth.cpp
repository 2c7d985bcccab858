#include <algorithm>

#include "world/species/growth.h"

namespace dapple::land {
namespace {

/// A stalk that starts `pitch` radians above the horizon, and bends down by `droop` along its length.
struct Arc {
    vec3 base;
    vec3 side;
    float length = 0;
    float pitch = 0;
    float droop = 0;

    [[nodiscard]] vec3 direction(float t) const {
        const float angle = pitch - (droop * t);
        return side * std::cos(angle) + upward * std::sin(angle);
    }
    [[nodiscard]] vec3 face(float t) const { return cross(cross(side, upward), direction(t)); }
    [[nodiscard]] vec3 point(float t) const {
        const float half = std::max(droop * t / 2, 1e-4F);
        return base + direction(t / 2) * (length * t * std::sin(half) / half);
    }
};

void add_stalk(MeshMaker& maker, const Arc& arc, float width, vec3 color, int segments) {
    maker.add_blade({.base = arc.base,
                     .direction = arc.direction(0),
                     .face = arc.face(0),
                     .length = arc.length,
                     .width = width,
                     .base_color = color,
                     .tip_color = color,
                     .segments = segments,
                     .curl = arc.droop,
                     .fold = 0,
                     .widest = 0});
}

struct FrondStyle {
    int pairs = 0;
    float hang = 0;  ///< Of its leaflets
    int lobes = 0;   ///< On each side of a leaflet; 0 for a plain one
};

/// A leaflet that is itself divided, as a fern's are.
void add_lobed(MeshMaker& maker, const Blade& leaflet, int lobes) {
    const vec3 face = across(leaflet.direction, leaflet.face);
    const vec3 right = cross(leaflet.direction, face);
    const float step = 1 / static_cast<float>(lobes);
    for (int lobe = 0; lobe < 2 * lobes; ++lobe) {
        const float t = static_cast<float>(lobe) * step / 2;
        Blade part = leaflet;
        part.base += (leaflet.direction - face * (leaflet.curl * t / 2)) * (0.92F * t * leaflet.length);
        part.direction =
            normalize(right * (lobe % 2 == 0 ? 1.0F : -1.0F) + leaflet.direction * (0.35F + (1.5F * t * t * t)));
        part.length = leaflet.width * (0.72F - (0.4F * t * t));
        part.width = 1.1F * step * leaflet.length;
        part.base_color = part.tip_color = glm::mix(leaflet.base_color, leaflet.tip_color, t);
        part.segments = 1;
        part.widest = 0.25F;
        maker.add_blade(part);
    }
}

void add_frond(Growth& growth, const Arc& arc, const FrondStyle& style, vec3 color) {
    Dice& dice = growth.dice;
    add_stalk(growth.leaves, arc, 0.009F * arc.length, color * vec3(1.2F, 1, 0.7F), 8);
    const float roll = dice.around(0.35F);
    const float gap = 0.85F * arc.length / static_cast<float>(style.pairs);
    for (int index = 0; index < 2 * style.pairs; ++index) {
        const float share = static_cast<float>(index) / static_cast<float>(2 * style.pairs);
        const float t = 0.15F + (0.85F * share);
        const vec3 face = normalize(arc.face(t) + roll * cross(arc.side, upward));
        const vec3 out = cross(arc.direction(t), face) * (index % 2 == 0 ? 1.0F : -1.0F);
        const float outline = std::sin(pi * (0.22F + (0.75F * share)));
        const vec3 shade = color * dice.between(0.9F, 1.1F);
        const Blade leaflet{.base = arc.point(t),
                            .direction = normalize(out + arc.direction(t) * (0.2F + (0.8F * share * share)) +
                                                   face * (0.15F + dice.around(0.1F))),
                            .face = face,
                            .length = growth.recipe.leaf_size * outline,
                            .width = gap * (0.55F + (0.45F * outline)),
                            .base_color = shade,
                            .tip_color = shade * vec3(1.25F, 1.15F, 1),
                            .segments = 3,
                            .curl = style.hang * dice.between(0.7F, 1.3F),
                            .fold = 0,
                            .widest = 0.3F};
        if (const int lobes = static_cast<int>(static_cast<float>(style.lobes) * outline); lobes > 1) {
            add_lobed(growth.leaves, leaflet, lobes);
        } else {
            growth.leaves.add_blade(leaflet);
        }
    }
}

/// Young fronds stand in the middle, and old ones lie flat or hang, and turn brown.
void add_rosette(Growth& growth, vec3 center, int fronds, float length, vec2 pitches, const FrondStyle& style) {
    Dice& dice = growth.dice;
    for (int frond = 0; frond < fronds; ++frond) {
        const float age = (static_cast<float>(frond) + dice.share()) / static_cast<float>(fronds);
        const Arc arc{center, level_direction((golden_angle * static_cast<float>(frond)) + dice.around(0.3F)),
                      length * dice.between(0.75F, 1.1F), glm::mix(pitches.x, pitches.y, age),
                      dice.between(1.1F, 1.6F)};
        const vec3 color = growth.leaf_color((1 - age) * (1 - age));
        add_frond(growth, arc, style, age > 0.94F ? vec3(0.2F, 0.12F, 0.04F) : color);
    }
}

vec3 within_disc(Dice& dice, float radius) {
    const float out = radius * std::sqrt(dice.share());
    return level_direction(dice.angle()) * out;
}

void add_tufts(Growth& growth, int tufts, float height, float width, float dryness) {
    Dice& dice = growth.dice;
    for (int tuft = 0; tuft < tufts; ++tuft) {
        const vec3 center = within_disc(dice, growth.recipe.width / 2);
        const float tallest = height * dice.between(0.5F, 1.3F);
        for (int blade = 0; blade < 10; ++blade) {
            const vec3 side = level_direction(dice.angle());
            const vec3 color = growth.leaf_color(dryness * std::pow(dice.share(), 4.0F));
            growth.leaves.add_blade(
                {.base = center + side * (0.12F * height * dice.share()) - upward * (0.08F * height),
                 .direction = normalize(upward + side * dice.between(0.05F, 0.5F)),
                 .face = 0.6F * dice.direction() - side,
                 .length = tallest * dice.between(0.55F, 1.1F),
                 .width = width * dice.between(0.7F, 1.2F),
                 .base_color = color * 0.7F,
                 .tip_color = color * vec3(1.35F, 1.2F, 1),
                 .segments = 3,
                 .curl = dice.between(0.3F, 1.7F),
                 .fold = 0,
                 .widest = 0});
        }
    }
}

}  // namespace

void grow_palm(Growth& growth) {
    const SpeciesRecipe& recipe = growth.recipe;
    const std::vector<TubeRing> trunk =
        add_trunk(growth, std::max(recipe.height - (0.25F * recipe.width), 0.2F * recipe.height),
                  0.7F * recipe.trunk_radius, 0.09F, 0);
    add_rosette(growth, trunk.back().center, growth.many(26), 0.62F * recipe.width, {1.45F, -0.2F},
                {.pairs = 50, .hang = 1});
}

void grow_fern(Growth& growth) {
    const SpeciesRecipe& recipe = growth.recipe;
    const float pitch = std::atan2(recipe.height, 0.25F * recipe.width);
    add_rosette(growth, vec3(0), growth.many(13), std::hypot(recipe.height, 0.55F * recipe.width),
                {pitch + 0.3F, pitch - 0.3F}, {.pairs = 18, .hang = 0.5F, .lobes = 6});
}

void grow_herb(Growth& growth) {
    const SpeciesRecipe& recipe = growth.recipe;
    Dice& dice = growth.dice;
    const int count = growth.many(12);
    for (int leaf = 0; leaf < count; ++leaf) {
        const float age = (static_cast<float>(leaf) + dice.share()) / static_cast<float>(count);
        const vec3 side = level_direction((golden_angle * static_cast<float>(leaf)) + dice.around(0.4F));
        const float lean = std::atan2(0.3F * recipe.width, recipe.height) * (0.2F + age);
        const Arc stalk{side * (0.02F * recipe.width), side, recipe.height * (1.05F - (0.55F * age)), (pi / 2) - lean,
                        0.5F};
        const vec3 color = growth.leaf_color((1 - age) * dice.share());
        add_stalk(growth.leaves, stalk, 0.045F * recipe.leaf_size, color * 1.3F, 5);
        const float length = recipe.leaf_size * dice.between(0.65F, 1.15F);
        growth.leaves.add_blade({.base = stalk.point(0.95F),
                                 .direction = normalize(side + upward * (0.7F - (0.7F * age))),
                                 .face = upward + 0.35F * dice.direction(),
                                 .length = length,
                                 .width = 0.58F * length,
                                 .base_color = color,
                                 .tip_color = color,
                                 .segments = 14,
                                 .curl = dice.between(0.7F, 1.3F),
                                 .fold = 0.22F,
                                 .widest = 0.33F,
                                 .ripple = 0.07F});
    }
}

void grow_grass(Growth& growth) {
    add_tufts(growth, growth.many(26), growth.recipe.height, growth.recipe.leaf_size, 1);
}

void grow_flowers(Growth& growth) {
    const SpeciesRecipe& recipe = growth.recipe;
    Dice& dice = growth.dice;
    add_tufts(growth, growth.many(4), 0.6F * recipe.height, 0.03F * recipe.height, 0);
    for (int flower = 0; flower < growth.many(22); ++flower) {
        const Arc stalk{within_disc(dice, recipe.width / 2), level_direction(dice.angle()),
                        recipe.height * dice.between(0.6F, 1.1F), dice.between(1.3F, 1.55F), dice.between(0.1F, 0.6F)};
        add_stalk(growth.leaves, stalk, 0.012F * recipe.height, growth.leaf_color(0), 3);
        const vec3 face = normalize(stalk.direction(1) + 0.5F * dice.direction());
        const vec3 color = to_glm(recipe.second_color) * dice.between(0.75F, 1.1F);
        constexpr int petals = 6;
        for (int petal = 0; petal < petals; ++petal) {
            const vec3 out = across(face, level_direction(full_turn * static_cast<float>(petal) / petals));
            growth.solid.add_blade({.base = stalk.point(1),
                                    .direction = normalize(out + 0.5F * face),
                                    .face = face,
                                    .length = recipe.leaf_size,
                                    .width = 0.75F * recipe.leaf_size,
                                    .base_color = vec3(0.8F, 0.55F, 0.05F),
                                    .tip_color = color,
                                    .curl = 0.6F,
                                    .widest = 0.7F});
        }
    }
}

}  // namespace dapple::land
