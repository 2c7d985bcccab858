// Shares the light out among a material's lobes. From the top: coat, sheen, and then metal, glass or a dielectric over
// a diffuse base. Each layer passes on exactly what it does not reflect toward the viewer, so white stays white.
#ifndef DAPPLE_SHADING_MATERIAL_BSDF_GLSL
#define DAPPLE_SHADING_MATERIAL_BSDF_GLSL

#include "shading/material/glass.glsl"
#include "shading/material/layers.glsl"
#include "shading/material/sheen.glsl"
#include "shading/material/thin_film.glsl"

const float COAT_REFLECTANCE = 0.04;  // An index of 1.5

// How a point scatters light toward one viewer. Every function must be given the `wo` that it was made for.
struct Bsdf {
    vec3 normal;         // On the viewer's side, bent so that the viewer is above it
    vec3 face;           // The triangle's normal on the viewer's side
    float roughness;     // Perceptual, of the lobe that dominates the look of reflections; 1 if there is none
    float transmission;  // The share of the surface that is glass
    float eta;           // Far side over near side; 1 for a thin sheet

    Layers layers;
    vec3 diffuse;
    vec3 translucent;
    Facets facets;
    Reflector base;
    Glass glass;
    Sheen sheen;
    Facets coat_facets;
    Reflector coat;
};

// A coat is usually the smoother lobe, and so catches the eye even where it is the dimmer.
float dominant_roughness(Bsdf bsdf) {
    const float below = channel_sum(bsdf.base.albedo + bsdf.glass.albedo);
    if (HAS(CLEARCOAT) && channel_sum(bsdf.coat.albedo) > 0.5 * below) {
        return bsdf.layers.coat_roughness;
    }
    const float stretched = HAS(ANISOTROPY) && !bsdf.facets.sharp ? bsdf.facets.alpha.x * bsdf.facets.alpha.y : 0.0;
    return below > 0.0 ? max(bsdf.layers.roughness, sqrt(sqrt(stretched))) : 1.0;
}

// The film's colour is taken at the lobe's typical cosine, and is the same across the lobe.
Reflector filmed_reflector(Layers layers, vec2 scattering, vec3 facing, float grazing, vec3 film) {
    const float share = HAS(IRIDESCENCE) ? layers.iridescence : 0.0;
    return reflector_of(scattering, mix(facing, film, share), mix(vec3(grazing), film, share));
}

Glass glass_of(Layers layers, Facets facets, float cosine, vec3 film, float weight) {
    // Facets hardly bend light between two nearly equal indices.
    const bool straight = layers.solid && abs(layers.ior - 1.0) < 0.005;
    const vec3 iors = dispersed_iors(layers.ior, layers.dispersion);
    Glass glass;
    glass.weight = weight;
    glass.tint = layers.solid ? sqrt(layers.base_color) : layers.base_color;  // A solid is crossed twice
    glass.etas = layers.solid && layers.from_behind ? 1.0 / iors : iors;
    glass.solid = layers.solid;
    glass.sharp = !HAS(ROUGH_TRANSMISSION) || facets.sharp || straight;
    glass.facing = layers.reflectance * layers.specular;
    glass.grazing = layers.specular;
    glass.film = vec4(film, layers.iridescence);
    glass.albedo = HAS(TRANSMISSION) && weight > 0.0 ? glass_albedo(facets, glass, cosine) : vec3(0.0);
    return glass;
}

mat3 frame_of(Layers layers) {
    const vec3 across = cross(layers.normal, layers.tangent);
    if (HAS(ANISOTROPY) && dot(across, across) > 1e-8) {
        const vec3 bitangent = normalize(across);
        return mat3(cross(bitangent, layers.normal), bitangent, layers.normal);
    }
    return basis_around(layers.normal);
}

Bsdf without_sharp_lobes(Bsdf bsdf) {
    bsdf.layers.lacks_sharp_lobes = true;
    if (bsdf.facets.sharp) {
        bsdf.base = NO_REFLECTOR;
    }
    if (bsdf.glass.sharp) {
        bsdf.glass.weight = 0.0;
        bsdf.glass.albedo = vec3(0.0);
    }
    if (bsdf.coat_facets.sharp) {
        bsdf.coat = NO_REFLECTOR;
    }
    bsdf.roughness = dominant_roughness(bsdf);
    return bsdf;
}

Bsdf bsdf_of(Layers layers, vec3 wo) {
    Bsdf bsdf;
    bsdf.normal = layers.normal;
    bsdf.face = layers.face;
    bsdf.transmission = layers.transmission * (1.0 - layers.metallic);
    bsdf.eta = !layers.solid ? 1.0 : layers.from_behind ? 1.0 / layers.ior : layers.ior;
    bsdf.layers = layers;
    bsdf.facets = facets_of(frame_of(layers), layers.roughness, layers.anisotropy, wo);
    bsdf.coat_facets = facets_of(basis_around(layers.coat_normal), layers.coat_roughness, 0.0, wo);
    bsdf.coat = NO_REFLECTOR;
    bsdf.base = NO_REFLECTOR;
    bsdf.sheen = Sheen(vec3(0.0), 1.0, vec3(0.0));

    float left = 1.0;
    if (HAS(CLEARCOAT) && layers.coat > 0.0) {
        const vec2 scattering = single_scattering(bsdf.coat_facets);
        add_reflector(bsdf.coat, reflector_of(scattering, vec3(COAT_REFLECTANCE), vec3(1.0)), layers.coat);
        left -= bsdf.coat.albedo.g;
    }
    if (HAS(SHEEN) && largest(layers.sheen_color) > 0.0) {
        bsdf.sheen = sheen_of(layers.sheen_color * left, layers.sheen_roughness, bsdf.facets.view.z);
        left -= largest(bsdf.sheen.albedo);
    }
    left = max(left, 0.0);

    float diffuse = left * (1.0 - layers.metallic) * (1.0 - layers.transmission);
    vec2 scattering = vec2(1.0);
    vec3 film = vec3(0.0);
    if (HAS(SPECULAR)) {
        scattering = single_scattering(bsdf.facets);
        const vec3 facing = layers.reflectance * layers.specular;
        vec3 metal_film = vec3(0.0);
        if (HAS(IRIDESCENCE) && layers.iridescence > 0.0) {
            film = film_reflectance(scattering.y, layers.film_ior, layers.film_thickness, facing);
            metal_film = film_reflectance(scattering.y, layers.film_ior, layers.film_thickness, layers.base_color);
        }
        const Reflector metal = filmed_reflector(layers, scattering, layers.base_color, 1.0, metal_film);
        const Reflector dielectric = filmed_reflector(layers, scattering, facing, layers.specular, film);
        add_reflector(bsdf.base, metal, left * layers.metallic);
        add_reflector(bsdf.base, dielectric, diffuse);
        diffuse *= max(1.0 - largest(dielectric.albedo), 0.0);
    }
    bsdf.glass = glass_of(layers, bsdf.facets, scattering.y, film, left * bsdf.transmission);
    bsdf.diffuse = layers.base_color * (diffuse * (1.0 - layers.translucency));
    bsdf.translucent = layers.translucent_color * (diffuse * layers.translucency);
    bsdf.roughness = dominant_roughness(bsdf);
    return layers.lacks_sharp_lobes ? without_sharp_lobes(bsdf) : bsdf;
}

// For a path that dispersion has already narrowed to one channel, which would otherwise be lost two times in three at
// each further interface.
Bsdf for_throughput(Bsdf bsdf, vec3 throughput) {
    const vec3 alive = vec3(greaterThan(throughput, vec3(0.0)));
    if (HAS(DISPERSION) && channel_sum(alive) == 1.0) {
        bsdf.glass.etas = vec3(dot(bsdf.glass.etas, alive));
    }
    return bsdf;
}

// The expected weight of sample_diffuse().
vec3 diffuse_albedo(Bsdf bsdf, vec3 wo) {
    return bsdf.diffuse + bsdf.translucent;
}

// The expected weight of sample_specular(), which includes what passes through glass.
vec3 specular_albedo(Bsdf bsdf, vec3 wo) {
    return bsdf.base.albedo + bsdf.glass.albedo + bsdf.sheen.albedo + bsdf.coat.albedo;
}

vec3 total_albedo(Bsdf bsdf, vec3 wo) {
    return diffuse_albedo(bsdf, wo) + specular_albedo(bsdf, wo);
}

#endif
