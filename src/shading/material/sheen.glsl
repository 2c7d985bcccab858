// The fibres of cloth (Conty Estevez and Kulla 2017), as KHR_materials_sheen specifies them.
#ifndef DAPPLE_SHADING_MATERIAL_SHEEN_GLSL
#define DAPPLE_SHADING_MATERIAL_SHEEN_GLSL

#include "shading/material/microfacets.glsl"

const float LEAST_SHEEN_ROUGHNESS = 0.07;  // Below this only a line along the silhouette is left

struct Sheen {
    vec3 color;  // With the lobe's weight
    float alpha;
    vec3 albedo;
};

// The published masking lets smooth fibres return more than they receive at grazing angles, which is divided out.
Sheen sheen_of(vec3 color, float roughness, float cosine) {
    roughness = max(roughness, LEAST_SHEEN_ROUGHNESS);
    const float albedo = max(sheen_albedo_fit(sqrt(cosine / (cosine + roughness)), sqrt(roughness)), 0.0);
    return Sheen(color / max(albedo, 1.0), roughness * roughness, color * min(albedo, 1.0));
}

// The sum of Smith's lambda for two cosines, by the paper's fit, which is symmetric about a half.
float sheen_masking(vec2 cosines, float alpha) {
    const float smoothness = (1.0 - alpha) * (1.0 - alpha);
    const vec3 fraction = mix(vec3(21.5473, 3.82987, 0.19823), vec3(25.3245, 3.32435, 0.16801), smoothness);
    const vec2 line = mix(vec2(-1.97760, -4.32054), vec2(-1.27393, -4.85967), smoothness);
    const vec3 at = vec3(max(min(cosines, 1.0 - cosines), 1e-12), 0.5);
    const vec3 curve = fraction.x / (1.0 + fraction.y * pow(at, vec3(fraction.z))) + line.x * at + line.y;
    const vec2 lambdas = exp(mix(curve.xy, 2.0 * curve.z - curve.xy, greaterThanEqual(cosines, vec2(0.5))));
    return lambdas.x + lambdas.y;
}

// The lobe is brightest near the horizon, so directions are drawn evenly over the hemisphere.
vec3 sample_sheen(Facets facets, vec2 u) {
    return facets.frame * direction_at_height(1.0 - u.x, u.y);
}

LobeValue evaluate_sheen(Facets facets, Sheen sheen, vec3 wi) {
    const vec3 light = wi * facets.frame;
    if (light.z <= 0.0) {
        return LobeValue(vec3(0.0), 0.0);
    }
    const vec2 tilt = normalize(facets.view + light).xy;
    const float density = (2.0 + 1.0 / sheen.alpha) * pow(max(dot(tilt, tilt), 1e-12), 0.5 / sheen.alpha) / (2.0 * PI);
    const float masking = 1.0 + sheen_masking(vec2(facets.view.z, light.z), sheen.alpha);
    return LobeValue(sheen.color * (density / (4.0 * facets.view.z * masking)), 0.5 / PI);
}

#endif
