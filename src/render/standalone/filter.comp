// One level of an edge-avoiding wavelet filter (Dammertz et al. 2010), led by variance (Schied et al. 2017).
#include "gpu/pixel_pass.glsl"
#include "render/standalone/passes.h"
#include "shading/sampling.glsl"

PARAMETERS(StandaloneFilter);

const bool MEASURES = VARIANT == STANDALONE_MEASURES;

// How fast a neighbour's weight falls with its distance, and with differences in each guide. These gave the least error
// in a furnished room at four paths a pixel.
const float DISTANCE_FALL = 0.5;
const float NORMAL_FALL = 4.0;
const float DEPTH_FALL = 30.0;
const float ALBEDO_FALL = 6.0;

// A pixel's variance is at least this share of its squared distance from its neighbours' mean.
const float OUTLIER_VARIANCE = 0.5;

uint index_beside(ivec2 step) {
    return pixel_index(clamp_pixel(this_pixel() + step, pass.size), pass.size);
}

float likeness(PixelGuide own, ivec2 step) {
    const PixelGuide other = pass.pixels.at[index_beside(step)];
    const float opposite = pass.pixels.at[index_beside(-step)].nearness;
    const vec3 turn = own.normal - other.normal;
    const vec3 tint = sqrt(own.albedo) - sqrt(other.albedo);
    // On a plane, nearness rises on one side as it falls on the other.
    const float rise = other.nearness - own.nearness;
    const float bend = min(abs(rise), abs(rise + opposite - own.nearness)) / own.nearness;
    return other.coverage > 0.0
               ? exp(-NORMAL_FALL * dot(turn, turn) - DEPTH_FALL * bend - ALBEDO_FALL * dot(tint, tint))
               : 0.0;
}

void main() {
    if (!inside(this_pixel(), pass.size)) {
        return;
    }
    const uint index = pixel_index(this_pixel(), pass.size);
    const PixelGuide own = pass.pixels.at[index];
    const vec4 light = pass.light.at[index];
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int row = -2; row <= 2 && own.coverage > 0.0; ++row) {
        // Without branches, so that a row's loads are in flight together.
        [[unroll]] for (int column = -2; column <= 2; ++column) {
            const ivec2 step = ivec2(column, row) * pass.stride;
            const vec4 other = pass.light.at[index_beside(step)];
            float exponent = DISTANCE_FALL * float(column * column + row * row);
            if (!MEASURES) {
                // Both variances count, so that a bright outlier gives its neighbours as much as it loses itself.
                const float difference = luminance(other.rgb - light.rgb);
                exponent += difference * difference / (pass.tolerance * (light.a + other.a) + 1e-30);
            }
            const float weight = exp(-exponent) * likeness(own, step) * float(inside(this_pixel() + step, pass.size));
            sum += vec4(other.rgb, other.a * (MEASURES ? 1.0 : weight)) * weight;
            total += weight;
        }
    }
    vec4 result = total > 0.0 ? sum / total : light;
    if (MEASURES) {
        const float mean = luminance(result.rgb);
        const float own_excess = luminance(light.rgb) - mean;
        result =
            vec4(light.rgb, max((result.a - mean * mean) / pass.samples, OUTLIER_VARIANCE * own_excess * own_excess));
    } else if (VARIANT == STANDALONE_FINISHES) {
        result = own.seen + vec4(result.rgb * own.albedo, 0.0);
    } else if (total > 0.0) {
        result.a /= total;
    }
    pass.filtered.at[index] = result;
}
