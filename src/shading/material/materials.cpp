#include "shading/material/materials.h"

#include <algorithm>
#include <cmath>

#include "dapple/effects.h"
#include "dapple/landscape.h"
#include "geometry/features.h"

namespace dapple {
namespace {

static_assert(MAP_COUNT == texture_slot_count);
static_assert(TRANSLUCENT_COLOR_MAP == static_cast<uint>(TextureSlot::diffuse_transmission_color));

/// Stands for the infinite index that glTF writes as zero.
constexpr float largest_ior = 10000;
/// One step of a half float. It keeps a solid's Bsdf::eta from being 1, which marks a thin sheet.
constexpr float least_ior_step = 1.0F / 1024;

uint bits_if(bool condition, uint bits) {
    return condition ? bits : 0;
}

float share(float value) {
    return std::clamp(value, 0.0F, 1.0F);
}

vec3 shares(const vec3& color) {
    return glm::clamp(color, 0.0F, 1.0F);
}

bool is_black(const Float3& color) {
    return std::ranges::max(color) <= 0;
}

bool has_map(const Material& material, TextureSlot slot) {
    return material.texture(slot).image != none;
}

/// The same look, without whatever cannot show: a layer of no weight, or a map whose factor is zero.
Material simplified(Material material) {
    using enum TextureSlot;
    if (material.unlit) {
        Material plain{.base_color = material.base_color,
                       .metallic = 0,
                       .alpha_mode = material.alpha_mode,
                       .alpha_cutoff = material.alpha_cutoff,
                       .double_sided = material.double_sided,
                       .unlit = true,
                       .specular = 0};
        plain.ruined = material.ruined;
        plain.texture(base_color) = material.texture(base_color);
        return plain;
    }
    if (material.specular_glossiness) {
        material.metallic = 0;
        material.specular = 1;
    }
    if (material.metallic >= 1 && !has_map(material, metallic_roughness)) {
        material.transmission = 0;
        material.diffuse_transmission = 0;
    }
    material.ior = material.ior > 0 ? std::min(material.ior, largest_ior) : largest_ior;
    material.solid = material.solid && material.transmission > 0;
    if (material.solid && std::abs(material.ior - 1) < least_ior_step) {
        material.ior = 1 + least_ior_step;
    }
    material.dispersion = material.solid ? material.dispersion : 0;

    const auto drop_if = [&](bool unseen, std::initializer_list<TextureSlot> slots) {
        for (const TextureSlot slot : slots) {
            material.texture(slot) = unseen ? Texture() : material.texture(slot);
        }
    };
    drop_if(material.metallic <= 0 && material.specular <= 0 && material.transmission <= 0, {metallic_roughness});
    drop_if(is_black(material.emissive), {emissive});
    drop_if(material.specular <= 0, {specular, specular_color});
    drop_if(material.transmission <= 0, {transmission});
    drop_if(material.clearcoat <= 0, {clearcoat, clearcoat_roughness, clearcoat_normal});
    drop_if(is_black(material.sheen_color), {sheen_color, sheen_roughness});
    drop_if(material.anisotropy <= 0, {anisotropy});
    drop_if(material.iridescence <= 0, {iridescence, iridescence_thickness});
    drop_if(material.diffuse_transmission <= 0, {diffuse_transmission, diffuse_transmission_color});
    return material;
}

/// One for each of the scene's materials; plain Lambert in place of those that no mesh uses.
std::vector<Material> materials_in_use(const Scene& scene) {
    std::vector<bool> used(scene.materials.size());
    for (const Mesh& mesh : scene.meshes) {
        for (const Primitive& primitive : mesh.primitives) {
            used[primitive.material] = true;
        }
    }
    for (const Material& material : scene.materials) {
        if (material.ruined != none) {
            used[material.ruined] = true;
        }
    }
    if (scene.landscape && scene.landscape->terrain) {
        used.assign(used.size(), true);  // Its layers belong to no mesh
    }
    std::vector<Material> materials;
    materials.reserve(used.size());
    for (std::size_t index = 0; index < used.size(); ++index) {
        materials.push_back(used[index] ? simplified(scene.materials[index]) : Material{.metallic = 0, .specular = 0});
    }
    return materials;
}

uint layer_features(const Material& material) {
    return bits_if(material.clearcoat > 0, CLEARCOAT | SPECULAR) |
           bits_if(!is_black(material.sheen_color), SHEEN | SPECULAR) | bits_if(material.anisotropy > 0, ANISOTROPY) |
           bits_if(material.iridescence > 0, IRIDESCENCE) |
           bits_if(material.diffuse_transmission > 0, DIFFUSE_TRANSMISSION);
}

uint features_of(const Material& material) {
    using enum TextureSlot;
    const bool tinted = material.specular_glossiness || has_map(material, specular_color) ||
                        (material.specular > 0 && material.specular_color != Material().specular_color);
    // Half the threshold allows for rounding. A filtered normal map adds roughness, and so does anisotropy.
    const bool can_be_rough = material.roughness > SHARP_ROUGHNESS / 2 || has_map(material, normal) ||
                              material.anisotropy > 0 || material.specular_glossiness;
    return layer_features(material) | bits_if(material.metallic > 0 || material.specular > 0, SPECULAR) |
           bits_if(tinted, SPECULAR_TINT) | bits_if(material.transmission > 0, TRANSMISSION | SPECULAR) |
           bits_if(material.transmission > 0 && can_be_rough, ROUGH_TRANSMISSION) |
           bits_if(material.dispersion > 0, DISPERSION) |
           bits_if(has_map(material, normal) || has_map(material, clearcoat_normal), NORMAL_MAPS) |
           bits_if(!is_black(material.emissive), EMISSION) | bits_if(material.unlit, UNLIT) |
           bits_if(material.subsurface_distance > 0, SUBSURFACE | DIFFUSE_TRANSMISSION) |
           bits_if(material.waves.height > 0 || material.waves.shore > 0 || material.ruined != none, LIVE_MATERIALS);
}

uint flags_of(const Material& material) {
    uint maps = 0;
    for (uint slot = 0; slot < MAP_COUNT; ++slot) {
        maps |= bits_if(material.textures[slot].image != none, 1U << slot);
    }
    return maps | bits_if(material.double_sided, MATERIAL_DOUBLE_SIDED) |
           bits_if(material.alpha_mode == AlphaMode::mask, MATERIAL_MASKED) |
           bits_if(material.alpha_mode == AlphaMode::blend, MATERIAL_BLENDED) |
           bits_if(!is_black(material.emissive), MATERIAL_EMITS) | bits_if(material.unlit, MATERIAL_UNLIT) |
           bits_if(material.specular_glossiness, MATERIAL_GLOSSINESS) |
           bits_if(material.transmission > 0, MATERIAL_TRANSMITS) | bits_if(material.solid, MATERIAL_SOLID) |
           bits_if(layer_features(material) != 0, MATERIAL_LAYERED) | bits_if(material.waves.height > 0, MATERIAL_WAVY);
}

/// Beer's law. A channel that lets nothing through gets a finite coefficient, which a zero distance can multiply.
vec3 absorption_of(const Material& material) {
    if (!material.solid || material.attenuation_distance <= 0) {
        return vec3(0);
    }
    return -glm::log(glm::clamp(to_glm(material.attenuation_color), 1e-20F, 1.0F)) / material.attenuation_distance;
}

MaterialRecord record_of(const Material& material) {
    const vec3 tint = glm::max(to_glm(material.specular_color), 0.0F);
    return {.flags = flags_of(material),
            .reflectivity = pack_reflectivity(share(material.metallic), share(material.specular), material.ior),
            .base = pack_tint(shares(to_glm(material.base_color)), share(material.roughness)),
            .emission = glm::max(to_glm(material.emissive), 0.0F),
            .alpha = material.base_color[3],
            .alpha_cutoff = material.alpha_cutoff,
            .normal_scale = material.normal_scale,
            .reflectance = material.specular_glossiness ? tint : tint * reflectance_of(material.ior),
            .transmission = share(material.transmission),
            .dispersion = std::max(material.dispersion, 0.0F),
            .absorption = absorption_of(material),
            .coat = share(material.clearcoat),
            .coat_roughness = share(material.clearcoat_roughness),
            .coat_normal_scale = material.clearcoat_normal_scale,
            .sheen_color = shares(to_glm(material.sheen_color)),
            .sheen_roughness = share(material.sheen_roughness),
            .anisotropy = share(material.anisotropy),
            .anisotropy_direction = {std::cos(material.anisotropy_rotation), std::sin(material.anisotropy_rotation)},
            .iridescence = share(material.iridescence),
            .film_ior = std::max(material.iridescence_ior, 1.0F),
            .film_thickness = glm::max(to_glm(material.iridescence_thickness), 0.0F),
            .translucency = share(material.diffuse_transmission),
            .translucent_color = shares(to_glm(material.diffuse_transmission_color)),
            .subsurface_distance = material.subsurface_distance,
            .shore = material.waves.shore,
            .waves = {material.waves.height, material.waves.length, to_glm(material.waves.flow)},
            .ruined = static_cast<uint>(material.ruined)};
}

TexelEncoding encoding_of(const Material& material, uint slot) {
    switch (slot) {
        case BASE_COLOR_MAP:
            return material.alpha_mode == AlphaMode::opaque ? TexelEncoding::srgb : TexelEncoding::covered_srgb;
        case EMISSIVE_MAP:
        case SPECULAR_COLOR_MAP:
        case SHEEN_COLOR_MAP:
        case TRANSLUCENT_COLOR_MAP:
            return TexelEncoding::srgb;
        case NORMAL_MAP:
        case COAT_NORMAL_MAP:
            return TexelEncoding::normal;
        default:
            return TexelEncoding::linear;
    }
}

std::vector<TextureUse> texture_uses(const std::vector<Material>& materials) {
    std::vector<TextureUse> uses;
    for (const Material& material : materials) {
        for (uint slot = 0; slot < MAP_COUNT; ++slot) {
            uses.push_back({material.textures[slot], encoding_of(material, slot)});
        }
    }
    return uses;
}

std::vector<RuinedRegion> regions_at(const Scene& scene, const Materials::Occasion& occasion, float scale) {
    constexpr float patches_across_edge = 3;
    std::vector<RuinedRegion> regions;
    for (const Ruin& ruin : scene.effects ? std::span(scene.effects->ruins) : std::span<const Ruin>()) {
        if (ruin.node == none && ruin.start <= occasion.time) {
            const double grown = ruin.seconds > 0 ? std::min((occasion.time - ruin.start) / ruin.seconds, 1.0) : 1;
            const float edge = ruin.radius * ruin.raggedness;
            regions.push_back({to_glm(ruin.center) - occasion.origin, ruin.radius * static_cast<float>(grown) * scale,
                               edge, patches_across_edge / std::max(edge, 1e-6F)});
        }
    }
    return regions;
}

}  // namespace

Materials::Materials(FrameGraph& graph, const Scene& scene, std::uint64_t texture_budget_bytes,
                     const Materials* earlier) {
    const ScopeEnd counted = graph.count_memory_as(MemoryKind::materials);
    const std::vector<Material> materials = materials_in_use(scene);
    uses = texture_uses(materials);
    const auto is_same = [](const TextureUse& one, const TextureUse& other) {
        return is_same_texture(one.texture, other.texture) &&
               (one.encoding == other.encoding || one.texture.image == none);
    };
    textures = earlier != nullptr && std::ranges::equal(uses, earlier->uses, is_same)
                   ? earlier->textures
                   : std::make_shared<const Textures>(graph, scene.images, uses, texture_budget_bytes);
    features = textures->features | (earlier != nullptr ? earlier->features & ~(BUFFER_TEXTURES | IMAGE_TEXTURES) : 0);
    std::vector<MaterialRecord> table;
    table.reserve(materials.size());
    for (const Material& material : materials) {
        features |= features_of(material);
        has_waves |= material.waves.height > 0;
        table.push_back(record_of(material));
    }
    for (const Material& material : materials) {
        if (material.ruined != none) {
            table[material.ruined].flags |= MATERIAL_RUIN;
        }
    }
    records = graph.upload(table);
    if ((features & LIVE_MATERIALS) != 0) {
        regions = graph.persistent<RuinedRegion>(most_ruined_regions + 1);
    }
    if (earlier != nullptr) {
        ruined_nodes = earlier->ruined_nodes;
        live = earlier->live;
        live.region_count = 0;
        place_regions(graph, earlier->placed_regions);
    }
}

bool Materials::place_regions(FrameGraph& graph, std::vector<RuinedRegion> wanted) {
    if (std::ranges::equal(std::as_bytes(std::span(wanted)), std::as_bytes(std::span(placed_regions)))) {
        return false;
    }
    placed_regions = std::move(wanted);
    live.region_count = static_cast<uint>(placed_regions.size());
    if (!placed_regions.empty()) {
        graph.update<RuinedRegion>(regions, placed_regions);
    }
    return true;
}

bool Materials::follow(FrameGraph& graph, const Scene& scene, const Occasion& occasion, const Settings& settings) {
    if (!regions) {
        return false;
    }
    // The waves jump after these, which keeps their phases within a float's digits.
    constexpr double wave_seconds = 7200;
    constexpr double wave_metres = 16384;
    const MaterialTable before = live;
    live.time = static_cast<float>(std::fmod(occasion.time, wave_seconds));
    live.eye = occasion.camera - occasion.origin;
    live.origin = {std::fmod(occasion.origin.x, wave_metres), std::fmod(occasion.origin.z, wave_metres)};
    live.wave_scale = settings.wave_scale;
    const bool have_moved =
        has_waves && (live.wave_scale != before.wave_scale || (live.wave_scale > 0 && live.time != before.time));
    return place_regions(graph, regions_at(scene, occasion, settings.ruin_scale)) || have_moved;
}

MaterialTable read(const Materials& materials) {
    MaterialTable table = materials.live;
    table.records = read(materials.records);
    table.textures = read(*materials.textures);
    table.regions = read(materials.regions);
    return table;
}

uint packed_bsdf_words(uint features) {
    constexpr uint always = 4;
    constexpr uint one_word = SPECULAR | TRANSMISSION;
    constexpr uint two_words = SPECULAR_TINT | CLEARCOAT | SHEEN | ANISOTROPY | IRIDESCENCE | DIFFUSE_TRANSMISSION;
    return always + std::popcount(features & one_word) + 2 * std::popcount(features & two_words);
}

}  // namespace dapple
