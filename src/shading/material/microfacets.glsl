// The GGX distribution of facets with height-correlated Smith masking (Heitz 2014), and a lobe that reflects off it.
#ifndef DAPPLE_SHADING_MATERIAL_MICROFACETS_GLSL
#define DAPPLE_SHADING_MATERIAL_MICROFACETS_GLSL

#include "geometry/features.h"
#include "shading/material/albedo_fits.glsl"
#include "shading/material/material_table.h"
#include "shading/sampling.glsl"

const float LEAST_COSINE = 1e-4;

struct Facets {
    mat3 frame;
    vec2 alpha;
    bool sharp;
    vec3 view;  // In the frame, and above it
};

// A value, cosine included, and the density with which the lobe's own sampler picks the direction.
struct LobeValue {
    vec3 value;
    float pdf;
};

// Schlick's Fresnel term runs from `facing` to `grazing`. Both carry the lobe's weight and compensation.
struct Reflector {
    vec3 facing;
    vec3 grazing;
    vec3 albedo;
};

const Reflector NO_REFLECTOR = Reflector(vec3(0.0), vec3(0.0), vec3(0.0));

float channel_sum(vec3 color) {
    return color.r + color.g + color.b;
}

float schlick_weight(float cosine) {
    const float rest = clamp(1.0 - cosine, 0.0, 1.0);
    return (rest * rest) * (rest * rest) * rest;
}

// Anisotropy widens the lobe along the frame's first axis, as KHR_materials_anisotropy has it.
Facets facets_of(mat3 frame, float roughness, float anisotropy, vec3 wo) {
    const float least_alpha = SHARP_ROUGHNESS * SHARP_ROUGHNESS;
    const vec2 alpha = mix(vec2(roughness * roughness), vec2(1.0), vec2(anisotropy * anisotropy, 0.0));
    const vec3 view = wo * frame;
    return Facets(frame, max(alpha, least_alpha), alpha.x < least_alpha, vec3(view.xy, max(view.z, LEAST_COSINE)));
}

// To the space in which the facets are those of a unit hemisphere; and, for a normal, back.
vec3 stretch(Facets facets, vec3 local) {
    return vec3(local.xy * facets.alpha, local.z);
}

float facet_density(Facets facets, vec3 facet) {
    const vec3 scaled = vec3(facet.xy / facets.alpha, facet.z);
    const float squared = dot(scaled, scaled);
    return facet.z > 0.0 ? 1.0 / (PI * facets.alpha.x * facets.alpha.y * squared * squared) : 0.0;
}

// x: the share of light that leaves white facets after one reflection. y: the cosine at which the Fresnel term takes
// its mean over that light.
vec2 single_scattering(Facets facets) {
    const vec3 stretched = normalize(stretch(facets, facets.view));
    const vec2 squares = facets.alpha * facets.alpha;
    const float alpha = sqrt(0.5 * (squares.x + squares.y));
    const float roughness = sqrt(alpha);
    float albedo = ggx_albedo_fit(stretched.z, roughness);
    if (HAS(ANISOTROPY) && squares.x > squares.y) {
        const float lean = stretched.x * stretched.x - stretched.y * stretched.y;
        const float elongation = (squares.x - squares.y) / (squares.x + squares.y);
        albedo += elongation * anisotropic_albedo_fit(stretched.z, roughness, lean, elongation);
    }
    const float cosine = facets.view.z + alpha * facet_cosine_fit(stretched.z, roughness);
    return facets.sharp ? vec2(1.0, facets.view.z) : clamp(vec2(albedo, cosine), vec2(0.25, 0.0), vec2(1.0));
}

// Light that one reflection loses to masking comes out after more, tinted once again (Turquin 2019).
Reflector reflector_of(vec2 scattering, vec3 facing, vec3 grazing) {
    const vec3 gain = 1.0 + facing * (1.0 / scattering.x - 1.0);
    return Reflector(facing * gain, grazing * gain,
                     mix(facing, grazing, schlick_weight(scattering.y)) * gain * scattering.x);
}

void add_reflector(inout Reflector sum, Reflector part, float weight) {
    sum.facing += part.facing * weight;
    sum.grazing += part.grazing * weight;
    sum.albedo += part.albedo * weight;
}

// A facet as the view sees them, by a point of a spherical cap (Dupuy and Benyoub 2023). A `reach` below 1 shrinks it.
vec3 sample_facet(Facets facets, float reach, vec2 u) {
    const vec3 stretched = normalize(stretch(facets, facets.view));
    const vec3 on_cap = direction_at_height(mix(1.0, -reach * stretched.z, u.x), u.y);
    const vec3 facet = stretch(facets, on_cap + stretched);
    return normalize(vec3(facet.xy, max(facet.z, 1e-7)));
}

// The density of sample_facet(), over the cosine between the facet and the view.
float facet_pdf_over_cosine(Facets facets, float reach, vec3 facet) {
    return 2.0 * facet_density(facets, facet) / (reach * facets.view.z + length(stretch(facets, facets.view)));
}

// The cap's lower part reflects into the surface, and can be left out (Eto and Tokuyoshi 2023).
float reflection_reach(Facets facets) {
    const float alpha_squared = facets.alpha.y * facets.alpha.y;
    const float span = 1.0 + length(facets.view.xy);
    return (1.0 - alpha_squared) * span * span / (span * span + alpha_squared * facets.view.z * facets.view.z);
}

vec3 sample_reflection(Facets facets, vec2 u) {
    const vec3 facet = facets.sharp ? vec3(0.0, 0.0, 1.0) : sample_facet(facets, reflection_reach(facets), u);
    return normalize(facets.frame * reflect(-facets.view, facet));
}

LobeValue evaluate_reflection(Facets facets, Reflector reflector, vec3 wi) {
    const vec3 light = wi * facets.frame;
    if (facets.sharp || light.z <= 0.0) {
        return LobeValue(vec3(0.0), 0.0);
    }
    const vec3 facet = normalize(facets.view + light);
    const float masking =
        light.z * length(stretch(facets, facets.view)) + facets.view.z * length(stretch(facets, light));
    const vec3 fresnel = mix(reflector.facing, reflector.grazing, schlick_weight(dot(facets.view, facet)));
    return LobeValue(fresnel * (0.5 * facet_density(facets, facet) * light.z / masking),
                     0.25 * facet_pdf_over_cosine(facets, reflection_reach(facets), facet));
}

#endif
