#ifndef DAPPLE_SHADING_MATERIAL_MATERIAL_TABLE_H
#define DAPPLE_SHADING_MATERIAL_MATERIAL_TABLE_H

#include "geometry/texture_table.h"

SHARED_BEGIN

#ifdef __cplusplus
using glm::packHalf2x16;
using glm::packUnorm2x16;
using std::round;
#endif

// The low bits of MaterialRecord::flags say which maps the material has, in the order of TextureSlot.
const uint BASE_COLOR_MAP = 0u;
const uint METALLIC_ROUGHNESS_MAP = 1u;
const uint NORMAL_MAP = 2u;
const uint EMISSIVE_MAP = 3u;
const uint SPECULAR_MAP = 4u;
const uint SPECULAR_COLOR_MAP = 5u;
const uint TRANSMISSION_MAP = 6u;
const uint COAT_MAP = 7u;
const uint COAT_ROUGHNESS_MAP = 8u;
const uint COAT_NORMAL_MAP = 9u;
const uint SHEEN_COLOR_MAP = 10u;
const uint SHEEN_ROUGHNESS_MAP = 11u;
const uint ANISOTROPY_MAP = 12u;
const uint IRIDESCENCE_MAP = 13u;
const uint FILM_THICKNESS_MAP = 14u;
const uint TRANSLUCENCY_MAP = 15u;
const uint TRANSLUCENT_COLOR_MAP = 16u;
const uint MAP_COUNT = 17u;

const uint MATERIAL_DOUBLE_SIDED = 1u << 17;
const uint MATERIAL_MASKED = 1u << 18;
const uint MATERIAL_BLENDED = 1u << 19;
const uint MATERIAL_EMITS = 1u << 20;
const uint MATERIAL_UNLIT = 1u << 21;
const uint MATERIAL_GLOSSINESS = 1u << 22;  // In the alpha of the specular colour map
const uint MATERIAL_TRANSMITS = 1u << 23;
const uint MATERIAL_SOLID = 1u << 24;
const uint MATERIAL_LAYERED = 1u << 25;  // It has a coat, sheen, anisotropy, a film or translucency
const uint MATERIAL_RUIN = 1u << 29;     // It is the ruined look of another, whose vertex colours it ignores
const uint MATERIAL_WAVY = 1u << 30;

// Below this a lobe is a perfect mirror: its highlight would be narrower than a quarter of the sun.
const float SHARP_ROUGHNESS = 0.03f;

// Most materials need only the first four words, and flags say when to load the others.
struct MaterialRecord {
    uint flags;
    uint reflectivity;  // By pack_reflectivity()
    uvec2 base;         // By pack_tint(), with the roughness
    vec3 emission;
    float alpha;
    float alpha_cutoff;
    float normal_scale;
    vec3 reflectance;  // Of the dielectric at normal incidence, before its map and the limit of 1
    float transmission;
    float dispersion;
    vec3 absorption;
    float coat;
    float coat_roughness;
    float coat_normal_scale;
    vec3 sheen_color;
    float sheen_roughness;
    float anisotropy;
    vec2 anisotropy_direction;
    float iridescence;
    float film_ior;
    vec2 film_thickness;
    float translucency;
    vec3 translucent_color;
    float subsurface_distance;
    float shore;
    vec4 waves;   // Their height and length, and the flow
    uint ruined;  // Another material, or ABSENT
    uint unused;
};
BUFFER_OF(MaterialRecord, 8);

struct RuinedRegion {
    vec3 center;
    float radius;
    float edge;  // How far inward it is patchy
    float patches_per_metre;
};
BUFFER_OF(RuinedRegion, 4);

struct MaterialTable {
    IN(MaterialRecord) records;
    TextureTable textures;  // MAP_COUNT bindings for each material

    // With LIVE_MATERIALS
    IN(RuinedRegion) regions;
    uint region_count;
    float time;
    vec3 eye;
    float wave_scale;
    vec2 origin;  // Where the device's origin lies among the waves
};

// A colour and one more value, all from 0 to 1. Square roots keep the digits of dark colours.
SHARED_FUNCTION uvec2 pack_tint(vec3 color, float amount) {
    const vec3 root = sqrt(color);
    return uvec2(packUnorm2x16(vec2(root)), packUnorm2x16(vec2(root.z, amount)));
}

// A share from 0 to 1 in a byte. With this many steps, those that people type come back as they were.
const float SHARE_STEPS = 200.0f;

SHARED_FUNCTION uint pack_share(float share) {
    return uint(round(share * SHARE_STEPS));
}

// The highest bit stays clear.
SHARED_FUNCTION uint pack_reflectivity(float metallic, float specular, float ior) {
    return pack_share(metallic) | (pack_share(specular) << 8u) | packHalf2x16(vec2(0.0f, ior));
}

// Of light that meets an interface head on, from either side.
SHARED_FUNCTION float reflectance_of(float ior) {
    const float amplitude = (ior - 1.0f) / (ior + 1.0f);
    return amplitude * amplitude;
}

SHARED_END

#endif
