// Finds each surface in the last frame's G-buffer.
#include "gpu/pixel_pass.glsl"
#include "render/denoise/passes.h"
#include "render/view.glsl"

PARAMETERS(DenoiseReproject);

// A reflection moves as its image behind the mirror does: less so the rougher and the more curved the mirror is.
vec2 image_parallax(ivec2 pixel, Guide guide) {
    const uvec2 size = pass.surfaces.size;
    const vec4 normal = unpackSnorm4x8(guide.normal);
    float bend = 0.0;
    [[unroll]] for (int axis = 0; axis < 2; ++axis) {
        const ivec2 next = clamp_pixel(pixel + ivec2(1 - axis, axis), size);
        bend = max(bend, distance(normal.xyz, unpackSnorm4x8(pass.surfaces.guides.at[pixel_index(next, size)].normal).xyz));
    }
    const float depth = 1.0 / guide.inverse_depth;
    const float reflected = min(pass.distances.at[pixel_index(pixel, size)], 100.0 * depth);
    const float behind = reflected / (1.0 + 2.0 * bend / pixel_extent(pass.view, depth).y * reflected);

    const vec2 place = vec2(pixel.x, uint(pixel.y) % pass.view.size.y) + 0.5;
    const vec3 travel = pass.view.origin - pass.previous_view.origin;
    const vec3 on_surface = (pass.view.axes * unproject(pass.view, place, depth) + travel) * pass.previous_view.axes;
    const vec3 in_image = (pass.view.axes * unproject(pass.view, place, depth + behind) + travel) * pass.previous_view.axes;
    const vec2 parallax = project(pass.previous_view, in_image) - project(pass.previous_view, on_surface);
    return clamp(parallax, -1e4, 1e4) * (1.0 - smoothstep(0.2, 0.6, normal.w));
}

struct Sought {
    vec2 place;  // Of the surface point, in the last frame's pixels
    float inverse_depth;
    vec2 slope;
    vec3 normal;
    int layer_top;
};

bool matches(Sought sought, ivec2 pixel) {
    if (!inside(pixel - ivec2(0, sought.layer_top), pass.view.size)) {
        return false;
    }
    const Guide found = pass.previous_guides.at[pixel_index(pixel, pass.surfaces.size)];
    const vec2 offset = vec2(pixel) - sought.place + pass.previous_view.jitter - pass.view.jitter;
    const float miss = abs(found.inverse_depth / sought.inverse_depth - 1.0 - dot(sought.slope, offset));
    const vec3 turn = unpackSnorm4x8(found.normal).xyz - sought.normal;
    const float slack = 2.5 * pixel_extent(pass.view, 1.0 / sought.inverse_depth).y * sought.inverse_depth;
    return found.inverse_depth > 0.0 && miss < 0.002 + slack + 0.25 * dot(abs(sought.slope), abs(offset)) &&
           dot(turn, turn) < 0.7;
}

Footprint find(Sought sought, vec2 place) {
    const ivec2 corner = ivec2(floor(place));
    const vec2 blend = place - vec2(corner);
    vec4 weights = vec4(1.0 - blend.x, blend.x, 1.0 - blend.x, blend.x) * vec4(vec2(1.0 - blend.y), vec2(blend.y));
    [[unroll]] for (int tap = 0; tap < 4; ++tap) {
        weights[tap] = weights[tap] > 0.004 && matches(sought, corner + ivec2(tap & 1, tap >> 1)) ? weights[tap] : 0.0;
    }
    const float sum = dot(weights, vec4(1.0));
    if (sum > 0.0) {
        return Footprint(pixel_index(corner, pass.surfaces.size), packUnorm4x8(weights / sum));
    }
    // At an edge, jitter often shows a surface that only a neighbour saw last time.
    const ivec2 around[8] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, -1}, {-1, 1}, {1, -1}};
    [[unroll]] for (int tap = 0; tap < 8; ++tap) {
        const ivec2 neighbour = ivec2(round(place)) + around[tap];
        if (matches(sought, neighbour)) {
            return Footprint(pixel_index(neighbour, pass.surfaces.size), 0xFFu);
        }
    }
    return Footprint(0u, 0u);
}

void main() {
    const ivec2 pixel = this_pixel();
    if (!inside(pixel, pass.surfaces.size)) {
        return;
    }
    const uint index = pixel_index(pixel, pass.surfaces.size);
    const Guide guide = pass.surfaces.guides.at[index];
    Footprint footprint = Footprint(0u, 0u);
    if (guide.inverse_depth > 0.0 && IS_SET(pass.previous_guides)) {
        const Motion motion = pass.surfaces.motions.at[index];
        const Sought sought = Sought(vec2(pixel) + motion.offset, motion.previous_inverse_depth,
                                     unpackHalf2x16(pass.surfaces.slopes.at[index]), unpackSnorm4x8(guide.normal).xyz,
                                     pixel.y < int(pass.view.size.y) ? 0 : int(pass.view.size.y));
        if (sought.inverse_depth > 0.0) {
            footprint = find(sought, sought.place + (VARIANT == DENOISE_GLOSSY ? image_parallax(pixel, guide) : vec2(0.0)));
        }
    }
    pass.footprints.at[index] = footprint;
}
