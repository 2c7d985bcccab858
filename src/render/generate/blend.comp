// Takes each pixel from where its surface is in the two pictures, or from the one of them that shows it.
#include "gpu/pixel_pass.glsl"
#include "render/generate/passes.h"
#include "render/temporal/cubic.glsl"
#include "render/view.glsl"

PARAMETERS(GenerateBlend);

// Something hides a surface if it is nearer by this factor.
const float HIDING_RATIO = 1.05;

uint claim_at(ivec2 pixel) {
    return inside(pixel, pass.view.size) ? pass.claims.at[pixel_index(pixel, pass.view.size)] : 0u;
}

uint claimant(ivec2 pixel) {
    const uint claim = claim_at(pixel);
    const uvec2 bits = uvec2(claim, claim >> CLAIM_OFFSET_BITS) & ((1u << CLAIM_OFFSET_BITS) - 1u);
    return pixel_index(claim == 0u ? pixel : pixel + ivec2(bits) - CLAIM_REACH, pass.view.size);
}

// What nothing claims is hidden in the later frame, so it most likely belongs to the farthest surface around it.
ivec2 farthest_around(ivec2 pixel) {
    ivec2 found = pixel;
    uint least = ~0u;
    [[unroll]] for (int side = 0; side < 4; ++side) {
        const ivec2 way = ivec2(side & 1, 1 - (side & 1)) * (side < 2 ? 1 : -1);
        int distance = 1;
        while (distance < CLAIM_REACH && claim_at(pixel + way * distance) == 0u) {
            distance *= 2;
        }
        const uint claim = claim_at(pixel + way * distance);
        if (claim != 0u && claim < least) {
            least = claim;
            found = pixel + way * distance;
        }
    }
    return found;
}

bool shows(IN(Guide) guides, uvec2 rendered, vec2 place, float inverse_depth) {
    const vec2 on_grid = place * vec2(rendered) / vec2(pass.size);
    float farthest = 1e30;
    [[unroll]] for (int tap = 0; tap < 4; ++tap) {
        const ivec2 pixel = clamp_pixel(ivec2(floor(on_grid - 0.5)) + ivec2(tap & 1, tap >> 1), rendered);
        farthest = min(farthest, guides.at[pixel_index(pixel, rendered)].inverse_depth);
    }
    return inside(ivec2(floor(on_grid)), rendered) && farthest <= inverse_depth * HIDING_RATIO;
}

// Square roots are resampled, so that a lamp neither bleeds nor rings into the dark around it.
vec4 resample(IN(vec4) picture, vec2 place) {
    const ivec2 corner = ivec2(floor(place - 0.5));
    const vec4 across = cubic_weights(place.x - 0.5 - float(corner.x));
    const vec4 down = cubic_weights(place.y - 0.5 - float(corner.y));
    vec4 sum = vec4(0.0);
    vec4 lowest = vec4(1e30);
    vec4 highest = vec4(0.0);
    [[unroll]] for (int tap = 0; tap < 16; ++tap) {
        const ivec2 step = ivec2(tap % 4, tap / 4) - 1;
        const vec4 color = max(picture.at[pixel_index(clamp_pixel(corner + step, pass.size), pass.size)], 0.0);
        const vec4 root = vec4(sqrt(color.rgb), color.a);
        sum += root * across[step.x + 1] * down[step.y + 1];
        if (inside(step, uvec2(2u))) {
            lowest = min(lowest, root);
            highest = max(highest, root);
        }
    }
    const vec4 root = clamp(sum, lowest, highest);
    return vec4(root.rgb * root.rgb, root.a);
}

void main() {
    if (!inside(this_pixel(), pass.size)) {
        return;
    }
    const vec2 place = vec2(this_pixel()) + 0.5;
    const vec2 scale = vec2(pass.view.size) / vec2(pass.size);
    const ivec2 cell = clamp_pixel(ivec2(place * scale), pass.view.size);
    const bool is_claimed = claim_at(cell) != 0u;
    const uint source = claimant(is_claimed ? cell : farthest_around(cell));
    const Motion motion = pass.motions.at[source];
    const vec2 back = 0.5 * shortest_way(pass.view, motion.offset) / scale;

    const bool in_later = is_claimed && inside(ivec2(floor(place - back)), pass.size);
    const bool in_earlier =
        shows(pass.earlier_guides, pass.earlier_rendered, place + back, motion.previous_inverse_depth);
    const float later_share = in_later == in_earlier ? (is_claimed ? 0.5 : 0.0) : float(in_later);
    pass.between.at[pixel_index(this_pixel(), pass.size)] =
        mix(resample(pass.earlier, place + back), resample(pass.later, place - back), later_share);
}
