// One level of an edge-avoiding a-trous filter, steered by each pixel's standard error (after Schied et al. 2017).
#extension GL_EXT_integer_dot_product : require
#include "gpu/pixel_pass.glsl"
#include "render/denoise/passes.h"
#include "shading/packing.glsl"
#include "shading/sampling.glsl"

PARAMETERS(DenoiseFilter);

const float SETTLED_ERROR = 0.002;  // As a share of the light: nothing is left to filter

const float STEP_SQUARED = 1.0 / (127.0 * 127.0);

// Close to exp(-x), and 0 from x = 4 on.
float falloff(float x) {
    const float base = max(1.0 - 0.25 * x, 0.0);
    return (base * base) * (base * base);
}

// Between two guides' normals, in steps of 1/127. Three instructions, where unpacking takes a dozen.
int squared_turn(uint first, uint second) {
    const ivec2 normals = ivec2(uvec2(first, second) & 0xFFFFFFu);
    return dotPacked4x8EXT(normals.x, normals.x) + dotPacked4x8EXT(normals.y, normals.y) -
           2 * dotPacked4x8EXT(normals.x, normals.y);
}

void main() {
    const ivec2 pixel = this_pixel();
    const uvec2 size = pass.surfaces.size;
    if (!inside(pixel, size)) {
        return;
    }
    const uint index = pixel_index(pixel, size);
    const Guide guide = pass.surfaces.guides.at[index];
    if (guide.inverse_depth <= 0.0) {
        return;
    }
    const uvec2 bits = pass.estimate.at[index];
    const vec4 center = unpack_light(bits);
    const float light = luminance(center.rgb);
    if (center.a < SETTLED_ERROR * light) {
        pass.filtered.at[index] = bits;
        return;
    }

    const vec4 normal = unpackSnorm4x8(guide.normal);
    const vec2 slope = unpackHalf2x16(pass.surfaces.slopes.at[index]) * float(pass.step);
    const float depth = 1.0 / guide.inverse_depth;
    const float plane_strictness = 1.0 / (0.004 + 0.001 * float(pass.step) + 0.15 * (abs(slope.x) + abs(slope.y)));
    float normal_strictness = 3.0;
    float reach = 1.0;
    if (VARIANT == DENOISE_GLOSSY) {
        const float lobe = normal.w * normal.w;
        normal_strictness += 0.5 / (lobe * lobe + 0.002);
        reach = clamp(0.375 * lobe * float(size.x) / float(pass.step) - 0.5, 0.0, 1.0);
        if (reach == 0.0) {  // Any share of a highlight would show as a ghost this far outside its lobe
            pass.filtered.at[index] = bits;
            return;
        }
    }

    // A neighbour that differs by more than noise gives its weight back to the centre. That test is symmetric, so
    // light moves between pixels and none is lost, however rare and bright the samples are.
    vec3 gain = vec3(0.0);
    float total = 1.0;
    float given = 0.0;
    float variance = 0.0;
    [[unroll]] for (int tap = 0; tap < 9; ++tap) {
        const ivec2 offset = ivec2(tap % 3, tap / 3) - 1;
        if (tap == 4) {
            continue;
        }
        // No load depends on another or on a branch, so all are under way at once.
        const ivec2 other = pixel + offset * pass.step;
        const uint other_index = inside(other, size) ? pixel_index(other, size) : index;
        const Guide other_guide = pass.surfaces.guides.at[other_index];
        const uvec2 other_bits = pass.estimate.at[other_index];
        const bool exists = other_index != index && other_guide.inverse_depth > 0.0;
        const float off_plane = (other_guide.inverse_depth * depth - 1.0 - dot(slope, vec2(offset))) * plane_strictness;
        const float rougher = float(int(other_guide.normal >> 24u) - int(guide.normal >> 24u));
        const float unlike =
            float(squared_turn(guide.normal, other_guide.normal)) * (normal_strictness * STEP_SQUARED) +
            off_plane * off_plane + (VARIANT == DENOISE_GLOSSY ? 40.0 * STEP_SQUARED * rougher * rougher : 0.0);
        float weight = exists ? (tap % 2 == 1 ? 0.5 : 0.25) * reach * falloff(unlike) : 0.0;
        const vec4 neighbour = unpack_light(exists ? other_bits : uvec2(0u));
        const float noise = pass.tolerance * (center.a + neighbour.a) + 1e-30;
        const float apart = min(abs(luminance(neighbour.rgb) - light) / noise, 4.0);
        total += weight;
        weight *= falloff(apart * apart);
        given += weight;
        gain += (neighbour.rgb - center.rgb) * weight;
        variance += weight * weight * neighbour.a * neighbour.a;
    }
    variance += (total - given) * (total - given) * center.a * center.a;
    pass.filtered.at[index] = pack_light(vec4(center.rgb + gain / total, sqrt(variance) / total));
}
