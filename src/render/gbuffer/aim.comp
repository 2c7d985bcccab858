#include "gpu/pixel_pass.glsl"
#include "render/gbuffer/passes.h"
#include "render/view.glsl"
#include "shading/random.glsl"

PARAMETERS(GBufferAim);

void main() {
    const uint seed = scramble(tiled_index(), pass.moment.frame + pass.moment.seed);
    const vec2 jitter = pass.view.jitter + stagger_of(uvec2(this_pixel()), pass.stagger);
    Ray ray = camera_ray(pass.view, vec2(this_pixel()) + 0.5 + jitter, seed);
    ray.flags |= pass.flags;
    pass.rays.at[tiled_index()] = inside(this_pixel(), pass.view.size) ? ray : SKIPPED_RAY;
}
