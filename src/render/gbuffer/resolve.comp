// Turns the hits of lines of sight into the G-buffer, or sends the lines on through sharp mirrors and glass
// (primary surface replacement: Zimmer et al. 2015).
#include "gpu/append.glsl"
#include "gpu/list_pass.glsl"
#include "gpu/pixels.glsl"
#include "render/gbuffer/passes.h"
#include "render/view.glsl"
#include "shading/packing.glsl"

PARAMETERS(GBufferResolve);

const bool FROM_CAMERA = (VARIANT & GBUFFER_FROM_CAMERA) != 0u;
const bool LAYERED = (VARIANT & GBUFFER_LAYERED) != 0u;

#include "render/gbuffer/store.glsl"

const float NEGLIGIBLE_SHARE = 0.004;

// A curved mirror or lens shows a small image close to its own surface.
const float CURVED_FLATNESS = 0.03;

void add_emission(Sightline line, vec3 light) {
    if (FROM_CAMERA) {
        pass.emission.at[line.target] = pack_light(light);
    } else if (light != vec3(0.0)) {
        pass.emission.at[line.target] =
            pack_light(unpack_light(pass.emission.at[line.target]).rgb + light * line.throughput);
    }
}

void send_on(Sightline line, mat2x3 axes, HitSurface surface, Bsdf bsdf, Ray ray, SharpBranch branch) {
    if (dot(branch.direction, bsdf.face) > 0.0) {
        axes = mat2x3(reflect(axes[0], bsdf.normal), reflect(axes[1], bsdf.normal));
    } else {
        line.medium = medium_beyond(surface, bsdf, line.medium);
    }
    if (dot(bsdf.normal, bsdf.face) < 0.99999 && dot(branch.direction, ray.direction) < 0.99999) {
        line.flatness = CURVED_FLATNESS;
    }
    line.throughput *= branch.weight;
    line.right = pack_direction(axes[0]);
    line.down = pack_direction(axes[1]);
    const uint slot = append_slot(pass.next_count);
    const uint flags = (ray.flags + (1u << RAY_SEED_SHIFT)) & ~RAY_SKIPS_BACKS;
    pass.next_rays.at[slot] =
        leaving_ray(lifted_point(surface, bsdf.face), bsdf.face, branch.direction, UNLIMITED_REACH, flags);
    pass.next_sightlines.at[slot] = line;
}

// Decides what this surface's layer shows, and what goes to the second layer. Returns whether the surface itself is to
// be stored, and then `line` says where and `taken` without which lobes.
bool branch_out(inout Sightline line, mat2x3 axes, HitSurface surface, Bsdf bsdf, Ray ray, out uint taken) {
    const vec3 wo = -ray.direction;
    const SharpBranch reflection = sharp_reflection(bsdf, wo);
    const SharpBranch refraction = sharp_refraction(bsdf, wo);
    const float reflected = largest(reflection.weight);
    const float refracted = largest(refraction.weight);
    taken = 0u;
    if (reflected + refracted == 0.0) {
        return true;
    }
    const float scattered = largest(total_albedo(without_sharp_lobes(bsdf), wo));
    const bool scatters = scattered > NEGLIGIBLE_SHARE;

    if (line.may_split == 0u || (!scatters && refracted == 0.0)) {
        if (scatters && scattered >= max(reflected, refracted) * 0.25) {
            return true;
        }
        // One branch stands for both. It takes what the other has beyond plain glass's loss, so rims are not dark.
        SharpBranch stronger = reflected > refracted ? reflection : refraction;
        stronger.weight *= 1.0 + max(min(reflected, refracted) - 0.05, 0.0) / max(reflected, refracted);
        send_on(line, axes, surface, bsdf, ray, stronger);
        return false;
    }

    line.may_split = 0u;
    Sightline second = line;
    second.target += layer_area();
    if (refracted > 0.0) {
        send_on(line, axes, surface, bsdf, ray, refraction);
        if (scatters) {
            line = second;
            taken = REFRACTION_TAKEN;
            return true;
        }
    }
    if (reflected > 0.0) {
        send_on(second, axes, surface, bsdf, ray, reflection);
    }
    taken = REFLECTION_TAKEN;
    return scatters;
}

void main() {
    const uint index = thread_index();
    Sightline line;
    mat2x3 axes = mat2x3(pass.view.axes);
    if (FROM_CAMERA) {
        const ivec2 pixel = tiled_pixel(index, pass.view.size);
        if (!inside(pixel, pass.view.size)) {
            return;
        }
        const float near = pass.view.near;
        line = Sightline(vec3(1.0), pixel_index(pixel, pass.view.size), 0u, 0u, near, near, 1.0, ABSENT, 1u, 0u);
        if (LAYERED) {
            pass.guides.at[line.target + layer_area()] = Guide(0.0, 0u);
            pass.emission.at[line.target + layer_area()] = uvec2(0u);
        }
    } else {
        if (index >= pass.count.at[0]) {
            return;
        }
        line = pass.sightlines.at[index];
        axes = mat2x3(unpack_direction(line.right), unpack_direction(line.down));
    }

    const Ray ray = pass.rays.at[index];
    const Hit hit = pass.hits.at[index];
    if (FROM_CAMERA && IS_SET(pass.coverage)) {
        pass.coverage.at[line.target] = pack_light(vec3(hit.instance == ABSENT ? 0.0 : 1.0));
    }
    if (hit.instance == ABSENT) {
        LightTable lights = pass.world.lights;
        add_emission(line, FROM_CAMERA ? backdrop(pass.view, lights, ray.direction)
                                       : environment_along(lights, 0u, ray.direction, 0.0) +
                                             suns_along(lights, 0u, ray.direction, 0.0, 0u));
        store_nothing(line);
        return;
    }

    if (HAS(TRANSMISSION) && line.medium != ABSENT) {
        line.throughput *= exp(-absorption_of(pass.world.materials, line.medium) * hit.distance);
    }
    const float depth_per_metre =
        is_orthographic(pass.view) ? 1.0 : 1.0 / length(unproject(pass.view, place_of(line), 1.0));
    line.travelled += hit.distance * depth_per_metre;
    line.depth = max(line.depth + hit.distance * depth_per_metre * line.flatness, 1e-20);

    const vec3 wo = -ray.direction;
    const vec2 footprint = pixel_extent(pass.view, line.travelled) * pass.texture_footprint;
    const HitSurface surface =
        hit_surface(pass.world.geometry, ray, hit, mat2x3(axes[0] * footprint.x, axes[1] * footprint.y));
    add_emission(line, (HAS(EMISSION) ? emission_at(pass.world.materials, surface.point, wo) : vec3(0.0)) +
                           (HAS(UNLIT) ? unlit_color_at(pass.world.materials, surface.point) : vec3(0.0)));

    const Bsdf bsdf = bsdf_at(pass.world.materials, surface.point, wo);
    uint taken = 0u;
    if (!LAYERED || !IS_SET(pass.next_count) || branch_out(line, axes, surface, bsdf, ray, taken)) {
        store_surface(line, axes, surface, bsdf, wo, taken);
    }
}
