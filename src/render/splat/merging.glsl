// Weighted sums of lit patches, from which one virtual light is made.
#ifndef DAPPLE_RENDER_SPLAT_MERGING_GLSL
#define DAPPLE_RENDER_SPLAT_MERGING_GLSL

#include "render/light_map/flux.glsl"
#include "render/splat/passes.h"

// Positions are relative to one of the patches, or their squares would swamp their spread.
struct PatchSums {
    vec4 position;  // With the weights' sum
    vec4 normal;    // With the sum of squared distances
    vec4 diffuse;   // With the sum of relevances
    vec4 glossy;    // With the sum of the weights of `lobe`
    vec4 lobe;
};

const PatchSums NO_PATCHES = PatchSums(vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0));

// `share` of its flux is counted.
void add_patch(inout PatchSums sums, VirtualLight light, vec3 anchor, float share) {
    const float weight = luminance(light.diffuse + light.glossy) * share;
    const float glossy = luminance(light.glossy) * share;
    const vec3 offset = light.position - anchor;
    sums.position += vec4(offset, 1.0) * weight;
    sums.normal += vec4(light.normal, dot(offset, offset) + 0.5 * light.softness) * weight;
    sums.diffuse += vec4(light.diffuse * share, light.relevance * weight);
    sums.glossy += vec4(light.glossy * share, glossy);
    sums.lobe.xyz += light.lobe * glossy;
}

VirtualLight merged(PatchSums sums, vec3 anchor) {
    const float inverse = sums.position.w > 1e-36 ? 1.0 / sums.position.w : 0.0;
    const vec3 offset = sums.position.xyz * inverse;
    const float variance = max(sums.normal.w * inverse - dot(offset, offset), 0.0);
    return VirtualLight(anchor + offset, 2.0 * variance + 1e-24, sums.normal.xyz * inverse, sums.diffuse.w * inverse,
                        sums.diffuse.rgb, 0.0, sums.glossy.rgb, 0.0, sums.lobe.xyz / max(sums.glossy.w, 1e-36), 0.0,
                        vec3(0.0), 0.0);
}

#endif
