// Evaluates and samples a Bsdf. `wo` points to the viewer and `wi` to the light; both are unit vectors in the world.
#ifndef DAPPLE_SHADING_MATERIAL_SCATTERING_GLSL
#define DAPPLE_SHADING_MATERIAL_SCATTERING_GLSL

#include "shading/material/bsdf.glsl"

// Values include the cosine. Sharp lobes give nothing.
struct BsdfValue {
    vec3 diffuse;   // Reflected or transmitted
    vec3 specular;  // Every other lobe
    float pdf;      // Of sample_bsdf(), as the next two are of the other samplers
    float diffuse_pdf;
    float specular_pdf;
};

struct BsdfSample {
    vec3 direction;
    vec3 weight;  // The value over the pdf; zero where sampling failed
    float pdf;    // For a sharp lobe, the chance of choosing it
    bool sharp;
    bool through_glass;
};

struct SharpBranch {
    vec3 direction;
    vec3 weight;
};

const float LARGEST_BELOW_ONE = 0.99999994;

float share_of(float part, float rest) {
    return part > 0.0 ? (rest > 0.0 ? part / (part + rest) : 1.0) : 0.0;
}

// Whether an event of this chance happens, leaving `u` uniform again for the next choice.
bool happens(float chance, inout float u) {
    const bool taken = u < chance;
    u = min(taken ? u / chance : (u - chance) / max(1.0 - chance, 1e-20), LARGEST_BELOW_ONE);
    return taken;
}

float diffuse_chance(Bsdf bsdf, vec3 wo) {
    return HAS(SPECULAR) ? share_of(channel_sum(diffuse_albedo(bsdf, wo)), channel_sum(specular_albedo(bsdf, wo)))
                         : 1.0;
}

float translucent_chance(Bsdf bsdf) {
    return HAS(DIFFUSE_TRANSMISSION) ? share_of(channel_sum(bsdf.translucent), channel_sum(bsdf.diffuse)) : 0.0;
}

// The light in the base, glass, sheen and coat lobes, by which one of them is chosen.
vec4 specular_strengths(Bsdf bsdf) {
    // The fit of the sheen's albedo can reach zero before the lobe does.
    return vec3(1.0) * mat4x3(bsdf.base.albedo, bsdf.glass.albedo, max(bsdf.sheen.albedo, 1e-3 * bsdf.sheen.color),
                              bsdf.coat.albedo);
}

LobeValue evaluate_diffuse(Bsdf bsdf, vec3 wi) {
    const bool crosses = dot(wi, bsdf.face) <= 0.0;
    const float density = max(dot(wi, bsdf.normal) * (crosses ? -1.0 : 1.0), 0.0) / PI;
    const float chance = translucent_chance(bsdf);
    return LobeValue((crosses ? bsdf.translucent : bsdf.diffuse) * density,
                     (crosses ? chance : 1.0 - chance) * density);
}

void add_lobe(inout LobeValue sum, LobeValue lobe, float chance) {
    sum.value += lobe.value;
    sum.pdf += lobe.pdf * chance;
}

vec4 specular_chances(Bsdf bsdf) {
    const vec4 strengths = specular_strengths(bsdf);
    return strengths / max(dot(strengths, vec4(1.0)), 1e-20);
}

LobeValue evaluate_specular(Bsdf bsdf, vec3 wi) {
    const vec4 chances = specular_chances(bsdf);
    const bool above = dot(wi, bsdf.face) > 0.0;
    LobeValue sum = LobeValue(vec3(0.0), 0.0);
    if (HAS(SPECULAR) && above && chances.x > 0.0) {
        add_lobe(sum, evaluate_reflection(bsdf.facets, bsdf.base, wi), chances.x);
    }
    if (HAS(ROUGH_TRANSMISSION) && !bsdf.glass.sharp && chances.y > 0.0) {
        add_lobe(sum, evaluate_rough_glass(bsdf.facets, bsdf.glass, bsdf.face, wi), chances.y);
    }
    if (HAS(SHEEN) && above && chances.z > 0.0) {
        add_lobe(sum, evaluate_sheen(bsdf.facets, bsdf.sheen, wi), chances.z);
    }
    if (HAS(CLEARCOAT) && above && chances.w > 0.0) {
        add_lobe(sum, evaluate_reflection(bsdf.coat_facets, bsdf.coat, wi), chances.w);
    }
    return sum;
}

BsdfValue evaluate_bsdf(Bsdf bsdf, vec3 wo, vec3 wi) {
    const LobeValue diffuse = evaluate_diffuse(bsdf, wi);
    const LobeValue specular = evaluate_specular(bsdf, wi);
    return BsdfValue(diffuse.value, specular.value, mix(specular.pdf, diffuse.pdf, diffuse_chance(bsdf, wo)),
                     diffuse.pdf, specular.pdf);
}

// Each aim_ function gives a direction, with a pdf of zero if it lies on the wrong side for the lobe that chose it.
// Only a sharp lobe's weight and pdf are final; weigh() finishes the others.
BsdfSample aim_diffuse(Bsdf bsdf, vec3 u) {
    const float side = u.z < translucent_chance(bsdf) ? -1.0 : 1.0;
    const vec3 direction = bsdf.facets.frame * cosine_direction(u.xy) * side;
    return BsdfSample(direction, vec3(0.0), dot(direction, bsdf.face) * side > 0.0 ? 1.0 : 0.0, false, false);
}

BsdfSample aim_specular(Bsdf bsdf, vec3 u) {
    const vec4 strengths = specular_strengths(bsdf);
    const vec4 chances = specular_chances(bsdf);
    if (HAS(TRANSMISSION) && happens(share_of(strengths.y, strengths.x + strengths.z + strengths.w), u.z)) {
        const GlassSample chosen = sample_glass(bsdf.facets, bsdf.glass, bsdf.face, u);
        return BsdfSample(chosen.direction, chosen.weight / chances.y, chosen.chance * chances.y, bsdf.glass.sharp,
                          chosen.transmits);
    }
    BsdfSample aimed = BsdfSample(bsdf.normal, vec3(0.0), 0.0, false, false);
    vec3 normal = bsdf.normal;
    if (HAS(SHEEN) && happens(share_of(strengths.z, strengths.x + strengths.w), u.z)) {
        aimed.direction = sample_sheen(bsdf.facets, u.xy);
        aimed.pdf = chances.z;
    } else if (HAS(SPECULAR)) {
        const bool coat = HAS(CLEARCOAT) && u.z < share_of(strengths.w, strengths.x);
        const Facets facets = coat ? bsdf.coat_facets : bsdf.facets;
        normal = facets.frame[2];
        aimed.direction = sample_reflection(facets, u.xy);
        aimed.pdf = coat ? chances.w : chances.x;
        aimed.weight = (coat ? bsdf.coat.albedo : bsdf.base.albedo) / max(aimed.pdf, 1e-20);
        aimed.sharp = facets.sharp;
    }
    if (dot(aimed.direction, bsdf.face) <= 0.0 || dot(aimed.direction, normal) <= 0.0) {
        return BsdfSample(aimed.direction, vec3(0.0), 0.0, false, false);
    }
    return aimed;
}

BsdfSample weigh(BsdfSample aimed, LobeValue lobes) {
    if (!aimed.sharp) {
        const bool found = aimed.pdf > 0.0 && lobes.pdf > 1e-20;
        aimed.weight = found ? lobes.value / lobes.pdf : vec3(0.0);
        aimed.pdf = found ? lobes.pdf : 0.0;
    }
    return aimed;
}

// The three samplers take u.xy for the direction and u.z for the lobe, each from 0 up to 1.
BsdfSample sample_diffuse(Bsdf bsdf, vec3 wo, vec3 u) {
    const BsdfSample aimed = aim_diffuse(bsdf, vec3(u.xy, min(u.z, LARGEST_BELOW_ONE)));
    return weigh(aimed, evaluate_diffuse(bsdf, aimed.direction));
}

BsdfSample sample_specular(Bsdf bsdf, vec3 wo, vec3 u) {
    const BsdfSample aimed = aim_specular(bsdf, vec3(u.xy, min(u.z, LARGEST_BELOW_ONE)));
    return weigh(aimed, evaluate_specular(bsdf, aimed.direction));
}

BsdfSample sample_bsdf(Bsdf bsdf, vec3 wo, vec3 u) {
    const float chance = diffuse_chance(bsdf, wo);
    u.z = min(u.z, LARGEST_BELOW_ONE);
    BsdfSample aimed;
    if (!HAS(SPECULAR) || happens(chance, u.z)) {
        aimed = aim_diffuse(bsdf, u);
    } else {
        aimed = aim_specular(bsdf, u);
        aimed.weight /= 1.0 - chance;
        aimed.pdf *= 1.0 - chance;
    }
    const BsdfValue value = evaluate_bsdf(bsdf, wo, aimed.direction);
    return weigh(aimed, LobeValue(value.diffuse + value.specular, value.pdf));
}

// Both ways that sharp glass sends the view, with green's index for all channels.
GlassSplit sharp_split(Bsdf bsdf) {
    if (HAS(TRANSMISSION) && bsdf.glass.sharp && bsdf.glass.weight > 0.0) {
        bsdf.glass.etas = bsdf.glass.etas.ggg;
        return split_at(bsdf.glass, bsdf.facets.view.z);
    }
    return GlassSplit(vec3(0.0), vec3(0.0));
}

// All sharp lobes that reflect, in the direction of the brighter if the coat has a normal of its own.
SharpBranch sharp_reflection(Bsdf bsdf, vec3 wo) {
    const vec3 below = (bsdf.facets.sharp ? bsdf.base.albedo : vec3(0.0)) + sharp_split(bsdf).reflected;
    const vec3 coat = bsdf.coat_facets.sharp ? bsdf.coat.albedo : vec3(0.0);
    const bool coat_leads = HAS(CLEARCOAT) && channel_sum(coat) > channel_sum(below);
    const vec3 direction = reflect(-wo, coat_leads ? bsdf.layers.coat_normal : bsdf.normal);
    return SharpBranch(dot(direction, bsdf.face) < 0.0 ? reflect(direction, bsdf.face) : direction, below + coat);
}

SharpBranch sharp_refraction(Bsdf bsdf, vec3 wo) {
    if (HAS(TRANSMISSION)) {
        return SharpBranch(leave_facet(bsdf.facets, bsdf.glass, bsdf.face, vec3(0.0, 0.0, 1.0), true, bsdf.eta),
                           sharp_split(bsdf).transmitted);
    }
    return SharpBranch(-wo, vec3(0.0));
}

#endif
