// All that turns a pixel's radiance into what is shown, in one pass.
#include "gpu/pixel_pass.glsl"
#include "render/display/passes.h"
#include "render/display/tone_curves.glsl"
#include "render/pixel_grid.glsl"
#include "shading/random.glsl"

PARAMETERS(DisplayToneMap);

const float STRONGEST_SHARPENING = 2.0;

// The standard deviation of the strongest grain, in the middle tones. A grain is a pixel wide up to this many rows.
const float STRONGEST_GRAIN = 0.08;
const float GRAINS_HIGH = 1080.0;

// An unsharp mask on square roots, which are closer to what is seen. It never leaves the range of the pixel and its
// four neighbours, so it draws no halo.
vec4 sharpened(vec4 radiance) {
    const ivec2 beside[4] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    const vec4 own = sqrt(max(radiance, 0.0));
    vec4 lowest = own;
    vec4 highest = own;
    vec4 mean = vec4(0.0);
    [[unroll]] for (int tap = 0; tap < 4; ++tap) {
        const vec4 other = sqrt(max(pass.picture.at[tap_index(pass.grid, this_pixel() + beside[tap])], 0.0));
        lowest = min(lowest, other);
        highest = max(highest, other);
        mean += 0.25 * other;
    }
    const vec4 root = clamp(own + (own - mean) * (STRONGEST_SHARPENING * pass.sharpening), lowest, highest);
    return root * root;
}

// With a mean of 0 and a variance of 1.
float grain_noise() {
    const vec2 place = vec2(this_pixel()) * min(GRAINS_HIGH / float(pass.grid.size.y), 1.0);
    const uint key = scramble(pass.grain_key.x, pass.grain_key.y);
    float sum = 0.0;
    float variance = 0.0;
    [[unroll]] for (int corner = 0; corner < 4; ++corner) {
        const uvec2 grain = uvec2(place) + uvec2(corner & 1, corner >> 1);
        const vec2 tent = 1.0 - abs(vec2(grain) - place);
        const float weight = tent.x * tent.y;
        sum += weight * 2.0 * (dot(white_noise(scramble(grain.x | (grain.y << 16u), key)), vec3(1.0)) - 1.5);
        variance += weight * weight;
    }
    return sum * inversesqrt(variance);
}

// Both have straight alpha, and blend as encoded, as user interfaces expect.
vec4 over(vec4 top, vec4 bottom) {
    const float alpha = mix(bottom.a, 1.0, top.a);
    return vec4(mix(bottom.rgb, top.rgb, top.a / max(alpha, 1e-9)), alpha);
}

void main() {
    if (!inside(this_pixel(), pass.grid.size)) {
        return;
    }
    const uint index = pixel_index(this_pixel(), pass.grid.size);
    vec4 radiance = pass.picture.at[index];
    if (pass.sharpening > 0.0) {
        radiance = sharpened(radiance);
    }
    if (IS_SET(pass.glow)) {
        const vec4 glow = doubled_at(pass.glow, coarser_grid(pass.grid, 2u), this_pixel());
        radiance = radiance * (1.0 - pass.glow_share) + glow * pass.glow_share;
    }
    vec3 color = clamp(pass.balance * radiance.rgb * pass.exposure.at[0] / max(radiance.a, 1e-4), 0.0, 1e9);
    color = VARIANT == 0u ? neutral(color) : (VARIANT == 1u ? agx(color) : color);
    color = to_srgb(clamp(color, 0.0, 1.0));
    if (pass.grain > 0.0) {
        color += 4.0 * color * (1.0 - color) * (STRONGEST_GRAIN * pass.grain * grain_noise());
    }
    if (pass.dithers != 0u) {
        color += (white_noise(index).x - 0.5) * 0.99 / 255.0;  // Black stays black
    }
    vec4 shown = clamp(vec4(color, radiance.a), 0.0, 1.0);
    if (IS_SET(pass.overlay)) {
        shown = over(unpackUnorm4x8(pass.overlay.at[index]), shown);
    }
    pass.pixels.at[index] = packUnorm4x8(shown);
}
