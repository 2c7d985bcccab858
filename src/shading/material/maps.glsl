// From a material's record and maps to its Layers at a point.
#ifndef DAPPLE_SHADING_MATERIAL_MAPS_GLSL
#define DAPPLE_SHADING_MATERIAL_MAPS_GLSL

#include "geometry/texture.glsl"
#include "shading/material/layers.glsl"
#include "shading/material/live.glsl"
#include "shading/sampling.glsl"

const uint ANY_TEXTURES = BUFFER_TEXTURES | IMAGE_TEXTURES;
const uint LAYER_MAPS = ((1u << MAP_COUNT) - 1u) & ~(1u << EMISSIVE_MAP);
const uint COARSE_MAPS = (1u << BASE_COLOR_MAP) | (1u << METALLIC_ROUGHNESS_MAP) | (1u << SPECULAR_COLOR_MAP) |
                         (1u << TRANSMISSION_MAP) | (1u << TRANSLUCENCY_MAP) | (1u << TRANSLUCENT_COLOR_MAP);

// A record is loaded a field at a time, since the CPU device pays for each word.
#define MATERIAL_FIELD(field) table.records.at[point.material].field

// White if the material has no such map.
vec4 map_at(MaterialTable table, SurfacePoint point, uint flags, uint map) {
    if (HAS(ANY_TEXTURES) && (flags & (1u << map)) != 0u) {
        return read_texture(table.textures, point.material * MAP_COUNT + map, point);
    }
    return vec4(1.0);
}

// Of the front face. Without tangents, any pair of directions across the normal.
mat3 tangent_frame(SurfacePoint point) {
    const vec3 across = point.tangent.xyz - point.normal * dot(point.normal, point.tangent.xyz);
    if (dot(across, across) < 1e-10) {
        return basis_around(point.normal);
    }
    const vec3 tangent = normalize(across);
    return mat3(tangent, cross(point.normal, tangent) * point.tangent.w, point.normal);
}

// The bumps that filtering has flattened come back as roughness, so that a distant surface neither sparkles nor turns
// into a mirror: the variances of slopes add (Toksvig 2005).
void apply_normal_map(vec4 texel, float scale, mat3 frame, inout vec3 normal, inout float roughness) {
    const vec3 tilt = (2.0 * texel.xyz - 1.0) * vec3(scale, scale, 1.0);
    normal = normalize(frame * vec3(tilt.xy, max(tilt.z, 1e-3)));
    const vec2 alphas = vec2(roughness * roughness, texel.a * scale);
    roughness = texel.a > 0.0 ? min(sqrt(length(alphas)), 1.0) : roughness;
}

// Tilts a shading normal until the viewer is above it, and, for a smooth surface, until the mirror direction is above
// the triangle. A rough one keeps more of its bumps, and of its lobe, without that.
vec3 bend_normal(vec3 normal, vec3 face, vec3 wo, float roughness) {
    const float half_rise = 0.5 * max(dot(wo, face), 1e-4);
    normal += face * max(0.01 - dot(normal, face), 0.0);
    normal = normalize(normal + wo * max(min(half_rise, 0.1) - dot(normal, wo), 0.0));
    const vec3 mirrored = reflect(-wo, normal);
    const float sunk = min(half_rise, 0.02) - dot(mirrored, face);
    if (HAS(SPECULAR) && sunk > 0.0) {
        const vec3 raised = normalize(wo + normalize(mirrored + face * sunk));
        normal = normalize(mix(raised, normal, smoothstep(0.3, 0.7, roughness)));
    }
    return normal;
}

void load_layer_factors(MaterialTable table, SurfacePoint point, inout Layers layers) {
    if (HAS(CLEARCOAT)) {
        layers.coat = MATERIAL_FIELD(coat);
        layers.coat_roughness = MATERIAL_FIELD(coat_roughness);
    }
    if (HAS(SHEEN)) {
        layers.sheen_color = MATERIAL_FIELD(sheen_color);
        layers.sheen_roughness = MATERIAL_FIELD(sheen_roughness);
    }
    if (HAS(ANISOTROPY)) {
        layers.anisotropy = MATERIAL_FIELD(anisotropy);
        layers.tangent = vec3(MATERIAL_FIELD(anisotropy_direction), 0.0);
    }
    if (HAS(IRIDESCENCE)) {
        layers.iridescence = MATERIAL_FIELD(iridescence);
        layers.film_ior = MATERIAL_FIELD(film_ior);
        layers.film_thickness = MATERIAL_FIELD(film_thickness).y;
    }
}

// For all but the normal maps. Each map's channels are those of its glTF extension.
void apply_map(MaterialTable table, SurfacePoint point, uint flags, uint map, vec4 texel, inout Layers layers) {
    layers.base_color *= map == BASE_COLOR_MAP ? texel.rgb : vec3(1.0);
    if (HAS(SPECULAR)) {
        layers.roughness *= map == METALLIC_ROUGHNESS_MAP ? texel.g : 1.0;
        layers.metallic *= map == METALLIC_ROUGHNESS_MAP ? texel.b : 1.0;
        layers.specular *= map == SPECULAR_MAP ? texel.a : 1.0;
    }
    if (HAS(SPECULAR_TINT) && map == SPECULAR_COLOR_MAP) {
        layers.reflectance *= texel.rgb;
        layers.roughness = mix(1.0, layers.roughness, (flags & MATERIAL_GLOSSINESS) != 0u ? texel.a : 1.0);
    }
    if (HAS(TRANSMISSION)) {
        layers.transmission *= map == TRANSMISSION_MAP ? texel.r : 1.0;
    }
    if (HAS(CLEARCOAT)) {
        layers.coat *= map == COAT_MAP ? texel.r : 1.0;
        layers.coat_roughness *= map == COAT_ROUGHNESS_MAP ? texel.g : 1.0;
    }
    if (HAS(SHEEN)) {
        layers.sheen_color *= map == SHEEN_COLOR_MAP ? texel.rgb : vec3(1.0);
        layers.sheen_roughness *= map == SHEEN_ROUGHNESS_MAP ? texel.a : 1.0;
    }
    if (HAS(ANISOTROPY) && map == ANISOTROPY_MAP) {
        const vec2 turn = layers.tangent.xy;
        layers.tangent.xy = mat2(turn, -turn.y, turn.x) * (2.0 * texel.xy - 1.0);
        layers.anisotropy *= texel.b;
    }
    if (HAS(IRIDESCENCE)) {
        layers.iridescence *= map == IRIDESCENCE_MAP ? texel.r : 1.0;
        if (map == FILM_THICKNESS_MAP) {
            layers.film_thickness = mix(MATERIAL_FIELD(film_thickness).x, layers.film_thickness, texel.g);
        }
    }
    if (HAS(DIFFUSE_TRANSMISSION)) {
        layers.translucency *= map == TRANSLUCENCY_MAP ? texel.a : 1.0;
        layers.translucent_color *= map == TRANSLUCENT_COLOR_MAP ? texel.rgb : vec3(1.0);
    }
}

// `coarse` leaves out normal maps, and the layers that move light about without changing much how much there is.
Layers layers_at(MaterialTable table, SurfacePoint point, vec3 wo, bool coarse) {
    point.material = look_at_point(table, point);
    const uint flags = MATERIAL_FIELD(flags);
    const float side = dot(wo, point.front) < 0.0 ? -1.0 : 1.0;
    Layers layers = matte_layers(point.front * side, point.normal, MATERIAL_FIELD(base));
    layers.base_color *=
        HAS(LIVE_MATERIALS) && (flags & MATERIAL_RUIN) != 0u ? vec3(1.0) : clamp(point.color.rgb, 0.0, 1.0);
    if (HAS(UNLIT) && (flags & MATERIAL_UNLIT) != 0u) {
        layers.base_color = vec3(0.0);
    }
    if (HAS(SPECULAR)) {
        unpack_reflectivity(MATERIAL_FIELD(reflectivity), layers);
    }
    if (HAS(SPECULAR_TINT)) {
        layers.reflectance = MATERIAL_FIELD(reflectance);
    }
    if (HAS(TRANSMISSION) && (flags & MATERIAL_TRANSMITS) != 0u) {
        layers.transmission = MATERIAL_FIELD(transmission);
        layers.dispersion = HAS(DISPERSION) ? MATERIAL_FIELD(dispersion) : 0.0;
        layers.solid = (flags & MATERIAL_SOLID) != 0u;
        layers.from_behind = side < 0.0;
    }
    if (HAS(DIFFUSE_TRANSMISSION) && (flags & MATERIAL_LAYERED) != 0u) {
        layers.translucency = MATERIAL_FIELD(translucency);
        layers.translucent_color = MATERIAL_FIELD(translucent_color);
    }
    if (!coarse && (flags & MATERIAL_LAYERED) != 0u) {
        load_layer_factors(table, point, layers);
    }

    // One loop reads all maps, so that the filtering code is compiled once. Its test comes last because lavapipe
    // finishes the round in which the last thread leaves, loads and all.
    vec4 bumps = vec4(0.0);
    vec4 coat_bumps = vec4(0.0);
    uint maps = HAS(ANY_TEXTURES) ? flags & (coarse ? COARSE_MAPS : LAYER_MAPS) : 0u;
    if (maps != 0u) {
        [[dont_unroll]] do {
            const uint map = findLSB(maps);
            const vec4 texel = read_texture(table.textures, point.material * MAP_COUNT + map, point);
            apply_map(table, point, flags, map, texel, layers);
            bumps = map == NORMAL_MAP ? texel : bumps;
            coat_bumps = map == COAT_NORMAL_MAP ? texel : coat_bumps;
            maps &= maps - 1u;
        } while (maps != 0u);
    }
    layers.reflectance = min(layers.reflectance, 1.0);

    const mat3 frame = tangent_frame(point);
    if (HAS(NORMAL_MAPS) && !coarse && (flags & (1u << NORMAL_MAP)) != 0u) {
        apply_normal_map(bumps, MATERIAL_FIELD(normal_scale), frame, layers.normal, layers.roughness);
    }
    if (HAS(NORMAL_MAPS) && HAS(CLEARCOAT) && !coarse && (flags & (1u << COAT_NORMAL_MAP)) != 0u) {
        apply_normal_map(coat_bumps, MATERIAL_FIELD(coat_normal_scale), frame, layers.coat_normal,
                         layers.coat_roughness);
    }
    if (HAS(LIVE_MATERIALS) && !coarse && (flags & MATERIAL_WAVY) != 0u) {
        layers.normal = with_waves(layers.normal, table, point);
    }
    const bool matte = layers.metallic + layers.specular + layers.transmission <= 0.0;
    layers.normal = bend_normal(layers.normal * side, layers.face, wo, matte || coarse ? 1.0 : layers.roughness);
    layers.coat_normal = bend_normal(layers.coat_normal * side, layers.face, wo, layers.coat_roughness);
    layers.tangent = normalize(frame * vec3(layers.tangent.x + 1e-6, layers.tangent.y, 0.0));
    return layers;
}

#endif
