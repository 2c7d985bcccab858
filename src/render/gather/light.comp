// Lights each hit with one light sample and one probe, each with a ray to check that it is visible.
// A probe that a surface can see is on its side of every wall, so no light leaks, however thin the walls are.
#include "gpu/append.glsl"
#include "gpu/list_pass.glsl"
#include "render/gather/gathered.h"
#include "render/probes/probes.glsl"
#include "render/screen/screen.glsl"
#include "shading/hit.glsl"
#include "shading/random.glsl"

PARAMETERS(GatherLight);

const bool GLOSSY = (VARIANT & GATHER_GLOSSY) != 0u;
const bool PARTLY_GLASS = (VARIANT & GATHER_PARTLY_GLASS) != 0u;

// Radians across a ray, for choosing a texture's level.
const float RAY_WIDTH = GLOSSY ? 0.002 : 0.01;

// No ray goes on from a hit, so its highlights come from light samples alone. Those of a narrower lobe would be sparks.
const float LEAST_ROUGHNESS = 0.35;

vec3 sky_along(uint index, vec3 direction) {
    if (!GLOSSY) {
        return environment_without_peaks(pass.world.lights.environment, direction);
    }
    const float pdf = pass.origins.at[index].pdf;
    const uint first_sun = pdf > 0.0 ? pass.first_sun : 0u;  // Only a ray can show a sun in a sharp lobe
    return environment_along(pass.world.lights, first_sun, direction, pdf) +
           suns_along(pass.world.lights, first_sun, direction, pdf, 0u);
}

// Diffuse rays leave an emitter to the light samples that aim at it, and glossy rays share it with them.
vec3 emission_along(uint index, Ray ray, Hit hit, HitSurface surface) {
    vec3 emission = HAS(EMISSION) ? emission_at(pass.world.materials, surface.point, -ray.direction) : vec3(0.0);
    if (HAS(TRIANGLE_LIGHTS) && emission != vec3(0.0)) {
        const uint trail = trail_of(pass.world.lights, hit.instance, hit.triangle);
        if (GLOSSY) {
            const RayOrigin origin = pass.origins.at[index];
            const Receiver receiver = Receiver(ray.origin, unpack_receiver_normal(origin.normal));
            emission *= mis_weight(origin.pdf, local_pdf(pass.world.lights, receiver, trail, surface.triangle.corners,
                                                         surface.point.position));
        } else if (trail != 0u) {
            emission = vec3(0.0);
        }
    }
    if (GLOSSY && HAS(UNLIT) && pass.origins.at[index].pdf == 0.0) {
        emission += unlit_color_at(pass.world.materials, surface.point);
    }
    return emission;
}

HitLight lit = HitLight(uvec2(0u), uvec2(0u), uvec2(0u), 0u, ABSENT);
Ray light_ray = SKIPPED_RAY;
Ray probe_ray = SKIPPED_RAY;

// The specular lobe of a hit that is not lit as matte.
bool is_shiny = false;
Facets shiny_facets;
Reflector shiny_reflector;

vec3 caustic_albedo = vec3(0.0);

void sample_light(vec3 point, vec3 face, vec3 normal, vec3 albedo, vec3 u, float u_group) {
    const LightSample light = sample_lights(pass.world, Receiver(point, face), 0u, u, u_group);
    const float cosine = dot(face, light.direction) > 0.0 ? dot(normal, light.direction) : 0.0;
    if (cosine > 0.0 && light.light != vec3(0.0)) {
        const bool is_sun_or_lamp = light.pdf == 0.0 || (light.reach == UNLIMITED_REACH && light.peak_share == 1.0);
        vec3 value = max(albedo - (is_sun_or_lamp ? caustic_albedo : vec3(0.0)), 0.0) * (cosine / PI);
        if (GLOSSY && is_shiny) {
            value = max(value - shiny_reflector.albedo * (cosine / PI), 0.0) +
                    evaluate_reflection(shiny_facets, shiny_reflector, light.direction).value;
        }
        lit.direct = pack_light(value * light.light * light.peak_share);
        light_ray = Ray(point, light.reach, light.direction, MASK_ALL);
    }
}

void sample_probe(vec3 point, vec3 face, vec3 normal, vec3 albedo, vec2 u) {
    const ProbeChoice probe = choose_probe(pass.probes, point, face, u);
    lit.albedo = pack_reflectance(albedo);
    if (probe.slot != ABSENT) {
        const vec3 offset = probe.position - point;
        probe_ray = Ray(point, length(offset), robust_normalize(offset),
                        seeded(MASK_SOLID | MASK_BLENDED, uint(u.x * 16777216.0)));
        lit.probe = probe.slot | (probe.holds_light ? 0u : PROBE_IS_EMPTY);
        lit.indirect = pack_light(albedo * probe_irradiance(pass.probes.faces, probe.slot, normal));
    }
}

// Light that comes back from the screen's history settles slowly, so diffuse rays take it only over the short
// distances that probes cannot resolve.
const float SCREEN_RANGE = 2.0;  // Probe spacings

bool may_use_screen(Ray ray, Hit hit) {
    const float spacing = local_spacing(pass.probes.grid.at[0], pass.probes.resolution, ray.origin);
    return IS_SET(pass.screen.pixels) && (GLOSSY || hit.distance < SCREEN_RANGE * spacing);
}

HitSurface surface_met(Ray ray, Hit hit) {
    return hit_surface(pass.world.geometry, ray, hit, mat2x3(basis_around(ray.direction)) * (RAY_WIDTH * hit.distance));
}

// The first glass on the way may be partly opaque. The ray stops there by that share; returns its choice's weight.
float stop_at_glass(uint index, Ray ray, inout Hit hit, float u) {
    const Hit glass = pass.glass_hits.at[index];
    if (glass.instance == ABSENT) {
        return 1.0;
    }
    const float clear =
        coarse_bsdf_at(pass.world.materials, surface_met(ray, glass).point, -ray.direction).transmission;
    if (u < clear) {
        return 1.0 / clear;
    }
    hit = glass;
    pass.glass_rays.at[index].reach = 0.0;
    return 1.0 / (1.0 - clear);
}

#include "render/volumetric/gather_fog.glsl"

void main() {
    const uint index = thread_index();
    if (index >= pass.count.at[0]) {
        return;
    }
    const Ray ray = pass.rays.at[index];
    Hit hit = pass.hits.at[index];
    const uint key = scramble(floatBitsToUint(ray.direction.x) ^ ray.flags, pass.key);
    const vec3 choices = white_noise(key);
    const float weight = PARTLY_GLASS ? stop_at_glass(index, ray, hit, white_noise(key + 2u).y) : 1.0;

    // Where a probe is wanted: at a hit, or in the air where a short ray ends.
    vec3 point = ray.origin + ray.direction * ray.reach;
    vec3 face = vec3(0.0);
    vec3 normal = ray.direction;
    vec3 albedo = vec3(0.0);
    if (HAS(MEDIA) && scatters_in_fog(ray, hit, weight, key, point, albedo)) {
        normal = probe_normal_in_fog(ray.direction, key);
    } else if (hit.instance != ABSENT) {
        const HitSurface surface = surface_met(ray, hit);
        Layers layers = layers_at(pass.world.materials, surface.point, -ray.direction, true);
        layers.roughness = GLOSSY ? max(layers.roughness, LEAST_ROUGHNESS) : layers.roughness;
        const Bsdf bsdf = bsdf_of(layers, -ray.direction);
        albedo = max(total_albedo(bsdf, -ray.direction) - bsdf.glass.albedo, 0.0);

        // A translucent surface is lit on one of its sides, by their shares of its albedo.
        float side = 1.0;
        if (HAS(DIFFUSE_TRANSMISSION) && bsdf.translucent != vec3(0.0)) {
            const float chance = luminance(bsdf.translucent) / luminance(albedo);
            side = white_noise(key + 2u).x < chance ? -1.0 : 1.0;
            albedo = side < 0.0 ? bsdf.translucent / chance : (albedo - bsdf.translucent) / (1.0 - chance);
        }
        albedo *= weight;
        if ((VARIANT & GATHER_BESIDE_CAUSTICS) != 0u) {
            caustic_albedo = sharp_reflection(bsdf, -ray.direction).weight * weight;
        }
        face = bsdf.face * side;
        normal = bsdf.normal * side;
        point = lifted_point(surface, face).xyz;

        vec3 own = emission_along(index, ray, hit, surface) * weight;
        if (GLOSSY && HAS(SPECULAR) && bsdf.translucent == vec3(0.0)) {
            is_shiny = channel_sum(bsdf.base.albedo) > channel_sum(bsdf.diffuse);
            shiny_facets = bsdf.facets;
            shiny_reflector = NO_REFLECTOR;
            add_reflector(shiny_reflector, bsdf.base, weight);
        }
        const uint pixel = !is_shiny && may_use_screen(ray, hit) ? pixel_showing(pass.screen, point, normal) : ABSENT;
        if (pixel != ABSENT) {
            own += albedo * unpack_light(pass.screen.pixels.at[pixel].light).rgb;
            albedo = vec3(0.0);
            lit.indirect.x = LIT_BY_SCREEN;
        }
        lit.own = pack_light(own);
        if (HAS(DISTANT_LIGHTS | LOCAL_LIGHTS) && albedo != vec3(0.0)) {
            sample_light(point, face, normal, albedo, white_noise(key + 1u), choices.z);
        }
        if (is_shiny) {
            const float lean =
                channel_sum(shiny_reflector.albedo) / channel_sum(albedo) * (1.0 - layers.roughness * layers.roughness);
            normal = normalize(mix(normal, reflect(ray.direction, normal), lean));
        }
    } else if (ray.reach == UNLIMITED_REACH) {
        lit.own = pack_light(sky_along(index, ray.direction) * weight);
    } else if (ray.reach > 0.0) {
        albedo = vec3(weight);
    }
    if (albedo != vec3(0.0)) {
        sample_probe(point, face, normal, albedo, choices.xy);
    }

    pass.lit.at[index] = lit;
    uvec2 slots = uvec2(ABSENT);
    if (HAS(DISTANT_LIGHTS | LOCAL_LIGHTS) && light_ray.reach > 0.0) {
        slots.x = append_slot(pass.light_count);
        pass.light_rays.at[slots.x] = light_ray;
    }
    if (lit.probe != ABSENT) {
        slots.y = append_slot(pass.probe_count);
        pass.probe_rays.at[slots.y] = probe_ray;
    }
    pass.slots.at[index] = slots;
}
