// History and filter know only whole pixels, so they would blur a shadow whose edge is narrower than one. There the
// frame's own ray is the better answer, and anti-aliasing averages it as it does any other edge.
#include "gpu/pixel_pass.glsl"
#include "render/sun/passes.h"
#include "shading/packing.glsl"
#include "shading/sampling.glsl"

PARAMETERS(SunSharpen);

// The range of the denoised visibility among a pixel's neighbours, from a soft edge to a hard one.
const vec2 STEEPNESS = vec2(0.5, 0.9);

void main() {
    const uint index = pixel_index(this_pixel(), pass.size);
    if (!inside(this_pixel(), pass.size) || pass.guides.at[index].inverse_depth <= 0.0) {
        return;
    }
    const vec3 own = unpack_light(pass.visibility.at[index]).rgb;
    const vec4 denoised = unpack_light(pass.denoised.at[index]);
    if (own == denoised.rgb) {
        return;
    }
    vec2 range = vec2(luminance(denoised.rgb));
    [[unroll]] for (int tap = 0; tap < 9; ++tap) {
        const uint other = pixel_index(clamp_pixel(this_pixel() + ivec2(tap % 3, tap / 3) - 1, pass.size), pass.size);
        if (tap != 4 && pass.guides.at[other].inverse_depth > 0.0) {
            const float visibility = luminance(unpack_light(pass.denoised.at[other]).rgb);
            range = vec2(min(range.x, visibility), max(range.y, visibility));
        }
    }
    const float sharpness = max(smoothstep(STEEPNESS.x, STEEPNESS.y, range.y - range.x), pass.least_sharpness);
    pass.visibility.at[index] = pack_light(mix(denoised.rgb, own, sharpness));
}
