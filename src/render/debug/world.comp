// Shows what camera rays meet first in a ray-tracing world, or how long they take to find it.
#include "gpu/pixel_pass.glsl"
#include "render/debug/colors.glsl"
#include "render/debug/passes.h"
#include "render/view.glsl"
#include "shading/random.glsl"

PARAMETERS(DebugWorld);

const float MOST_STEPS = 128.0;

vec3 hit_color(Ray ray, Hit hit) {
    const HitSurface surface = hit_surface(pass.world.geometry, ray, hit, mat2x3(0.0));
    const vec3 face = faceforward(surface.triangle.front, ray.direction, surface.triangle.front);
    const float shade = relief(face, -ray.direction);
    if (VARIANT == DEBUG_INSTANCES) {
        return displayed_as(mix(vec3(0.2), vec3(1.0), white_noise(scramble(hit.instance, 1u))) * shade);
    }
    // Each triangle is a little lighter or darker than its neighbours, which shows how fine the mesh is.
    const float facet = 0.55 + 0.45 * white_noise(scramble(hit.triangle, hit.instance)).x;
    return coarse_bsdf_at(pass.world.materials, surface.point, -ray.direction).layers.base_color * shade * facet;
}

void main() {
    if (!inside(this_pixel(), pass.size)) {
        return;
    }
    const uint index = tiled_index_of(sampled_pixel(this_pixel(), pass.view.size, pass.size), pass.view.size);
    vec3 color = vec3(0.0);
    if (VARIANT == DEBUG_COST) {
        color = displayed_as(heat(float(pass.steps.at[index]) / MOST_STEPS));
    } else if (pass.hits.at[index].instance != ABSENT) {
        color = hit_color(pass.rays.at[index], pass.hits.at[index]);
    }
    pass.picture.at[pixel_index(this_pixel(), pass.size)] = vec4(color, 1.0);
}
