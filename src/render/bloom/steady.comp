// A glint smaller than a pixel is met by a ray in some frames and not in others. Its wide glow would flicker with it.
#include "gpu/pixel_pass.glsl"
#include "render/bloom/passes.h"
#include "render/pixel_grid.glsl"
#include "render/view.glsl"

PARAMETERS(BloomSteady);

const float NEW_FRAME_WEIGHT = 0.2;

// A glow moves with its light, which may not be how the surface under it moves. So history is given up by this speed,
// in texels a frame.
const float FASTEST_FOLLOWED = 4.0;

void main() {
    if (!inside(this_pixel(), pass.grid.size)) {
        return;
    }
    const uint index = pixel_index(this_pixel(), pass.grid.size);
    const vec2 rendered_per_texel = vec2(pass.view.size) / vec2(pass.grid.size);
    const ivec2 rendered = clamp_pixel(ivec2((vec2(this_pixel()) + 0.5) * rendered_per_texel), pass.view.size);
    const vec2 motion = shortest_way(pass.view, pass.motions.at[pixel_index(rendered, pass.view.size)].offset);
    const vec2 way = motion * pass.frames_ago / rendered_per_texel;

    const ivec2 corner = this_pixel() + ivec2(floor(way));
    const vec4 earlier = bilinear_at(pass.earlier, pass.grid, corner, fract(way));
    const float weight = mix(NEW_FRAME_WEIGHT, 1.0, min(length(way) / FASTEST_FOLLOWED, 1.0));
    pass.glow.at[index] = mix(earlier, pass.glow.at[index], weight);
}
