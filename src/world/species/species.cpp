#include <algorithm>

#include "base/parallel.h"
#include "scene/tangents.h"
#include "world/species/growth.h"
#include "world/species/paintings.h"
#include "world/validate.h"

namespace dapple::land {
namespace {

constexpr float leaf_translucency = 0.35F;

/// Above the default of reflections.max_roughness, so that a forest sends no glossy rays of its own.
constexpr float leaf_roughness = 0.56F;

constexpr Float3 green{0.044F, 0.088F, 0.026F};
constexpr Float3 young{0.11F, 0.16F, 0.042F};
constexpr Float3 brown{0.13F, 0.095F, 0.065F};
constexpr Float3 stone{0.17F, 0.16F, 0.14F};
constexpr Float3 moss{0.06F, 0.105F, 0.02F};

struct KindTraits {
    void (*grow)(Growth&);
    SpeciesRecipe recipe;
    float sway = 0;
    float yield = 0;
};

const KindTraits& traits_of(SpeciesKind kind) {
    using enum SpeciesKind;
    // Height, width, leaf size, fullness, trunk radius, crown's start, colours, variants; then sway and yield.
    static const std::array<KindTraits, 11> all{{
        {grow_tree, {tree, 19, 13, 0.25F, 1, 0.36F, 0.35F, green, young, brown, 3}, 0.018F},
        {grow_conifer,
         {conifer, 25, 9, 0.3F, 1, 0.3F, 0.18F, {0.02F, 0.052F, 0.02F}, {0.06F, 0.115F, 0.03F}, brown, 2},
         0.015F},
        {grow_palm, {palm, 8, 6, 0.65F, 1, 0.13F, 0, green, young, brown, 3}, 0.04F},
        {grow_bush, {bush, 2, 2.6F, 0.13F, 1, 0.06F, 0.05F, green, young, brown, 2}, 0.04F, 0.2F},
        {grow_fern, {fern, 0.8F, 1.8F, 0.2F, 1, 0.01F, 0, {0.055F, 0.12F, 0.034F}, young, brown, 3}, 0.08F, 0.8F},
        {grow_herb, {herb, 1, 1.6F, 0.6F, 1, 0.01F, 0, {0.03F, 0.095F, 0.025F}, young, brown, 3}, 0.06F, 0.7F},
        {grow_grass,
         {grass, 0.5F, 1, 0.012F, 1, 0.01F, 0, {0.08F, 0.135F, 0.036F}, {0.34F, 0.28F, 0.1F}, brown, 3},
         0.18F,
         1.2F},
        {grow_flowers, {flowers, 0.6F, 0.9F, 0.035F, 1, 0.01F, 0, green, {0.75F, 0.72F, 0.62F}, brown, 2}, 0.15F, 1.2F},
        {shape_rock, {rock, 0.9F, 1.6F, 0.1F, 1, 0.01F, 0, stone, moss, brown, 4}},
        {shape_arch, {arch, 90, 150, 1.1F, 1, 14, 0, stone, moss, brown, 1}},
        {shape_island, {island, 110, 110, 1.3F, 1, 1, 0, stone, moss, brown, 1}},
    }};
    return all.at(static_cast<std::size_t>(kind));
}

Index add_material(Scene& scene, Material material) {
    scene.materials.push_back(std::move(material));
    return static_cast<Index>(scene.materials.size() - 1);
}

/// Light that has come through a leaf is yellower and stronger than what it reflects.
Material leaf_material(std::string name, vec3 color) {
    return {.name = std::move(name),
            .metallic = 0,
            .roughness = leaf_roughness,
            .double_sided = true,
            .specular = 0.55F,
            .diffuse_transmission = leaf_translucency,
            .diffuse_transmission_color = to_array(min(color * vec3(1.05F, 1, 0.55F) / leaf_translucency, 0.9F))};
}

Material painted_material(Scene& scene, std::string name, Painting painting, vec3 color) {
    Material material{.name = std::move(name),
                      .base_color = to_array(vec4(min(color, 1.0F), 1)),
                      .metallic = 0,
                      .roughness = 0.9F,
                      .specular = 0.2F};
    apply_painting(scene, painting, material);
    return material;
}

/// Makes up for what the material takes from the colours of the vertices.
void finish(Primitive& primitive, const Material& material, Mesh& mesh) {
    const bool is_painted = material.texture(TextureSlot::base_color).image != none;
    const float kept = (is_painted ? painted_mean : 1) * (1 - material.diffuse_transmission);
    for (Float4& color : primitive.colors) {
        color = to_array(min(to_glm(color) / kept, 1.0F));
    }
    if (!is_painted) {
        primitive.uvs[0].clear();
    } else if (primitive.tangents.empty() && material.texture(TextureSlot::normal).image != none) {
        generate_tangents(primitive, 0);
    }
    if (!primitive.indices.empty()) {
        mesh.primitives.push_back(std::move(primitive));
    }
}

}  // namespace
}  // namespace dapple::land

namespace dapple {

SpeciesRecipe default_recipe(SpeciesKind kind) {
    return land::traits_of(kind).recipe;
}

Index generate_ground_material(Scene& scene, GroundKind kind, std::optional<Float3> color) {
    constexpr std::array<std::pair<const char*, Float3>, 6> kinds{{{"grass", {0.07F, 0.105F, 0.03F}},
                                                                   {"litter", {0.1F, 0.062F, 0.03F}},
                                                                   {"rock", land::stone},
                                                                   {"gravel", {0.19F, 0.175F, 0.15F}},
                                                                   {"moss", land::moss},
                                                                   {"canopy", {0.03F, 0.06F, 0.015F}}}};
    const auto& [name, usual] = kinds.at(static_cast<std::size_t>(kind));
    constexpr float mean_tint = 0.8F;  // Of the vertices of terrain and rocks
    return land::add_material(scene,
                              land::painted_material(scene, name, static_cast<land::Painting>(kind),
                                                     to_glm(color.value_or(usual)) / (land::painted_mean * mean_tint)));
}

Species generate_species(Scene& scene, const SpeciesRecipe& recipe) {
    using enum SpeciesKind;
    land::validate(recipe);
    const land::KindTraits& traits = land::traits_of(recipe.kind);
    const bool is_stone = recipe.kind >= rock;
    Species species{.range = recipe.kind > rock ? infinity : 0,
                    .sway = traits.sway,
                    .yield = traits.yield,
                    .color_variation = recipe.kind > rock ? 0 : 0.25F};

    // What grows on stone has the colours of any other plant.
    SpeciesRecipe grown = recipe;
    Index solid = none;
    if (is_stone) {
        std::tie(grown.color, grown.second_color) = std::tie(land::green, land::young);
        solid = generate_ground_material(scene, GroundKind::rock, recipe.color);
        const Habitat on_top{.slope = {.most = 0.8F, .fade = 0.6F},
                             .patch_size = recipe.kind == island ? 0 : 0.4F * recipe.height,
                             .patch_share = 0.7F};
        species.layers = {{solid}, {generate_ground_material(scene, GroundKind::moss, recipe.second_color), {on_top}}};
    } else if (recipe.kind == flowers) {
        solid = land::add_material(scene, land::leaf_material("petals", 0.3F * to_glm(recipe.second_color)));
    } else if (recipe.kind <= bush) {
        solid = land::add_material(scene, land::painted_material(scene, "bark", land::Painting::bark, vec3(1)));
    }
    Material leaf = land::leaf_material(
        "leaves", glm::mix(to_glm(grown.color), to_glm(grown.second_color), recipe.kind == flowers ? 0 : 0.25F));
    if (recipe.kind == herb) {
        land::apply_painting(scene, land::Painting::leaf, leaf);
    }
    const Index leaves = recipe.kind == rock ? solid : land::add_material(scene, std::move(leaf));

    const std::size_t first = scene.meshes.size();
    scene.meshes.resize(first + recipe.variants);
    run_jobs(recipe.variants, [&](std::size_t variant) {
        land::Growth growth{grown, land::Dice(land::hash(recipe.seed, static_cast<uint>(variant))),
                            land::MeshMaker(solid), land::MeshMaker(leaves)};
        traits.grow(growth);
        Mesh& mesh = scene.meshes[first + variant];
        if (is_stone) {
            mesh.primitives.push_back(std::move(growth.solid.primitive));
        } else if (solid != none) {
            land::finish(growth.solid.primitive, scene.materials[solid], mesh);
        }
        land::finish(growth.leaves.primitive, scene.materials[leaves], mesh);
    });
    for (std::size_t variant = 0; variant < recipe.variants; ++variant) {
        species.meshes.push_back(static_cast<Index>(first + variant));
    }
    return species;
}

}  // namespace dapple
