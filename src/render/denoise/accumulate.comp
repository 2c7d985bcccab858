// Averages each surface's light over frames, and forgets it where the light has changed.
#include "gpu/pixel_pass.glsl"
#include "render/denoise/history.glsl"
#include "shading/random.glsl"
#include "shading/sampling.glsl"

PARAMETERS(DenoiseAccumulate);

// A few samples say little about their own variance, so at first it is taken to be as large as their mean.
float variance_of(vec4 history, float frames) {
    const float mean = luminance(history.rgb);
    return max(history.a - mean * mean, 0.0) + mean * mean / (frames * frames * frames);
}

// From 0 to 1: how far the newest samples around a pixel are from a history that should have predicted them.
float sudden_change(ivec2 pixel, float mean, float variance) {
    vec3 sums = vec3(0.0);
    [[unroll]] for (int tap = 0; tap < 9; ++tap) {
        const uint index = pixel_index(clamp_pixel(pixel + ivec2(tap % 3, tap / 3) - 1, pass.surfaces.size), pass.surfaces.size);
        const float light = luminance(unpack_light(pass.noisy.at[index]).rgb);
        sums += vec3(1.0, light, light * light);
    }
    const float nearby = sums.y / sums.x;
    const float spread = max(sums.z / sums.x - nearby * nearby, 0.0) + variance / 4.0 + 1e-3 * mean * mean;
    return smoothstep(1.5, 3.0, abs(nearby - mean) * inversesqrt(spread + 1e-36));
}

float gradual_change(ivec2 pixel) {
    const uvec2 tiles = (pass.surfaces.size + TILE_SIDE - 1u) / TILE_SIDE;
    const vec2 dither = screen_noise(pixel, pass.frame, 0u).xy - 0.5;
    return pass.changes.at[pixel_index(clamp_pixel(ivec2(vec2(pixel) / float(TILE_SIDE) + dither), tiles), tiles)];
}

void main() {
    const ivec2 pixel = this_pixel();
    if (!inside(pixel, pass.surfaces.size)) {
        return;
    }
    const uint index = pixel_index(pixel, pass.surfaces.size);
    if (pass.surfaces.guides.at[index].inverse_depth <= 0.0) {
        pass.light.at[index] = uvec2(0u);
        pass.trend.at[index] = 0u;
        return;
    }

    const Footprint footprint = pass.footprints.at[index];
    const vec4 weights = IS_SET(pass.previous_light) ? unpackUnorm4x8(footprint.weights) : vec4(0.0);
    vec4 history = vec4(0.0);  // The colour, and the mean square of its luminance
    vec2 trend = vec2(0.0);
    [[unroll]] for (int tap = 0; tap < 4; ++tap) {
        if (weights[tap] > 0.0) {
            const uint earlier = footprint_pixel(footprint, tap, pass.surfaces.size.x);
            const vec4 light = unpack_light(pass.previous_light.at[earlier]);
            const float weight = weights[tap] / dot(weights, vec4(1.0));
            history += vec4(light.rgb, light.a * light.a) * weight;
            trend += unpack_trend(pass.previous_trend.at[earlier]) * weight;
        }
    }

    // Resampling blurs a little every frame, so a moving history is kept shorter.
    float frames = min(trend.y, (footprint.weights == 0xFFu ? pass.still_frames : pass.moving_frames) - 1.0);
    if (IS_SET(pass.changes) && frames > 0.0) {
        frames = pow(frames, 1.0 - gradual_change(pixel));
        frames *= 1.0 - sudden_change(pixel, luminance(history.rgb), variance_of(history, trend.y));
    }
    frames += 1.0;

    const vec3 newest = unpack_light(pass.noisy.at[index]).rgb;
    const float light = luminance(newest);
    history = mix(history, vec4(newest, light * light), 1.0 / frames);
    pass.light.at[index] = pack_light(vec4(history.rgb, sqrt(history.a)));
    pass.trend.at[index] = pack_trend(mix(trend.x, light, max(TREND_RATE, 1.0 / frames)), frames);

    const float mean = luminance(history.rgb);
    const float variance = variance_of(history, frames) + pass.least_variance * mean * mean;
    pass.estimate.at[index] = pack_light(vec4(history.rgb, sqrt(variance / frames)));
}
