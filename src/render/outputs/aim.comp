#include "gpu/pixel_pass.glsl"
#include "render/outputs/passes.h"
#include "render/view.glsl"
#include "shading/random.glsl"

PARAMETERS(OutputsAim);

void main() {
    Ray ray = SKIPPED_RAY;
    if (inside(this_pixel(), pass.lens.size)) {
        const bool is_centred = pass.turn == ABSENT;
        const vec3 u = is_centred ? vec3(0.5) : stratified_noise(pass.turn, scramble(tiled_index(), pass.seed));
        ray = camera_ray(pass.view, pinhole_place(pass.lens, vec2(this_pixel()) + u.xy), uint(u.z * 65536.0));
        ray.flags |= is_centred ? RAY_MEETS_BLENDED : 0u;
    }
    pass.rays.at[tiled_index()] = ray;
}
