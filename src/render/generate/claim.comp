// Carries each of the later frame's pixels half way back along its motion.
#include "gpu/pixel_pass.glsl"
#include "render/generate/passes.h"
#include "render/view.glsl"

PARAMETERS(GenerateClaim);

void main() {
    if (!inside(this_pixel(), pass.view.size)) {
        return;
    }
    const uint index = pixel_index(this_pixel(), pass.view.size);
    const vec2 place = vec2(this_pixel()) + 0.5 * shortest_way(pass.view, pass.motions.at[index].offset);
    const uint nearness = (floatBitsToUint(pass.guides.at[index].inverse_depth) >> (2u * CLAIM_OFFSET_BITS - 1u)) | 1u;

    // All four pixels that it touches, so that a growing surface has no cracks and a soft edge stays with its object.
    [[unroll]] for (int tap = 0; tap < 4; ++tap) {
        const ivec2 target = ivec2(floor(place + 0.98 * vec2(tap & 1, tap >> 1) + 0.01));
        const ivec2 offset = this_pixel() - target;
        if (inside(target, pass.view.size) && max(abs(offset.x), abs(offset.y)) <= CLAIM_REACH) {
            const uvec2 bits = uvec2(offset + CLAIM_REACH);
            atomicMax(pass.claims.at[pixel_index(target, pass.view.size)],
                      (((nearness << CLAIM_OFFSET_BITS) | bits.y) << CLAIM_OFFSET_BITS) | bits.x);
        }
    }
}
