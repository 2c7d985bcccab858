// Joins each surface to the shading points that earlier frames found for it, or for a surface close by.
#include "gpu/pixel_pass.glsl"
#include "render/final_gather/passes.h"
#include "render/paths/diffuse_ray.glsl"
#include "render/view.glsl"

PARAMETERS(GatherReconnect);

const float LEAST_AGREEMENT = 0.8;

// A point that is this many times likelier from here than from where it was found would be a spark.
const float MOST_WEIGHT = 4.0;

// Within this many pixels of the ray that found it, in a scene at rest, a point is known to be visible.
const float SAME_PLACE = 1.5;

// The pixel that showed this surface then, or ABSENT. A mirror's image is looked for where it is now.
uint pixel_then(GatherAge age, vec3 position, bool is_image) {
    ivec2 pixel = this_pixel();
    if (!is_image) {
        const vec3 seen = (position - age.view.origin) * age.view.axes;
        const vec2 place = clamp(project(age.view, seen) - age.view.jitter, vec2(0.0), vec2(age.view.size) - 0.5);
        pixel = ivec2(place);
    }
    return inside(pixel, uvec2(age.view.size.x, age.height)) ? pixel_index(pixel, age.view.size) : ABSENT;
}

// Returns whether the point is accepted. The ray has no reach if it need not be traced.
bool reconnect(Surface surface, ShadingPoint point, float pixel_width, out Ray ray, out LobeLight light) {
    ray = SKIPPED_RAY;
    light = LobeLight(vec3(0.0), vec3(0.0));
    const vec3 moved = point.origin - surface.lifted.xyz;
    const vec3 normal_then = unpack_direction(point.origin_normal);
    if (point.origin_normal == NO_DIRECTION || length(moved) > pass.most_distance ||
        dot(normal_then, surface.bsdf.normal) < LEAST_AGREEMENT) {
        return false;
    }
    if (point.stretch.direction == NO_DIRECTION) {
        return true;  // A sample that found no light is a sample all the same
    }
    const vec3 direction_then = unpack_direction(point.stretch.direction);
    const bool is_sky = point.stretch.distance == UNLIMITED_REACH;
    const vec3 offset = is_sky ? direction_then : moved + direction_then * point.stretch.distance;
    const vec3 direction = robust_normalize(offset);

    // The ratio of the point's densities by area, from here and from there.
    float weight = abs(dot(surface.bsdf.normal, direction)) / max(abs(dot(normal_then, direction_then)), 1e-4);
    if (!is_sky) {
        const vec3 normal = unpack_direction(point.stretch.normal);
        const float nearness = point.stretch.distance / length(offset);
        weight *= dot(normal, direction) / min(dot(normal, direction_then), -1e-4) * nearness * nearness;
    }
    const float side = dot(direction_then, normal_then);
    if (!(weight > 0.0 && weight < MOST_WEIGHT) || dot(direction, surface.bsdf.face) * side <= 0.0) {
        return false;
    }
    light = lobe_light(surface, direction, unpack_light(point.radiance).rgb * weight, pass.glossy_roughness);
    if (pass.changing != 0u || length(moved) > SAME_PLACE * pixel_width) {
        // Short of the point, whose packed direction is not exact. The first glass on the way is the point itself.
        ray = leaving_ray(surface.lifted, surface.bsdf.face, direction,
                          is_sky ? UNLIMITED_REACH : 0.99 * length(offset), MASK_SOLID);
    }
    return true;
}

void main() {
    if (!has_surface(pass.surfaces, this_pixel())) {
        return;
    }
    const uint index = pixel_index(this_pixel(), pass.surfaces.size);
    const Surface surface = surface_at(pass.surfaces, this_pixel());
    const bool is_image =
        (pass.surfaces.views.at[index] & SEEN_INDIRECTLY) != 0u || this_pixel().y >= int(pass.view.size.y);
    const float pixel_width = pixel_extent(pass.view, 1.0 / pass.surfaces.guides.at[index].inverse_depth).y /
                              max(dot(surface.wo, surface.bsdf.face), 0.25);
    const GatherSum sum = pass.sums.at[index];
    LobeLight total = LobeLight(unpack_light(sum.diffuse).rgb, unpack_light(sum.specular).rgb);
    float count = sum.count;

    Ray rays[GATHER_AGES_PER_PASS];
    LobeLight lights[GATHER_AGES_PER_PASS];
    uint wanted = 0u;
    [[unroll]] for (uint age = 0u; age < GATHER_AGES_PER_PASS; ++age) {
        rays[age].reach = 0.0;
        const uint then = age < pass.age_count ? pixel_then(pass.ages[age], surface.lifted.xyz, is_image) : ABSENT;
        if (then != ABSENT && reconnect(surface, pass.ages[age].points.at[then], pixel_width, rays[age], lights[age])) {
            if (rays[age].reach > 0.0) {
                ++wanted;
            } else {
                total = LobeLight(total.diffuse + lights[age].diffuse, total.specular + lights[age].specular);
                ++count;
            }
        }
    }
    pass.sums.at[index] = GatherSum(pack_light(total.diffuse), pack_light(total.specular), count);

    const uint in_subgroup = subgroupAdd(wanted);
    uint slot = 0u;
    if (subgroupElect() && in_subgroup > 0u) {
        slot = atomicAdd(pass.count.at[0], in_subgroup);
    }
    slot = subgroupBroadcastFirst(slot) + subgroupExclusiveAdd(wanted);
    [[unroll]] for (uint age = 0u; age < GATHER_AGES_PER_PASS; ++age) {
        if (rays[age].reach > 0.0) {
            pass.rays.at[slot] = rays[age];
            pass.pending.at[slot++] =
                Reconnection(pack_light(lights[age].diffuse), pack_light(lights[age].specular), index);
        }
    }
}
