// A crown is drawn first, as lobes of twigs, and the branches then find their way to it. So its outline is under
// control, and the wood still forks and thins as real wood does.
#include <algorithm>

#include "world/species/growth.h"

namespace dapple::land {
namespace {

constexpr float leaves_on_a_twig = 22;
constexpr float most_twigs = 4000;
constexpr float leaf_breadth = 0.58F;

/// A branch's radius goes with this power of the twigs that it carries: a little less than Leonardo's rule has it.
constexpr float pipe_exponent = 0.46F;

struct Twig {
    vec3 tip;
    vec3 outward;
    float youth = 0;
};

struct BranchStyle {
    float twig_radius = 0;
    int leaf_segments = 1;
};

vec3 bark_at(Growth& growth, float height) {
    const vec3 mossy(0.07F, 0.11F, 0.025F);
    return glm::mix(to_glm(growth.recipe.bark_color) * growth.dice.between(0.8F, 1.15F), mossy,
                    0.7F * smooth(4 * growth.recipe.trunk_radius, 0, height));
}

void add_spray(Growth& growth, const Twig& twig, vec3 heading, const BranchStyle& style) {
    Dice& dice = growth.dice;
    const float size = growth.recipe.leaf_size;
    const vec3 face = normalize(upward + 0.7F * twig.outward);
    const vec3 color = growth.leaf_color(twig.youth);
    for (int leaf = 0; leaf < static_cast<int>(leaves_on_a_twig); ++leaf) {
        // They fan out in a flat spray that faces the light.
        const vec3 scatter = dice.direction();
        const vec3 flat = scatter - face * (0.7F * dot(scatter, face));
        const vec3 base = twig.tip + (flat * dice.between(0.4F, 2.2F) - heading * dice.between(0, 1.6F)) * size;
        const vec3 shade = color * dice.between(0.8F, 1.2F);
        const float length = size * dice.between(0.7F, 1.2F);
        growth.leaves.add_blade({.base = base,
                                 .direction = normalize(flat + 0.5F * heading - 0.3F * upward),
                                 .face = face + 0.55F * dice.direction(),
                                 .length = length,
                                 .width = leaf_breadth * length,
                                 .base_color = shade,
                                 .tip_color = shade,
                                 .segments = style.leaf_segments,
                                 .curl = 0.6F,
                                 .fold = 0.15F});
    }
}

/// One piece of wood toward the middle of the twigs, and then a fork for each half of them.
void add_branch(Growth& growth, vec3 start, vec3 heading, float thickest, std::span<Twig> twigs,
                const BranchStyle& style) {
    Dice& dice = growth.dice;
    vec3 middle(0);
    for (const Twig& twig : twigs) {
        middle += twig.tip / static_cast<float>(twigs.size());
    }
    const bool is_last = twigs.size() == 1;
    const float way = distance(start, middle);
    const vec3 end =
        is_last ? middle : glm::mix(start, middle, dice.between(0.32F, 0.5F)) + dice.direction() * (0.07F * way);
    const vec3 arriving = normalize(end - start + (middle - end) * 0.5F + 1e-6F);
    const float radius = style.twig_radius * std::pow(static_cast<float>(twigs.size()), pipe_exponent);
    const int pieces = twigs.size() > 24 ? 5 : (twigs.size() > 4 ? 2 : 1);
    std::vector<TubeRing> rings;
    for (int piece = 0; piece <= pieces; ++piece) {
        const float t = static_cast<float>(piece) / static_cast<float>(pieces);
        const vec3 bow = (heading * (1 - t) - arriving * t) * (t * (1 - t) * distance(start, end));
        rings.push_back({glm::mix(start, end, smooth(0, 1, t)) + bow,
                         glm::mix(std::min(thickest, 1.3F * radius), radius * (is_last ? 0.4F : 1), t),
                         bark_at(growth, end.y)});
    }
    growth.solid.add_tube(rings, twigs.size() > 24 ? 8 : (twigs.size() > 4 ? 5 : 3));
    if (is_last) {
        add_spray(growth, twigs.front(), arriving, style);
        return;
    }
    const Twig& farthest =
        std::ranges::max(twigs, {}, [&](const Twig& twig) { return length(cross(twig.tip - middle, arriving)); });
    const vec3 axis = across(arriving, farthest.tip - middle);
    std::ranges::stable_sort(twigs, {}, [&](const Twig& twig) { return dot(twig.tip, axis); });
    const auto half = static_cast<std::size_t>(static_cast<float>(twigs.size()) * dice.between(0.3F, 0.7F));
    const std::size_t split = std::clamp<std::size_t>(half, 1, twigs.size() - 1);
    add_branch(growth, end - arriving * radius, arriving, radius, twigs.first(split), style);
    add_branch(growth, end - arriving * radius, arriving, radius, twigs.subspan(split), style);
}

/// The twigs of a crown from `bottom` up, lobe by lobe. Most are on a lobe's sunny side.
std::vector<std::vector<Twig>> draw_crown(Growth& growth, float bottom, int lobes, float leaf_area_index) {
    const SpeciesRecipe& recipe = growth.recipe;
    Dice& dice = growth.dice;
    const vec2 reach(recipe.width / 2, recipe.height - bottom);
    const float area = leaf_area_index * pi * reach.x * std::max(reach.x, 0.6F * reach.y);
    const float twig_area = leaves_on_a_twig * leaf_breadth * recipe.leaf_size * recipe.leaf_size / 2;
    const int twigs = growth.many(std::min(area / twig_area, most_twigs) / static_cast<float>(lobes));
    const float lobe_radius =
        1.55F * std::sqrt(reach.x * std::max(reach.x, 0.7F * reach.y) / static_cast<float>(lobes));
    std::vector<std::vector<Twig>> crown;
    const float start = dice.angle();
    for (int lobe = 0; lobe < lobes; ++lobe) {
        const float rise = (static_cast<float>(lobe) + dice.share()) / static_cast<float>(lobes);
        const float out =
            std::sqrt(std::max(1 - std::pow((rise - 0.25F) / 0.75F, 2.0F), 0.0F)) * dice.between(0.6F, 1.15F);
        const vec3 side = level_direction(start + (golden_angle * static_cast<float>(lobe)) + dice.around(0.4F));
        const vec3 center = side * (out * (reach.x - (0.6F * lobe_radius))) +
                            upward * (bottom + (0.2F * reach.y) + (rise * ((0.8F * reach.y) - (0.6F * lobe_radius))));
        const float size = dice.between(0.7F, 1.25F);
        const float youth = dice.share();
        std::vector<Twig>& list = crown.emplace_back();
        for (int twig = 0; twig < std::max(static_cast<int>(static_cast<float>(twigs) * size * size), 1); ++twig) {
            const vec3 outward = normalize(dice.direction() + 0.45F * upward + 0.25F * side);
            const vec3 offset =
                outward * vec3(1, 0.62F, 1) * (lobe_radius * size * (1.1F - (0.6F * std::pow(dice.share(), 2.0F))));
            list.push_back(
                {center + offset, outward, (0.45F * youth) + (0.55F * std::max(outward.y, 0.0F) * dice.share())});
        }
    }
    return crown;
}

float twig_radius_for(float radius, const std::vector<std::vector<Twig>>& crown) {
    const std::size_t twigs =
        std::ranges::fold_left(crown, 0UZ, [](std::size_t sum, const auto& lobe) { return sum + lobe.size(); });
    return radius / std::pow(static_cast<float>(twigs), pipe_exponent);
}

TubeRing trunk_at(std::span<const TubeRing> trunk, float height) {
    const auto above = std::ranges::lower_bound(trunk.begin() + 1, trunk.end() - 1, height, {},
                                                [](const TubeRing& ring) { return ring.center.y; });
    const TubeRing& below = *(above - 1);
    const float t = std::clamp((height - below.center.y) / (above->center.y - below.center.y), 0.0F, 1.0F);
    return {glm::mix(below.center, above->center, t), glm::mix(below.radius, above->radius, t), below.color};
}

/// A bough of a conifer: it sags and turns up again, and side shoots make it a flat frond of needles.
void add_bough(Growth& growth, const TubeRing& root, vec3 side, float reach, float height_share) {
    Dice& dice = growth.dice;
    const float size = growth.recipe.leaf_size;
    const float pitch = glm::mix(-0.5F, 0.45F, height_share) + dice.around(0.12F);
    const auto point = [&](float t) { return root.center + reach * t * (side + upward * (pitch + (0.28F * t * t))); };
    std::vector<TubeRing> rings;
    for (const float t : {0.0F, 0.35F, 0.7F, 1.0F}) {
        rings.push_back({point(t), 0.012F * reach * (1.1F - t), root.color});
    }
    growth.solid.add_tube(rings, 3);
    const vec3 right = cross(side, upward);
    const int sprigs = growth.many(std::min((11 * reach * reach / (size * size) * 0.1F) + 8, 600.0F));
    const vec3 color = growth.leaf_color(0.1F);
    for (int sprig = 0; sprig < sprigs; ++sprig) {
        const float t = 0.15F + (0.85F * std::sqrt(dice.share()));
        const float out = dice.around(1);
        const float breadth = 0.36F * reach * std::sin(pi * t * t * 0.95F);
        const vec3 base =
            point(t) + (right * out + side * (0.5F * std::abs(out)) - upward * (0.45F * out * out)) * breadth;
        const float hang = dice.share();
        const vec3 direction =
            normalize(side + right * (1.4F * out) - upward * (1.6F * hang * hang) + 0.3F * dice.direction());
        const vec3 shade = color * dice.between(0.75F, 1.2F);
        const float length = size * dice.between(0.8F, 1.4F);
        growth.leaves.add_blade({.base = base,
                                 .direction = direction,
                                 .face = upward + 0.5F * side + 0.5F * dice.direction(),
                                 .length = length,
                                 .width = 0.36F * length,
                                 .base_color = shade,
                                 .tip_color = glm::mix(shade, to_glm(growth.recipe.second_color), t * t * 0.7F),
                                 .curl = 0.4F,
                                 .widest = 0.3F});
    }
}

}  // namespace

vec3 Growth::leaf_color(float youth) {
    const float warmth = dice.around(0.12F);
    return glm::mix(to_glm(recipe.color), to_glm(recipe.second_color), youth) * vec3(1 + warmth, 1, 1 - warmth) *
           dice.between(0.85F, 1.15F);
}

std::vector<TubeRing> add_trunk(Growth& growth, float height, float top_radius, float crookedness, float buttresses) {
    const float radius = growth.recipe.trunk_radius;
    const uint seed = growth.dice.bits();
    constexpr int pieces = 28;
    const float depth = std::min(2.5F * radius, 0.2F * height);  // So that it stands firm on a slope
    std::vector<TubeRing> rings;
    for (int piece = 0; piece <= pieces; ++piece) {
        const float y = (std::pow(static_cast<float>(piece) / pieces, 1.6F) * (height + depth)) - depth;
        const float t = std::max(y / height, 0.0F);
        const vec3 stray(fractal(vec2(1.7F * t, 0.5F), seed, 2, 0.35F), 0,
                         fractal(vec2(1.7F * t, 9.5F), seed, 2, 0.35F));
        rings.push_back({upward * y + stray * (crookedness * height * std::min(3 * t, 1.0F)),
                         glm::mix(radius, top_radius, 0.45F * t + 0.55F * t * t * t), bark_at(growth, y)});
    }
    growth.solid.add_tube(rings, buttresses > 0.5F ? 36 : 12, [&](std::size_t ring, float angle) {
        const float y = rings[ring].center.y;
        const float foot = std::exp(-std::max(y / radius, -0.8F) / (1 + (0.7F * buttresses)));
        const vec3 around = level_direction(angle);
        const float fins = std::pow(0.5F + (0.5F * std::sin((5 * angle) + (1.8F * noise(around, seed)))), 3.0F);
        return 1 + (foot * (0.3F + (buttresses * fins))) +
               (0.09F * noise(around * 1.6F + upward * (0.12F * y / radius), seed + 1));
    });
    return rings;
}

void add_vine(Growth& growth, vec3 top, float length, float leaf_size) {
    Dice& dice = growth.dice;
    const uint seed = dice.bits();
    const int count = static_cast<int>(std::min(2.6F * length / leaf_size, 400.0F));
    for (int leaf = 0; leaf < count; ++leaf) {
        const float t = static_cast<float>(leaf) / static_cast<float>(count);
        const vec3 side = level_direction(golden_angle * static_cast<float>(leaf));
        const vec3 color = growth.leaf_color(t * t);
        const float size = leaf_size * (1.3F - (0.7F * t));
        growth.leaves.add_blade({.base = top + length * vec3(0.025F * noise(vec2(3 * t, 0.5F), seed), -t,
                                                             0.025F * noise(vec2(3 * t, 7.5F), seed)),
                                 .direction = normalize(side * dice.between(0.3F, 1) - upward),
                                 .face = side,
                                 .length = size,
                                 .width = 0.65F * size,
                                 .base_color = color,
                                 .tip_color = color});
    }
}

void grow_tree(Growth& growth) {
    const SpeciesRecipe& recipe = growth.recipe;
    const float bottom = recipe.crown_start * recipe.height;
    const float top = glm::mix(bottom, recipe.height, 0.62F);
    const bool is_giant = recipe.trunk_radius > 0.6F;
    const std::vector<TubeRing> trunk =
        add_trunk(growth, top, 0.28F * recipe.trunk_radius, 0.045F, is_giant ? 1.9F : 0.7F);
    std::vector<std::vector<Twig>> crown = draw_crown(growth, bottom, 17, 1.75F);
    const BranchStyle style{twig_radius_for(0.95F * recipe.trunk_radius, crown)};
    for (std::vector<Twig>& lobe : crown) {
        // A limb leaves the trunk well below its lobe, and the last one carries the trunk on.
        const vec3 aim = lobe.front().tip;
        const float start =
            &lobe == &crown.back() ? top : aim.y - (0.9F * std::hypot(aim.x, aim.z)) - (0.05F * recipe.height);
        const TubeRing root = trunk_at(trunk, std::clamp(start, bottom * growth.dice.between(0.85F, 1), top));
        add_branch(growth, root.center - upward * root.radius, normalize(upward + 0.9F * normalize(aim - root.center)),
                   root.radius, lobe, style);
        for (std::size_t vine = 0; is_giant && vine < 2; ++vine) {
            const vec3 from = lobe[growth.dice.bits() % lobe.size()].tip;
            add_vine(growth, from, from.y * growth.dice.between(0.15F, 0.6F), recipe.leaf_size);
        }
    }
}

void grow_bush(Growth& growth) {
    std::vector<std::vector<Twig>> crown =
        draw_crown(growth, growth.recipe.crown_start * growth.recipe.height, 9, 1.3F);
    const BranchStyle style{twig_radius_for(growth.recipe.trunk_radius, crown), 3};
    for (std::vector<Twig>& lobe : crown) {
        const vec3 aim = lobe.front().tip;
        add_branch(growth, vec3(aim.x, -growth.recipe.height, aim.z) * 0.08F, upward, infinity, lobe, style);
    }
}

void grow_conifer(Growth& growth) {
    const SpeciesRecipe& recipe = growth.recipe;
    const std::vector<TubeRing> trunk = add_trunk(growth, recipe.height, 0.04F * recipe.trunk_radius, 0.008F, 0.4F);
    constexpr int boughs = 150;
    const uint seed = growth.dice.bits();
    for (int bough = 0; bough < boughs; ++bough) {
        // In whorls of five, which are closer together toward the top.
        const int whorl = bough / 5;
        const float rise = std::pow((static_cast<float>(whorl) + growth.dice.between(0, 0.5F)) * 5 / boughs, 0.85F);
        const float outline = std::pow(1 - rise, 0.85F) * (0.6F + (0.4F * smooth(0, 0.15F, rise))) *
                              (1 + (0.2F * noise(vec2(9 * rise, 0.5F), seed)));
        const vec3 side = level_direction((golden_angle * static_cast<float>(bough)) + growth.dice.around(0.3F));
        const float reach = recipe.width / 2 * (0.04F + outline) * growth.dice.between(0.7F, 1.1F);
        add_bough(growth, trunk_at(trunk, recipe.height * glm::mix(recipe.crown_start, 1.0F, rise)), side, reach, rise);
    }
}

}  // namespace dapple::land
