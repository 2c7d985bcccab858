// Denoised light is smooth but blurred, and the frame's own is exact but noisy. A still averages the noise away, so the
// longer it lasts, the more of the frame's own light is put back: as much as gives the least squared error.
#include "gpu/pixel_pass.glsl"
#include "render/denoise/passes.h"
#include "shading/packing.glsl"
#include "shading/sampling.glsl"

PARAMETERS(DenoiseRestore);

// Where the surface turns by its lobe's width from one pixel to the next, history mixes unlike reflections, and its
// squared error is this many times the usual one.
const float UNEVEN_ERROR = 100.0;

// From 0 to 1, by the normals and roughness of the four neighbours.
float unevenness(vec4 normal) {
    float turns = 0.0;
    [[unroll]] for (int tap = 1; tap < 9; tap += 2) {
        const ivec2 pixel = clamp_pixel(this_pixel() + ivec2(tap % 3, tap / 3) - 1, pass.size);
        const vec4 turn = unpackSnorm4x8(pass.guides.at[pixel_index(pixel, pass.size)].normal) - normal;
        turns += dot(turn, turn);
    }
    const float lobe = normal.w * normal.w;
    return min(turns / (lobe * lobe + 0.002), 1.0);
}

void main() {
    const uint index = pixel_index(this_pixel(), pass.size);
    if (!inside(this_pixel(), pass.size) || pass.guides.at[index].inverse_depth <= 0.0) {
        return;
    }
    const vec4 denoised = unpack_light(pass.denoised.at[index]);
    const float noise = unpack_light(pass.light.at[index]).a / (luminance(denoised.rgb) + 1e-30);
    float accepted = pass.accepted_variance;
    if (VARIANT == DENOISE_GLOSSY) {
        accepted *= 1.0 + UNEVEN_ERROR * unevenness(unpackSnorm4x8(pass.guides.at[index].normal));
    }
    const float share = accepted / (accepted + noise * noise + pass.least_variance);
    pass.denoised.at[index] =
        pack_light(vec4(mix(denoised.rgb, unpack_light(pass.noisy.at[index]).rgb, share), denoised.a));
}
