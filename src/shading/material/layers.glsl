// A material at one point as its author described it, with the maps applied; and the same in a few words of memory.
#ifndef DAPPLE_SHADING_MATERIAL_LAYERS_GLSL
#define DAPPLE_SHADING_MATERIAL_LAYERS_GLSL

#include "geometry/directions.h"
#include "geometry/features.h"
#include "shading/material/material_table.h"

// Directions are in the world, on the viewer's side.
struct Layers {
    vec3 face;
    vec3 normal;
    vec3 base_color;
    float roughness;
    float metallic;
    float specular;
    float ior;
    vec3 reflectance;  // Of the dielectric at normal incidence, before `specular`

    float transmission;
    float dispersion;
    bool solid;
    bool from_behind;

    float coat;
    float coat_roughness;
    vec3 coat_normal;
    vec3 sheen_color;
    float sheen_roughness;
    float anisotropy;
    vec3 tangent;  // Along which highlights stretch
    float iridescence;
    float film_ior;
    float film_thickness;  // Nanometres
    float translucency;    // glTF's diffuse transmission
    vec3 translucent_color;

    bool lacks_sharp_lobes;
};

const uint LACKS_SHARP_LOBES_BIT = 1u << 31;
const uint SOLID_BIT = 1u << 8;
const uint FROM_BEHIND_BIT = 1u << 9;

void unpack_tint(uvec2 words, out vec3 color, out float amount) {
    const vec4 values = vec4(unpackUnorm2x16(words.x), unpackUnorm2x16(words.y));
    color = values.rgb * values.rgb;
    amount = values.a;
}

float unpack_share(uint bits) {
    // A GPU's division is not exact, and a whole share must leave nothing for the other lobes.
    return min(float(bits & 0xFFu) * (1.0000002 / SHARE_STEPS), 1.0);
}

void unpack_reflectivity(uint word, inout Layers layers) {
    layers.metallic = unpack_share(word);
    layers.specular = unpack_share(word >> 8);
    layers.ior = abs(unpackHalf2x16(word).y);
    layers.reflectance = vec3(reflectance_of(layers.ior));
}

// Lambert, with the colour and roughness of pack_tint().
Layers matte_layers(vec3 face, vec3 normal, uvec2 base) {
    Layers layers = Layers(face, normal, vec3(0.0), 1.0, 0.0, 0.0, 1.5, vec3(0.0), 0.0, 0.0, false, false, 0.0, 0.0,
                           normal, vec3(0.0), 1.0, 0.0, vec3(1.0, 0.0, 0.0), 0.0, 1.0, 0.0, 0.0, vec3(0.0), false);
    unpack_tint(base, layers.base_color, layers.roughness);
    return layers;
}

// Each of these moves `cursor.x`, the index of a word, on by `cursor.y`.
void put_word(OUT(uint) words, inout uvec2 cursor, uint word) {
    words.at[cursor.x] = word;
    cursor.x += cursor.y;
}

void put_pair(OUT(uint) words, inout uvec2 cursor, uvec2 pair) {
    put_word(words, cursor, pair.x);
    put_word(words, cursor, pair.y);
}

uint take_word(IN(uint) words, inout uvec2 cursor) {
    const uint word = words.at[cursor.x];
    cursor.x += cursor.y;
    return word;
}

uvec2 take_pair(IN(uint) words, inout uvec2 cursor) {
    const uint first = take_word(words, cursor);
    return uvec2(first, take_word(words, cursor));
}

// As many words as packed_bsdf_words() counts.
void store_layers(OUT(uint) words, uvec2 cursor, Layers layers) {
    put_pair(words, cursor, uvec2(pack_direction(layers.face), pack_direction(layers.normal)));
    put_pair(words, cursor, pack_tint(layers.base_color, layers.roughness));
    if (HAS(SPECULAR)) {
        const uint flag = layers.lacks_sharp_lobes ? LACKS_SHARP_LOBES_BIT : 0u;
        put_word(words, cursor, pack_reflectivity(layers.metallic, layers.specular, layers.ior) | flag);
    }
    if (HAS(SPECULAR_TINT)) {
        put_pair(words, cursor, pack_tint(layers.reflectance, 0.0));
    }
    if (HAS(TRANSMISSION)) {
        const uint flags = (layers.solid ? SOLID_BIT : 0u) | (layers.from_behind ? FROM_BEHIND_BIT : 0u);
        put_word(words, cursor, pack_share(layers.transmission) | flags | packHalf2x16(vec2(0.0, layers.dispersion)));
    }
    if (HAS(CLEARCOAT)) {
        put_word(words, cursor, pack_direction(layers.coat_normal));
        put_word(words, cursor, packUnorm2x16(vec2(layers.coat, layers.coat_roughness)));
    }
    if (HAS(SHEEN)) {
        put_pair(words, cursor, pack_tint(layers.sheen_color, layers.sheen_roughness));
    }
    if (HAS(ANISOTROPY)) {
        put_pair(words, cursor, uvec2(pack_direction(layers.tangent), floatBitsToUint(layers.anisotropy)));
    }
    if (HAS(IRIDESCENCE)) {
        put_word(words, cursor, packHalf2x16(vec2(layers.iridescence, layers.film_ior)));
        put_word(words, cursor, floatBitsToUint(layers.film_thickness));
    }
    if (HAS(DIFFUSE_TRANSMISSION)) {
        put_pair(words, cursor, pack_tint(layers.translucent_color, layers.translucency));
    }
}

Layers load_layers(IN(uint) words, uvec2 cursor) {
    const uvec2 normals = take_pair(words, cursor);
    Layers layers = matte_layers(unpack_direction(normals.x), unpack_direction(normals.y), take_pair(words, cursor));
    if (HAS(SPECULAR)) {
        const uint word = take_word(words, cursor);
        unpack_reflectivity(word, layers);
        layers.lacks_sharp_lobes = (word & LACKS_SHARP_LOBES_BIT) != 0u;
    }
    if (HAS(SPECULAR_TINT)) {
        float unused;
        unpack_tint(take_pair(words, cursor), layers.reflectance, unused);
    }
    if (HAS(TRANSMISSION)) {
        const uint word = take_word(words, cursor);
        layers.transmission = unpack_share(word);
        layers.solid = (word & SOLID_BIT) != 0u;
        layers.from_behind = (word & FROM_BEHIND_BIT) != 0u;
        layers.dispersion = unpackHalf2x16(word).y;
    }
    if (HAS(CLEARCOAT)) {
        layers.coat_normal = unpack_direction(take_word(words, cursor));
        const vec2 values = unpackUnorm2x16(take_word(words, cursor));
        layers.coat = values.x;
        layers.coat_roughness = values.y;
    }
    if (HAS(SHEEN)) {
        unpack_tint(take_pair(words, cursor), layers.sheen_color, layers.sheen_roughness);
    }
    if (HAS(ANISOTROPY)) {
        layers.tangent = unpack_direction(take_word(words, cursor));
        layers.anisotropy = uintBitsToFloat(take_word(words, cursor));
    }
    if (HAS(IRIDESCENCE)) {
        const vec2 values = unpackHalf2x16(take_word(words, cursor));
        layers.iridescence = values.x;
        layers.film_ior = values.y;
        layers.film_thickness = uintBitsToFloat(take_word(words, cursor));
    }
    if (HAS(DIFFUSE_TRANSMISSION)) {
        unpack_tint(take_pair(words, cursor), layers.translucent_color, layers.translucency);
    }
    return layers;
}

#endif
