// A dielectric that reflects or transmits at each facet (Walter et al. 2007): a thin sheet, or the skin of a solid.
//
// Light that a facet sends to the wrong side of the triangle is mirrored to the right one instead of being masked.
// That stands in for scattering among the facets and loses nothing, whatever the roughness, the index or the shading
// normal. So every direction has two facets that lead to it.
#ifndef DAPPLE_SHADING_MATERIAL_GLASS_GLSL
#define DAPPLE_SHADING_MATERIAL_GLASS_GLSL

#include "geometry/surface_point.glsl"
#include "shading/material/microfacets.glsl"

struct Glass {
    float weight;
    vec3 tint;
    vec3 etas;  // Far side over near side, for each channel
    bool solid;
    bool sharp;
    vec3 facing;  // With `grazing`, rescales the Fresnel term as KHR_materials_specular asks
    float grazing;
    vec4 film;  // The reflectance with a thin film, and the film's share
    vec3 albedo;
};

// The light that one facet sends each way.
struct GlassSplit {
    vec3 reflected;
    vec3 transmitted;
};

// The indices for red, green and blue. KHR_materials_dispersion gives 20 over the Abbe number.
vec3 dispersed_iors(float ior, float dispersion) {
    const float half_spread = HAS(DISPERSION) ? (ior - 1.0) * dispersion / 40.0 : 0.0;
    return max(ior + vec3(-half_spread, 0.0, half_spread), min(ior, 1.0));
}

bool disperses(Glass glass) {
    return HAS(DISPERSION) && glass.etas.r != glass.etas.b;
}

// Fresnel's equations for unpolarised light.
GlassSplit split_at(Glass glass, float cosine) {
    const vec3 etas = HAS(DISPERSION) ? glass.etas : glass.etas.ggg;
    cosine = max(cosine, LEAST_COSINE);
    const vec3 far_squared = 1.0 - (1.0 - cosine * cosine) / (etas * etas);
    const vec3 far = sqrt(max(far_squared, 0.0));
    const vec3 across = (cosine - etas * far) / (cosine + etas * far);
    const vec3 along = (etas * cosine - far) / (etas * cosine + far);
    const float head_on = reflectance_of(etas.g);
    const vec3 rise = (0.5 * (across * across + along * along) - head_on) / (1.0 - head_on);

    vec3 reflected = mix(glass.facing, vec3(glass.grazing), rise);
    vec3 withheld = mix(vec3(largest(glass.facing)), vec3(glass.grazing), rise);
    if (HAS(IRIDESCENCE)) {
        reflected = mix(reflected, glass.film.rgb, glass.film.a);
        withheld = mix(withheld, vec3(largest(glass.film.rgb)), glass.film.a);
    }
    const vec3 trapped = step(far_squared, vec3(0.0));
    return GlassSplit(glass.weight * clamp(reflected, trapped, vec3(1.0)),
                      glass.weight * glass.tint * (1.0 - clamp(withheld, trapped, vec3(1.0))));
}

// Exact if the glass is sharp, else judged by the facet at the typical cosine. From inside no facet is typical: those
// past the critical angle reflect everything, and roughness blurs that edge.
vec3 glass_albedo(Facets facets, Glass glass, float typical_cosine) {
    float cosine = glass.sharp ? facets.view.z : typical_cosine;
    float trapped = 0.0;
    if (!glass.sharp && glass.etas.g < 1.0) {
        const float critical = sqrt(1.0 - glass.etas.g * glass.etas.g);
        const float mean_cosine = mix(facets.view.z, 2.0 / 3.0, facets.alpha.x);
        trapped = smoothstep(-facets.alpha.x, facets.alpha.x, critical - mean_cosine);
        cosine = 1.0;
    }
    const GlassSplit split = split_at(glass, cosine);
    return mix(split.reflected + split.transmitted, vec3(glass.weight), trapped);
}

// Where the view goes on from a facet, in the world and on the proper side of `face`.
vec3 leave_facet(Facets facets, Glass glass, vec3 face, vec3 facet, bool transmits, float eta) {
    vec3 local = reflect(-facets.view, facet);
    if (transmits && glass.solid) {
        const float cosine = dot(facets.view, facet);
        const float far = sqrt(max(1.0 - (1.0 - cosine * cosine) / (eta * eta), 0.0));
        local = facet * (cosine / eta - far) - facets.view / eta;
    } else if (transmits) {
        local.z = -local.z;  // A thin sheet transmits the mirror image of what it reflects
    }
    const vec3 direction = normalize(facets.frame * local);
    return (dot(direction, face) < 0.0) == transmits ? direction : reflect(direction, face);
}

struct GlassSample {
    vec3 direction;
    vec3 weight;  // With the chance, meaningful only for sharp glass
    float chance;
    bool transmits;
};

// Chooses between reflection and transmission, and with dispersion among the channels, by the light that each carries.
GlassSample sample_glass(Facets facets, Glass glass, vec3 face, vec3 u) {
    const vec3 facet = HAS(ROUGH_TRANSMISSION) && !glass.sharp ? sample_facet(facets, 1.0, u.xy) : vec3(0.0, 0.0, 1.0);
    const GlassSplit split = split_at(glass, dot(facets.view, facet));
    const float total = max(channel_sum(split.reflected + split.transmitted), 1e-20);
    const float pick = u.z * total;
    const bool transmits = pick < channel_sum(split.transmitted);
    vec3 carried = transmits ? split.transmitted : split.reflected;
    float eta = glass.etas.g;
    if (transmits && disperses(glass)) {
        const vec3 channel =
            vec3(equal(ivec3(0, 1, 2), ivec3(int(pick >= carried.r) + int(pick >= carried.r + carried.g))));
        carried *= channel;
        eta = dot(glass.etas, channel);
    }
    const float chance = channel_sum(carried) / total;
    return GlassSample(leave_facet(facets, glass, face, facet, transmits, eta), carried / max(chance, 1e-20), chance,
                       transmits);
}

// What the one facet that sends the view to `light` contributes, in the channels that share this index.
LobeValue through_facet(Facets facets, Glass glass, vec3 light, bool transmits, float eta, vec3 channels) {
    const bool refracts = transmits && glass.solid;
    light.z *= transmits && !refracts ? -1.0 : 1.0;
    const vec3 sum = facets.view + light * (refracts ? eta : 1.0);
    const float squared = max(dot(sum, sum), 1e-12);
    const vec3 facet = sum * (inversesqrt(squared) * (sum.z < 0.0 ? -1.0 : 1.0));
    const float cosine = dot(facets.view, facet);
    const float far = dot(light, facet);
    if (cosine <= 0.0 || (far < 0.0) != refracts) {
        return LobeValue(vec3(0.0), 0.0);
    }
    const float jacobian = abs(far) * (refracts ? eta * eta : 1.0) / squared;
    const float density = facet_pdf_over_cosine(facets, 1.0, facet) * cosine * jacobian;
    const GlassSplit split = split_at(glass, cosine);
    const vec3 value = density * channels * (transmits ? split.transmitted : split.reflected);
    return LobeValue(value, channel_sum(value) / max(channel_sum(split.reflected + split.transmitted), 1e-20));
}

LobeValue evaluate_rough_glass(Facets facets, Glass glass, vec3 face, vec3 wi) {
    const bool transmits = dot(wi, face) < 0.0;
    const bool by_channel = transmits && disperses(glass);
    LobeValue sum = LobeValue(vec3(0.0), 0.0);
    [[dont_unroll]] for (int path = 0; path < (by_channel ? 6 : 2); ++path) {
        const vec3 light = ((path & 1) == 0 ? wi : reflect(wi, face)) * facets.frame;
        const vec3 channels = by_channel ? vec3(equal(ivec3(0, 1, 2), ivec3(path >> 1))) : vec3(1.0);
        const float eta = by_channel ? dot(glass.etas, channels) : glass.etas.g;
        const LobeValue part = through_facet(facets, glass, light, transmits, eta, channels);
        sum.value += part.value;
        sum.pdf += part.pdf;
    }
    return sum;
}

#endif
