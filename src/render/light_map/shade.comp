#include "gpu/list_pass.glsl"
#include "render/light_map/flux.glsl"
#include "shading/packing.glsl"

PARAMETERS(LightMapShade);

// A narrower lobe would show each virtual light as a spot, and a wider one is as good as matte.
const vec2 GLOSSY_ROUGHNESS = vec2(0.25, 0.6);

// Of the von Mises-Fisher lobe that is as wide as a GGX reflection.
float mean_cosine(float roughness) {
    const float alpha = roughness * roughness;
    const float sharpness = 0.5 / (alpha * alpha);
    return 1.0 / tanh(min(sharpness, 10.0)) - 1.0 / sharpness;
}

void main() {
    const uint index = thread_index();
    const uint area = pass.map.side * pass.map.side;
    if (index >= area * pass.map.view_count) {
        return;
    }
    const Hit hit = pass.map.hits.at[index];
    if (hit.instance == ABSENT) {
        pass.texels.at[index] = LightTexel(vec3(0.0), 0u, uvec2(0u), 0u, 0u, 0u, 0u, 0.0, ABSENT);
        return;
    }
    const Ray ray = pass.map.rays.at[index];
    const vec3 wo = -ray.direction;
    const float beam = beam_area(pass.map.views.at[index / area], ray, hit.distance);
    const HitSurface surface = hit_surface(pass.world.geometry, ray, hit, mat2x3(basis_around(wo)) * sqrt(beam));
    Bsdf bsdf = coarse_bsdf_at(pass.world.materials, surface.point, wo);
    if (HAS(SPECULAR) && pass.leaves_sharp_lobes != 0u) {
        bsdf = without_sharp_lobes(bsdf);
    }
    const vec3 specular = max(specular_albedo(bsdf, wo) - bsdf.glass.albedo, 0.0);
    const bool is_glossy = HAS(SPECULAR) && bsdf.roughness < GLOSSY_ROUGHNESS.y;
    const vec3 diffuse = diffuse_albedo(bsdf, wo) + (is_glossy ? vec3(0.0) : specular);
    const vec2 shape = vec2(mean_cosine(max(bsdf.roughness, GLOSSY_ROUGHNESS.x)), 1.0 - 2.0 * translucent_chance(bsdf));
    pass.texels.at[index] =
        LightTexel(surface.point.position, pack_direction(bsdf.face),
                   pack_light(texel_flux(pass.world.lights, pass.map, index)), pack_reflectance(diffuse),
                   is_glossy ? pack_reflectance(specular) : 0u, pack_direction(reflect(ray.direction, bsdf.normal)),
                   packHalf2x16(shape), beam / max(dot(wo, bsdf.face), 0.1), surface.point.material);
}
