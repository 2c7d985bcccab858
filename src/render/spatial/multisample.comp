// Averages a pixel's visibility samples. Those on the triangle at its centre take the centre's colour. Any other
// triangle is shaded once, with its own material, under the denoised light of the most alike pixel around.
#include "gpu/pixel_pass.glsl"
#include "render/compose/reflected.glsl"
#include "render/spatial/passes.h"
#include "render/volumetric/volume.glsl"

PARAMETERS(SpatialMultisample);

bool same_triangle(Hit first, Hit second) {
    return first.instance == second.instance && (first.instance == ABSENT || first.triangle == second.triangle);
}

struct Neighbour {
    uint index;       // ABSENT if no surface is near
    bool shows_more;  // Than the surface itself: it is a mirror, glass or blended, of the same instance
};

Neighbour most_alike(Hit hit, vec3 normal) {
    const uvec2 size = pass.view.size;
    Neighbour best = Neighbour(ABSENT, false);
    float least = 1e30;
    for (int tap = 0; tap < 9; ++tap) {
        const ivec2 offset = ivec2(tap % 3, tap / 3) - 1;
        const ivec2 pixel = clamp_pixel(this_pixel() + offset, size);
        const uint index = pixel_index(pixel, size);
        const Hit other = pass.camera_hits.at[tiled_index_of(pixel, size)];
        const Guide guide = pass.surfaces.guides.at[index];
        const bool shows_more =
            guide.inverse_depth <= 0.0 || (pass.surfaces.views.at[index] & (SEEN_INDIRECTLY | REFLECTION_TAKEN)) != 0u;
        if (other.instance == ABSENT || (shows_more && other.instance != hit.instance)) {
            continue;
        }
        const float turn = shows_more ? 0.0 : distance(unpackSnorm4x8(guide.normal).xyz, normal);
        const float gap = abs(other.distance - hit.distance) / (other.distance + hit.distance + 1e-30);
        const float unlike = 0.01 * float(dot(offset, offset)) + turn + 20.0 * gap +
                             float(other.instance != hit.instance) - float(same_triangle(other, hit));
        if (unlike < least) {
            least = unlike;
            best = Neighbour(index, shows_more);
        }
    }
    return best;
}

vec3 veiled(vec3 light, Ray ray, Hit hit) {
    const vec2 share = (vec2(this_pixel()) + 0.5) / vec2(pass.view.size);
    return HAS(MEDIA) && IS_SET(pass.volume.sums)
               ? behind_media(pass.volume, pass.world.lights.media, pass.view, ray, hit, share, light)
               : light;
}

vec4 shade(Ray ray, Hit hit) {
    const bool shows_emission = (VARIANT & COMPOSE_DIRECT) != 0u;
    if (hit.instance == ABSENT) {
        const vec3 sky = shows_emission ? backdrop(pass.view, pass.world.lights, ray.direction) : vec3(0.0);
        return vec4(VARIANT == COMPOSE_OCCLUSION ? vec3(1.0) : veiled(sky, ray, hit), pass.transparent == 0u);
    }
    const vec3 wo = -ray.direction;
    const vec2 place = vec2(this_pixel()) + 0.5;
    const vec2 footprint = pixel_extent(pass.view, place, hit.distance);
    const mat3 axes = pass.view.axes * axes_at(pass.view, place);
    const HitSurface surface =
        hit_surface(pass.world.geometry, ray, hit, mat2x3(axes[0] * footprint.x, axes[1] * footprint.y));
    const Bsdf bsdf = bsdf_among(pass.world.materials, surface.point, wo, IN_AIR);
    const Neighbour lender = most_alike(hit, bsdf.normal);
    if (lender.shows_more || VARIANT == COMPOSE_OCCLUSION) {
        return lender.index == ABSENT ? vec4(1.0) : pass.centers.at[lender.index];
    }
    vec3 light = lender.index == ABSENT ? vec3(0.0) : reflected_light(pass.lighting, lender.index, bsdf, wo);
    if (shows_emission) {
        light += (HAS(EMISSION) ? emission_at(pass.world.materials, surface.point, wo) : vec3(0.0)) +
                 (HAS(UNLIT) ? unlit_color_at(pass.world.materials, surface.point) : vec3(0.0));
    }
    return vec4(veiled(light, ray, hit), 1.0);
}

void main() {
    if (!inside(this_pixel(), pass.view.size)) {
        return;
    }
    const uint index = pixel_index(this_pixel(), pass.view.size);
    const uint first = tiled_index() * pass.samples;
    vec4 sum = vec4(0.0);
    for (uint waiting = (1u << pass.samples) - 1u; waiting != 0u;) {
        const uint leader = first + uint(findLSB(waiting));
        const Hit hit = pass.hits.at[leader];
        uint alike = 0u;
        for (uint number = leader - first; number < pass.samples; ++number) {
            alike |= same_triangle(pass.hits.at[first + number], hit) ? 1u << number : 0u;
        }
        waiting &= ~alike;
        const bool is_central = same_triangle(hit, pass.camera_hits.at[tiled_index()]);
        sum += (is_central ? pass.centers.at[index] : shade(pass.rays.at[leader], hit)) * float(bitCount(alike));
    }
    pass.picture.at[index] = sum / float(pass.samples);
}
