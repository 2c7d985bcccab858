#include "gpu/pixel_pass.glsl"
#include "render/debug/passes.h"
#include "render/view.glsl"

PARAMETERS(DebugAim);

void main() {
    Ray ray = camera_ray(pass.view, vec2(this_pixel()) + 0.5, 0u);
    ray.flags |= RAY_MEETS_BLENDED;
    pass.rays.at[tiled_index()] = inside(this_pixel(), pass.view.size) ? ray : SKIPPED_RAY;
}
