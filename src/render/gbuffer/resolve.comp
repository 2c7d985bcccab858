// Turns the hits of lines of sight into the G-buffer, or sends the lines on.
#include "gpu/append.glsl"
#include "gpu/list_pass.glsl"
#include "gpu/pixels.glsl"
#include "render/gbuffer/passes.h"
#include "render/step_back.glsl"
#include "render/view.glsl"
#include "shading/packing.glsl"
#include "shading/random.glsl"

PARAMETERS(GBufferResolve);

const bool FROM_CAMERA = (VARIANT & GBUFFER_FROM_CAMERA) != 0u;
const bool LAYERED = (VARIANT & GBUFFER_LAYERED) != 0u;
const bool BLENDS = (VARIANT & GBUFFER_BLENDS) != 0u;

void enqueue(Sightline line, Ray ray) {
    ray.flags = (ray.flags & ~RAY_MEETS_BLENDED) + (1u << RAY_SEED_SHIFT) + pass.next_flags;
    const uint slot = append_slot(pass.next_count);
    pass.next_rays.at[slot] = ray;
    pass.next_sightlines.at[slot] = line;
}

#include "render/gbuffer/store.glsl"

#include "render/gbuffer/glints.glsl"

#include "render/gbuffer/branches.glsl"

void add_emission(Sightline line, vec3 light) {
    if (light != vec3(0.0)) {
        const vec3 earlier = unpack_light(pass.emission.at[line.target]).rgb;
        pass.emission.at[line.target] = pack_light(earlier + light * line.throughput);
    }
}

void reach_sky(Sightline line, Ray ray) {
    LightTable lights = pass.world.lights;
    const bool is_camera_ray = FROM_CAMERA || (BLENDS && (ray.flags & RAY_SKIPS_BACKS) != 0u);
    add_emission(line, is_camera_ray ? backdrop(pass.view, lights, ray.direction)
                                     : environment_along(lights, 0u, ray.direction, 0.0) +
                                           suns_along(lights, 0u, ray.direction, 0.0, 0u));
    if (is_camera_ray && IS_SET(pass.coverage)) {
        pass.coverage.at[line.target] = pack_light(1.0 - line.throughput);
    }
    if (line.role != LINE_IS_GLINT) {
        store_nothing(line);
    }
}

// Well-spread noise moves in step from one frame to the next, so only one choice along a line can use it: the first
// that is left to chance, which comes after the split.
vec3 choices_of(Sightline line) {
    const uint key = scramble(16u + pass.bounce, pass.moment.seed);
    return pass.bounce == 1u ? screen_noise(ivec2(pixel_of(line)), pass.moment.frame, key)
                             : white_noise(scramble(line.target, scramble(pass.moment.frame, key)));
}

void main() {
    const uint index = thread_index();
    Sightline line;
    mat2x3 axes;
    if (FROM_CAMERA) {
        const ivec2 pixel = tiled_pixel(index, pass.view.size);
        if (!inside(pixel, pass.view.size)) {
            return;
        }
        const float near = pass.view.near;
        line = Sightline(vec3(1.0), pixel_index(pixel, pass.view.size), 0u, 0u, near, near, 1.0, IN_AIR, LINE_MAY_SPLIT,
                         vec3(0.0), 0.0);
        axes = mat2x3(pass.view.axes * axes_at(pass.view, place_of(line)));
        pass.emission.at[line.target] = uvec2(0u);
        if (IS_SET(pass.coverage)) {
            pass.coverage.at[line.target] = pack_light(vec3(1.0));
        }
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
    if (hit.instance == ABSENT) {
        reach_sky(line, ray);
        follow_glint(line, ray.flags);
        return;
    }

    line.throughput *= transmittance_within(pass.world.materials, line.media, hit.distance);
    const float depth_per_metre =
        is_orthographic(pass.view) ? 1.0 : 1.0 / length(unproject(pass.view, place_of(line), 1.0));
    line.travelled += hit.distance * depth_per_metre;
    line.depth = max(line.depth + hit.distance * depth_per_metre * line.flatness, 1e-20);

    const vec3 wo = -ray.direction;
    const vec2 footprint = pixel_extent(pass.view, place_of(line), line.travelled) * pass.texture_footprint;
    HitSurface surface =
        hit_surface(pass.world.geometry, ray, hit, mat2x3(axes[0] * footprint.x, axes[1] * footprint.y));
    if (pass.first_simplified != ABSENT &&
        pass.world.geometry.instances.at[hit.instance].streams.triangles + hit.triangle >= pass.first_simplified) {
        // Rays meet the full mesh, so they must start clear of that.
        surface.triangle.rounding += pass.detail_error * pixel_extent(pass.view, line.travelled).y;
    }
    const Bsdf bsdf = bsdf_among(pass.world.materials, surface.point, wo, line.media);
    const vec3 u = choices_of(line);
    const Meeting meeting = Meeting(ray, axes, surface, bsdf, u);
    if (BLENDS && (ray.flags & RAY_MEETS_BLENDED) != 0u && !blend(line, meeting)) {
        return;
    }
    add_emission(line, (HAS(EMISSION) ? emission_at(pass.world.materials, surface.point, wo) : vec3(0.0)) +
                           (HAS(UNLIT) ? unlit_color_at(pass.world.materials, surface.point) : vec3(0.0)));

    uint taken = 0u;
    const bool may_go_on =
        LAYERED && IS_SET(pass.next_count) && (pass.bounce < pass.mirror_bounces || bsdf.transmission > 0.0);
    if (!may_go_on || branch_out(line, meeting, taken)) {
        if (line.role != LINE_IS_GLINT) {
            store_surface(line, axes, surface, bsdf, wo, taken);
        }
        follow_glint(line, ray.flags);
    }
}
