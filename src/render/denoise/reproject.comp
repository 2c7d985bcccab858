// Finds each surface in the last frame's G-buffer.
#include "gpu/pixel_pass.glsl"
#include "render/denoise/passes.h"
#include "render/view.glsl"

PARAMETERS(DenoiseReproject);

// The same surface may differ between frames by this many pixel widths in depth, and this squared distance between
// its normals, since jitter lands on other parts of a normal map.
const float DEPTH_SLACK = 2.5;
const float WIDEST_TURN = 1.0;

// How long a history counts for: one that moves with the picture, and one taken from a neighbour.
const uint MOVING_FRAMES = VARIANT == DENOISE_GLOSSY ? 16u : 40u;
const uint BORROWED_FRAMES = 3u;

// The last frame's pixels for each of this frame's. Division alone would not give exactly 1.
vec2 shrinkage() {
    return pass.previous_view.size == pass.view.size ? vec2(1.0) : vec2(pass.previous_view.size) / vec2(pass.view.size);
}

// A reflection moves as its image behind the mirror does: less so the rougher and the more curved the mirror is.
vec2 image_parallax(ivec2 pixel, Guide guide) {
    const uvec2 size = pass.surfaces.size;
    const vec4 normal = unpackSnorm4x8(guide.normal);
    float bend = 0.0;
    [[unroll]] for (int axis = 0; axis < 2; ++axis) {
        const ivec2 next = clamp_pixel(pixel + ivec2(1 - axis, axis), size);
        bend = max(bend,
                   distance(normal.xyz, unpackSnorm4x8(pass.surfaces.guides.at[pixel_index(next, size)].normal).xyz));
    }
    const float depth = 1.0 / guide.inverse_depth;
    const float reflected = min(pass.distances.at[pixel_index(pixel, size)], 100.0 * depth);
    const float behind = reflected / (1.0 + 2.0 * bend / pixel_extent(pass.view, depth).y * reflected);

    const vec2 place = vec2(pixel.x, uint(pixel.y) % pass.view.size.y) + 0.5;
    const vec3 travel = pass.view.origin - pass.previous_view.origin;
    const vec3 on_surface = (pass.view.axes * unproject(pass.view, place, depth) + travel) * pass.previous_view.axes;
    const vec3 in_image =
        (pass.view.axes * unproject(pass.view, place, depth + behind) + travel) * pass.previous_view.axes;
    const vec2 parallax = project(pass.previous_view, in_image) - project(pass.previous_view, on_surface);
    return clamp(travel == vec3(0.0) ? vec2(0.0) : parallax, -1e4, 1e4) * (1.0 - smoothstep(0.2, 0.6, normal.w));
}

struct Sought {
    vec2 place;  // Of the surface point, in the last frame's pixels
    float inverse_depth;
    vec2 slope;
    vec3 normal;
    int layer_top;
};

bool matches(Sought sought, ivec2 pixel) {
    if (!inside(pixel - ivec2(0, sought.layer_top), pass.previous_view.size)) {
        return false;
    }
    const Guide found = pass.previous_guides.at[pixel_index(pixel, pass.previous_view.size)];
    const vec2 offset = vec2(pixel) - sought.place + pass.previous_view.jitter - pass.view.jitter * shrinkage();
    const float miss = abs(found.inverse_depth / sought.inverse_depth - 1.0 - dot(sought.slope, offset));
    const vec3 turn = unpackSnorm4x8(found.normal).xyz - sought.normal;
    const float slack = DEPTH_SLACK * pixel_extent(pass.view, 1.0 / sought.inverse_depth).y * sought.inverse_depth;
    return found.inverse_depth > 0.0 && miss < 0.002 + slack + 0.25 * dot(abs(sought.slope), abs(offset)) &&
           dot(turn, turn) < WIDEST_TURN;
}

Ancestor no_ancestor() {
    return Ancestor(ABSENT, ancestor_details(vec2(0.0), 1u));
}

Ancestor find(Sought sought, vec2 place) {
    const ivec2 corner = ivec2(floor(place));
    const bool at_rest = place == vec2(this_pixel());
    Ancestor best = no_ancestor();
    float nearest = 1e9;
    [[unroll]] for (int tap = 0; tap < 4; ++tap) {
        const ivec2 candidate = corner + ivec2(tap & 1, tap >> 1);
        if ((tap == 0 || !at_rest) && matches(sought, candidate)) {
            const uint index = pixel_index(candidate, pass.previous_view.size);
            const vec2 anchor = vec2(candidate) - place + anchor_of(pass.previous_ancestors.at[index]);
            if (dot(anchor, anchor) < nearest) {
                nearest = dot(anchor, anchor);
                const uint frames = at_rest ? 255u : (nearest > 0.6 ? BORROWED_FRAMES : MOVING_FRAMES);
                best = Ancestor(index, ancestor_details(anchor, frames));
            }
        }
    }
    // At an edge, jitter often shows a surface that only a neighbour saw last time.
    const ivec2 around[8] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, -1}, {-1, 1}, {1, -1}};
    [[unroll]] for (int tap = 0; tap < 8; ++tap) {
        const ivec2 neighbour = ivec2(round(place)) + around[tap];
        if (best.pixel == ABSENT && matches(sought, neighbour)) {
            best =
                Ancestor(pixel_index(neighbour, pass.previous_view.size), ancestor_details(vec2(0.0), BORROWED_FRAMES));
        }
    }
    return best;
}

void main() {
    const ivec2 pixel = this_pixel();
    if (!inside(pixel, pass.surfaces.size)) {
        return;
    }
    const uint index = pixel_index(pixel, pass.surfaces.size);
    const Guide guide = pass.surfaces.guides.at[index];
    Ancestor ancestor = no_ancestor();
    if (guide.inverse_depth > 0.0 && IS_SET(pass.previous_ancestors)) {
        const Motion motion = pass.surfaces.motions.at[index];
        const uint layer = uint(pixel.y) / pass.view.size.y;
        const vec2 place = (vec2(pixel.x, uint(pixel.y) % pass.view.size.y) + 0.5 + motion.offset) * shrinkage() - 0.5;
        const int layer_top = int(layer * pass.previous_view.size.y);
        const Sought sought = Sought(place + vec2(0.0, layer_top), motion.previous_inverse_depth,
                                     unpackHalf2x16(pass.surfaces.slopes.at[index]) / shrinkage(),
                                     unpackSnorm4x8(guide.normal).xyz, layer_top);
        if (sought.inverse_depth > 0.0) {
            ancestor =
                find(sought, sought.place + (VARIANT == DENOISE_GLOSSY ? image_parallax(pixel, guide) : vec2(0.0)));
        }
    }
    pass.ancestors.at[index] = ancestor;
}
