// One level of an edge-avoiding wavelet filter (Dammertz et al. 2010), led by variance (Schied et al. 2017).
#include "gpu/pixel_pass.glsl"
#include "render/standalone/passes.h"
#include "shading/sampling.glsl"

PARAMETERS(StandaloneFilter);

const bool MEASURES = VARIANT == STANDALONE_MEASURES;

float likeness(PixelGuide own, PixelGuide other) {
    const vec3 turn = own.normal - other.normal;
    const vec3 way = other.position - own.position;
    const float height = dot(way, own.normal + other.normal) / (own.distance + other.distance);
    const float exponent = pass.tuning.y * dot(turn, turn) + pass.tuning.z * abs(height);
    return other.coverage > 0.0 ? exp(-exponent) : 0.0;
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
    for (int tap = 0; tap < 25 && own.coverage > 0.0; ++tap) {
        const ivec2 offset = ivec2(tap % 5, tap / 5) - 2;
        const ivec2 pixel = this_pixel() + offset * pass.stride;
        if (!inside(pixel, pass.size)) {
            continue;
        }
        const vec4 other = pass.light.at[pixel_index(pixel, pass.size)];
        float weight = exp(-0.3 * float(offset.x * offset.x + offset.y * offset.y)) *
                       likeness(own, pass.pixels.at[pixel_index(pixel, pass.size)]);
        if (!MEASURES) {
            // Both variances count, so that a bright outlier gives its neighbours as much as it loses itself.
            const float difference = luminance(other.rgb - light.rgb);
            weight *= exp(-difference * difference / (pass.tuning.x * (light.a + other.a) + 1e-30));
        }
        sum += vec4(other.rgb, other.a * (MEASURES ? 1.0 : weight)) * weight;
        total += weight;
    }
    vec4 result = total > 0.0 ? sum / total : light;
    if (MEASURES) {
        const float mean = luminance(result.rgb);
        const float own_excess = luminance(light.rgb) - mean;
        result = vec4(light.rgb, max((result.a - mean * mean) / pass.samples, pass.tuning.w * own_excess * own_excess));
    } else if (VARIANT == STANDALONE_FINISHES) {
        result = own.seen + vec4(result.rgb * own.albedo, 0.0);
    } else if (total > 0.0) {
        result.a /= total;
    }
    pass.filtered.at[index] = result;
}
