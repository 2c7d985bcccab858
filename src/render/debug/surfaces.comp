// Shows one channel of the G-buffer's first layer, or a number that lighting has kept for each of its pixels.
#include "gpu/pixel_pass.glsl"
#include "render/debug/colors.glsl"
#include "render/debug/passes.h"
#include "render/denoise/history.glsl"
#include "render/gbuffer/surfaces.glsl"

PARAMETERS(DebugSurfaces);

// Both are shown by their square roots, since the small values matter most.
const float MOTION_RANGE = 32.0;  // Pixels of the output, either way
const float LONGEST_HISTORY = 64.0;

// By CHAIN_.
const vec3 CHAIN_COLORS[7] = {vec3(0.0),           vec3(1.0, 0.4, 0.8), vec3(1.0, 0.8, 0.2), vec3(0.2, 0.8, 0.4),
                              vec3(0.8, 0.2, 0.2), vec3(1.0),           vec3(0.2, 0.4, 1.0)};

// The geometric mean over a few pixels, so that a doll's house and a valley both span the greys.
float typical_depth() {
    const uint side = 6u;
    vec2 sums = vec2(0.0);
    for (uint look = 0u; look < side * side; ++look) {
        const ivec2 pixel = sampled_pixel(ivec2(look % side, look / side), pass.grid, uvec2(side));
        const float inverse_depth = pass.surfaces.guides.at[pixel_index(pixel, pass.grid)].inverse_depth;
        sums += inverse_depth > 0.0 ? vec2(-log2(inverse_depth), 1.0) : vec2(0.0);
    }
    return exp2(sums.x / max(sums.y, 1.0));
}

uint value_at(uint index, uint otherwise) {
    return IS_SET(pass.values) ? pass.values.at[index] : otherwise;
}

vec3 surface_color(ivec2 pixel, uint index) {
    const Surface surface = surface_at(pass.surfaces, pixel);
    switch (VARIANT) {
        case DEBUG_ALBEDO:
            return surface.bsdf.layers.base_color;
        case DEBUG_NORMAL:
            return displayed_as(0.5 + 0.5 * surface.bsdf.normal);
        case DEBUG_DEPTH: {
            const float ratio = 1.0 / (pass.surfaces.guides.at[index].inverse_depth * typical_depth());
            return displayed_as(vec3(1.0 / (1.0 + ratio * ratio)));
        }
        case DEBUG_ROUGHNESS:
            return displayed_as(vec3(surface.bsdf.layers.roughness));
        case DEBUG_METALLIC:
            return displayed_as(vec3(surface.bsdf.layers.metallic));
        case DEBUG_EMISSION: {
            const vec3 emission = unpack_light(pass.surfaces.emission.at[index]).rgb;
            return emission / max(largest(emission), 1.0);
        }
        case DEBUG_THROUGHPUT:
            return IS_SET(pass.surfaces.throughputs) ? unpack_reflectance(pass.surfaces.throughputs.at[index])
                                                     : vec3(1.0);
        case DEBUG_CHAIN:
            return displayed_as(CHAIN_COLORS[value_at(index, CHAIN_NO_RAY)]);
        case DEBUG_HISTORY:
            return displayed_as(heat(sqrt(unpack_trend(value_at(index, 0u)).y / LONGEST_HISTORY)));
    }
    const uvec2 tiles = (pass.surfaces.size + TILE_SIDE - 1u) / TILE_SIDE;
    const bool shares_rays = value_at(pixel_index(pixel / int(TILE_SIDE), tiles), 1u) > 1u;
    return displayed_as((shares_rays ? vec3(0.3, 0.9, 0.4) : vec3(1.0, 0.4, 0.3)) *
                        relief(surface.bsdf.normal, surface.wo));
}

void main() {
    if (!inside(this_pixel(), pass.size)) {
        return;
    }
    const ivec2 pixel = sampled_pixel(this_pixel(), pass.grid, pass.size);
    const uint index = pixel_index(pixel, pass.grid);
    vec3 color = vec3(0.0);
    if (VARIANT == DEBUG_MOTION) {
        const vec2 way = -pass.surfaces.motions.at[index].offset * vec2(pass.size) / vec2(pass.grid);
        color = displayed_as(vec3(0.5 + 0.5 * sign(way) * sqrt(abs(way) / MOTION_RANGE), 0.5));
    } else if (has_surface(pass.surfaces, pixel)) {
        color = surface_color(pixel, index);
    }
    pass.picture.at[pixel_index(this_pixel(), pass.size)] = vec4(color, 1.0);
}
