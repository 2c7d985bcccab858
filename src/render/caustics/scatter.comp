// Sends a photon on from a sharp mirror or glass, or leaves it on the first other surface after one.
#include "gpu/append.glsl"
#include "gpu/list_pass.glsl"
#include "render/caustics/grid.glsl"
#include "render/light_map/flux.glsl"
#include "shading/packing.glsl"

PARAMETERS(CausticsScatter);

const bool FROM_LIGHT = VARIANT == CAUSTICS_FROM_LIGHT;

void land(FlyingPhoton photon, vec3 point, vec3 direction, vec3 face) {
    const uint next =
        atomicExchange(pass.grid.buckets.at[photon_bucket(pass.grid, photon_cell(pass.grid, point))], photon.texel);
    pass.grid.photons.at[photon.texel] =
        LandedPhoton(point, next, pack_light(photon.flux), pack_direction(direction), pack_direction(face));
}

void main() {
    const uint index = thread_index();
    if (index >= pass.count.at[0] || pass.hits.at[index].instance == ABSENT) {
        return;
    }
    const Ray ray = pass.rays.at[index];
    const Hit hit = pass.hits.at[index];
    FlyingPhoton photon;
    if (FROM_LIGHT) {
        photon = FlyingPhoton(texel_flux(pass.world.lights, pass.map, index), index, IN_AIR);
    } else {
        photon = pass.photons.at[index];
    }
    photon.flux *= transmittance_within(pass.world.materials, photon.media, hit.distance);

    const vec3 wo = -ray.direction;
    const HitSurface surface = hit_surface(pass.world.geometry, ray, hit, mat2x3(0.0));
    const Bsdf bsdf = bsdf_among(pass.world.materials, surface.point, wo, photon.media);
    const SharpBranch reflection = sharp_reflection(bsdf, wo);
    SharpBranch refraction = sharp_refraction(bsdf, wo);
    if (HAS(ROUGH_TRANSMISSION) && !bsdf.glass.sharp) {
        refraction =
            SharpBranch(ray.direction, bsdf.glass.albedo * float(bsdf.transmission > 0.0));  // As a shadow ray would
    }

    // Direct light has counted what the first surface keeps.
    const vec3 strengths = vec3(largest(reflection.weight), largest(refraction.weight),
                                FROM_LIGHT ? 0.0 : largest(diffuse_albedo(bsdf, wo)));
    const float total = strengths.x + strengths.y + strengths.z;
    if (!(total > 0.0) || photon.flux == vec3(0.0)) {
        return;
    }
    const ivec2 texel = ivec2(photon.texel % pass.map.side, photon.texel / pass.map.side);
    const float choice = screen_noise(texel, pass.turn, pass.key).z * total;
    if (choice >= strengths.x + strengths.y) {
        photon.flux *= total / strengths.z;
        land(photon, surface.point.position, ray.direction, bsdf.face);
    } else if (IS_SET(pass.next_count)) {
        const bool reflects = choice < strengths.x;
        const SharpBranch branch = reflects ? reflection : refraction;
        photon.flux *= branch.weight * (total / (reflects ? strengths.x : strengths.y));
        photon.media = reflects ? photon.media : media_beyond(photon.media, surface.point, bsdf);
        const uint slot = append_slot(pass.next_count);
        pass.next_rays.at[slot] =
            leaving_ray(lifted_point(surface, bsdf.face), bsdf.face, branch.direction, UNLIMITED_REACH, ray.flags);
        pass.next_photons.at[slot] = photon;
    }
}
