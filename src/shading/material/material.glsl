// The one material model, for the real-time frame and the path tracer alike. docs/materials.md describes it.
#ifndef DAPPLE_SHADING_MATERIAL_MATERIAL_GLSL
#define DAPPLE_SHADING_MATERIAL_MATERIAL_GLSL

#include "shading/material/maps.glsl"
#include "shading/material/scattering.glsl"

Bsdf bsdf_at(MaterialTable table, SurfacePoint point, vec3 wo) {
    return bsdf_of(layers_at(table, point, wo, false), wo);
}

// For the hits of diffuse rays, where only total_albedo(), `normal`, `face`, `transmission` and `translucent` matter.
Bsdf coarse_bsdf_at(MaterialTable table, SurfacePoint point, vec3 wo) {
    return bsdf_of(layers_at(table, point, wo, true), wo);
}

// Zero from the back of a single-sided triangle. A coat withholds what it would reflect.
vec3 emission_at(MaterialTable table, SurfacePoint point, vec3 wo) {
    point.material = HAS(EMISSION) ? look_at_point(table, point) : point.material;
    const uint flags = HAS(EMISSION) ? MATERIAL_FIELD(flags) : 0u;
    if ((flags & MATERIAL_EMITS) == 0u || ((flags & MATERIAL_DOUBLE_SIDED) == 0u && dot(wo, point.front) <= 0.0)) {
        return vec3(0.0);
    }
    vec3 emission = MATERIAL_FIELD(emission) * map_at(table, point, flags, EMISSIVE_MAP).rgb;
    if (HAS(CLEARCOAT) && (flags & MATERIAL_LAYERED) != 0u) {
        const float coat = MATERIAL_FIELD(coat) * map_at(table, point, flags, COAT_MAP).r;
        emission *= 1.0 - coat * mix(COAT_REFLECTANCE, 1.0, schlick_weight(abs(dot(wo, point.normal))));
    }
    return emission;
}

// Zero unless the material is unlit, in which case its Bsdf is black.
vec3 unlit_color_at(MaterialTable table, SurfacePoint point) {
    point.material = HAS(UNLIT) ? look_at_point(table, point) : point.material;
    const uint flags = HAS(UNLIT) ? MATERIAL_FIELD(flags) : 0u;
    vec3 color = vec3(0.0);
    if ((flags & MATERIAL_UNLIT) != 0u) {
        float roughness;
        unpack_tint(MATERIAL_FIELD(base), color, roughness);
        color *= point.color.rgb * map_at(table, point, flags, BASE_COLOR_MAP).rgb;
    }
    return color;
}

// 1 if opaque; 0 or 1 for a cutout, at full resolution; alpha if blended.
float coverage_at(MaterialTable table, SurfacePoint point) {
    const uint flags = MATERIAL_FIELD(flags);
    if ((flags & (MATERIAL_MASKED | MATERIAL_BLENDED)) == 0u) {
        return 1.0;
    }
    const bool masked = (flags & MATERIAL_MASKED) != 0u;
    if (masked) {
        point.footprints = vec4[2](vec4(0.0), vec4(0.0));
    }
    const float alpha = MATERIAL_FIELD(alpha) * point.color.a * map_at(table, point, flags, BASE_COLOR_MAP).a;
    return masked ? step(MATERIAL_FIELD(alpha_cutoff), alpha) : clamp(alpha, 0.0, 1.0);
}

// Per metre; zero unless the material is solid glass.
vec3 absorption_of(MaterialTable table, uint material) {
    return HAS(TRANSMISSION) ? table.records.at[material].absorption : vec3(0.0);
}

// Word w of packed_bsdf_words() goes to w * stride + index.
void store_bsdf(OUT(uint) words, uint index, uint stride, Bsdf bsdf) {
    store_layers(words, uvec2(index, stride), bsdf.layers);
}

Bsdf load_bsdf(IN(uint) words, uint index, uint stride, vec3 wo) {
    return bsdf_of(load_layers(words, uvec2(index, stride)), wo);
}

#endif
