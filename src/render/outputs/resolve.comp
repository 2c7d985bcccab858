#include "gpu/pixel_pass.glsl"
#include "render/outputs/passes.h"
#include "render/step_back.glsl"
#include "render/view.glsl"

PARAMETERS(OutputsResolve);

// `offset` leads from the earlier camera to the earlier point.
vec2 motion_toward(vec3 offset) {
    const View before = pass.previous_view;
    const vec2 place = calibrated_place(pass.previous_lens, project(before, offset * before.axes));
    const vec2 scale = vec2(pass.lens.size) / vec2(pass.previous_lens.size);
    return shortest_way(pass.view, clamp(place * scale - vec2(this_pixel()) - 0.5, -1e5, 1e5));
}

void main() {
    if (!inside(this_pixel(), pass.lens.size)) {
        return;
    }
    const uint index = pixel_index(this_pixel(), pass.lens.size);
    const Ray ray = pass.rays.at[tiled_index()];
    const Hit hit = pass.hits.at[tiled_index()];
    const bool is_sky = hit.instance == ABSENT;
    const vec3 offset = ray.origin - pass.view.origin + ray.direction * (is_sky ? 1.0 : hit.distance);
    vec3 normal = vec3(0.0);
    vec3 albedo = vec3(0.0);
    vec3 shift = vec3(0.0);
    if (VARIANT != 0u && !is_sky) {
        const vec2 extent = pixel_extent(pass.view, depth_of(pass.view, offset * pass.view.axes));
        const HitSurface surface = hit_surface(pass.world.geometry, ray, hit,
                                               mat2x3(pass.view.axes[0] * extent.x, pass.view.axes[1] * extent.y));
        if ((VARIANT & OUTPUTS_SHADE) != 0u) {
            const Layers layers = layers_at(pass.world.materials, surface.point, -ray.direction, false);
            normal = layers.normal;
            albedo = layers.base_color + unlit_color_at(pass.world.materials, surface.point);
        }
        if ((VARIANT & OUTPUTS_MOTION) != 0u && hit.instance >= pass.first_moving) {
            shift = step_back(pass.world.geometry, pass.previous_transforms, surface);
        }
    }
    if (IS_SET(pass.depth)) {
        pass.depth.at[index] = is_sky ? uintBitsToFloat(0x7F800000u) : depth_of(pass.view, offset * pass.view.axes);
    }
    if (IS_SET(pass.normal)) {
        pass.normal.at[index] = normal;
    }
    if (IS_SET(pass.albedo)) {
        pass.albedo.at[index] = albedo;
    }
    if (IS_SET(pass.instance)) {
        const bool is_landscape = !is_sky && hit.instance >= pass.node_instances;
        pass.instance.at[index] =
            is_landscape ? ONLY_MATERIAL | pass.world.geometry.instances.at[hit.instance].material : hit.instance;
    }
    if ((VARIANT & OUTPUTS_MOTION) != 0u) {
        const vec3 travel = is_sky ? vec3(0.0) : pass.view.origin - pass.previous_view.origin;
        const bool rests = shift == vec3(0.0) && shows_the_same(pass.view, pass.previous_view);
        pass.motion.at[index] = rests ? vec2(0.0) : motion_toward(offset + shift + travel);
    }
}
