// Averages each surface's light over as many frames as its noise calls for, and forgets it where the light has changed.
#include "gpu/pixel_pass.glsl"
#include "render/denoise/history.glsl"
#include "shading/random.glsl"
#include "shading/sampling.glsl"

PARAMETERS(DenoiseAccumulate);

// A history is no longer than it takes to bring the noise down to this share of the light.
const float ACCEPTED_ERROR = 0.015;

// The newest samples around a pixel, as luminances.
struct Nearby {
    float mean;
    float spread;  // Their variance, edges and all
    float noise;   // The variance of the middle one, without what an edge or a slope explains
};

// Along any line across an edge, the middle sample lies between its neighbours; only noise sticks out. So a hard
// shadow counts as clean, and gets neither history nor blur.
Nearby survey(ivec2 pixel, float middle) {
    Nearby nearby = Nearby(middle / 9.0, middle * middle / 9.0, 0.0);
    const uvec2 size = pass.surfaces.size;
    [[unroll]] for (int line = 0; line < 4; ++line) {
        const ivec2 step = ivec2(line % 3, line / 3) - 1;
        const vec2 ends =
            vec2(luminance(unpack_light(pass.noisy.at[pixel_index(clamp_pixel(pixel + step, size), size)]).rgb),
                 luminance(unpack_light(pass.noisy.at[pixel_index(clamp_pixel(pixel - step, size), size)]).rgb));
        const float excess = middle - clamp(middle, min(ends.x, ends.y), max(ends.x, ends.y));
        nearby.mean += (ends.x + ends.y) / 9.0;
        nearby.spread += dot(ends, ends) / 9.0;
        nearby.noise += excess * excess * 0.25;
    }
    nearby.spread = max(nearby.spread - nearby.mean * nearby.mean, 0.0);
    return nearby;
}

// Both from 0 to 1.
float sudden_change(Nearby nearby, float mean, float noise) {
    const float expected = nearby.spread + noise / 4.0 + 1e-3 * mean * mean;
    return smoothstep(1.5, 3.0, abs(nearby.mean - mean) * inversesqrt(expected + 1e-36));
}

float gradual_change(ivec2 pixel) {
    const uvec2 tiles = (pass.previous_size + TILE_SIDE - 1u) / TILE_SIDE;
    const vec2 dither = screen_noise(pixel, pass.frame, 0u).xy - 0.5;
    const vec2 place = vec2(pixel) * vec2(pass.previous_size) / vec2(pass.surfaces.size);
    return pass.changes.at[pixel_index(clamp_pixel(ivec2(place / float(TILE_SIDE) + dither), tiles), tiles)];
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
    const vec3 newest = unpack_light(pass.noisy.at[index]).rgb;
    const Nearby nearby = survey(pixel, luminance(newest));

    const Ancestor ancestor = pass.ancestors.at[index];
    vec4 history = vec4(0.0);
    vec2 trend = vec2(0.0);
    if (ancestor.pixel != ABSENT && IS_SET(pass.previous_light)) {
        history = unpack_light(pass.previous_light.at[ancestor.pixel]);
        trend = unpack_trend(pass.previous_trend.at[ancestor.pixel]);
    }
    float noise = history.a * history.a;
    float age = min(trend.y, min(pass.most_frames, float(trusted_frames(ancestor))) - 1.0);
    if (IS_SET(pass.changes) && age > 0.0) {
        age = pow(age, 1.0 - gradual_change(pixel)) * (1.0 - sudden_change(nearby, luminance(history.rgb), noise));
    }
    age += 1.0;

    noise = mix(noise, nearby.noise, 1.0 / age);
    const float level = max(luminance(history.rgb), nearby.mean);
    const float assumed_noise = noise + level * level * pass.least_variance;
    const float frames = clamp(assumed_noise / (ACCEPTED_ERROR * ACCEPTED_ERROR * level * level + 1e-36), 1.0, age);
    const vec3 mean = mix(history.rgb, newest, 1.0 / frames);
    pass.light.at[index] = pack_light(vec4(mean, sqrt(noise)));
    pass.trend.at[index] = pack_trend(mix(trend.x, luminance(newest), clamp(2.0 / frames, TREND_RATE, 1.0)), age);

    // One pixel's first few samples say little about its noise, so their neighbours' spread stands in for it.
    pass.estimate.at[index] = pack_light(vec4(mean, sqrt((assumed_noise + nearby.spread / (age * age)) / frames)));
}
