// Moves each visible point that the coarse world buries to where its line of
// sight meets that world. Rays then start on the camera's side of every coarse
// wall, so they neither shadow themselves nor slip out of a room.
#include "gpu/pixel_pass.glsl"
#include "render/coarse/passes.h"
#include "render/gbuffer/surfaces.glsl"

PARAMETERS(CoarseSeat);

void main() {
    const uint slot = tiled_index();
    const uint index = pixel_index(this_pixel(), pass.surfaces.size);
    if (!has_surface(pass.surfaces, this_pixel())) {
        pass.rays.at[slot] = SKIPPED_RAY;
        return;
    }
    if (VARIANT == SEAT_LOOK_BACK) {
        const vec3 point = pass.surfaces.points.at[index].xyz;
        pass.rays.at[slot] =
            Ray(point, distance(point, pass.camera), unpack_direction(pass.surfaces.views.at[index]), MASK_SOLID);
    } else if (VARIANT == SEAT_KEEP_HIDDEN) {
        if (pass.hidden.at[slot] == 0u) {
            pass.rays.at[slot].reach = 0.0;
        }
    } else if (VARIANT == SEAT_APPROACH) {
        // Where the line comes from a mirror, or through the back of a wall, its
        // middle is the safest place to start.
        const Ray back = pass.rays.at[slot];
        const float free = pass.hits.at[slot].instance == ABSENT ? back.reach : 0.5 * pass.hits.at[slot].distance;
        pass.rays.at[slot] = Ray(back.origin + back.direction * free, free, -back.direction, MASK_SOLID);
    } else if (pass.hits.at[slot].instance == ABSENT) {
        pass.points.at[index] = pass.surfaces.points.at[index];
    } else {
        const Ray ray = pass.rays.at[slot];
        const HitSurface surface = hit_surface(pass.geometry, ray, pass.hits.at[slot], mat2x3(0.0));
        pass.points.at[index] =
            lifted_point(surface, faceforward(surface.point.front, ray.direction, surface.point.front));
    }
}
