// Decides which pixels send rays, and whose rays the others borrow.
#include "gpu/pixel_pass.glsl"
#include "render/rate/passes.h"
#include "shading/hit.glsl"
#include "shading/random.glsl"

PARAMETERS(RateChoose);

// A neighbour's reflection ray would blur the image in anything smoother.
const float LEAST_SHARED_ROUGHNESS = 0.15;

// A history that is trusted for no longer than this is new, or was borrowed itself.
const uint YOUNG_FRAMES = 3u;

// The pixels of each 2 x 2 cell take turns.
ivec2 turn_of(ivec2 cell) {
    const uint turn = pass.frame + scramble(uint(cell.x), uint(cell.y));
    return 2 * cell + ivec2(uvec2(turn, turn + (turn >> 1u)) & 1u);
}

// One of the four nearest cells' sources, by how alike it is to this pixel; ABSENT if none is on this surface. Choosing
// at random keeps neighbours' samples unlike, which is how the denoiser knows that they are noisy.
uint like_source(ivec2 pixel, uint index, Guide guide) {
    const vec2 slope = unpackHalf2x16(pass.surfaces.slopes.at[index]);
    const vec4 normal = unpackSnorm4x8(guide.normal);
    float u = white_noise(scramble(index, pass.frame)).x;
    float sum = 0.0;
    uint chosen = ABSENT;
    [[unroll]] for (int tap = 0; tap < 4; ++tap) {
        const ivec2 source = turn_of(((pixel - 1) >> 1) + ivec2(tap & 1, tap >> 1));
        if (inside(source, pass.surfaces.size)) {
            const Guide other = pass.surfaces.guides.at[pixel_index(source, pass.surfaces.size)];
            const vec2 offset = vec2(source - pixel);
            const float off_plane = (other.inverse_depth / guide.inverse_depth - 1.0 - dot(slope, offset)) /
                                    (0.01 + 0.3 * dot(abs(slope), abs(offset)));
            const vec4 other_normal = unpackSnorm4x8(other.normal);
            const vec3 turn = other_normal.xyz - normal.xyz;
            const float unlike = off_plane * off_plane + 6.0 * dot(turn, turn) + 0.15 * dot(offset, offset);
            const bool same_rays = (other_normal.w < pass.glossy_roughness) == (normal.w < pass.glossy_roughness);
            const float weight = unlike < 8.0 && other.inverse_depth > 0.0 && same_rays ? exp(-unlike) : 0.0;
            sum += weight;
            chosen = happens(weight / max(sum, 1e-20), u) ? pixel_index(source, pass.surfaces.size) : chosen;
        }
    }
    return chosen;
}

uint donor_of(ivec2 pixel, uint index, uint tile) {
    const Guide guide = pass.surfaces.guides.at[index];
    if (guide.inverse_depth <= 0.0) {
        return ABSENT;
    }
    if (VARIANT == RATE_FULL || pixel == turn_of(pixel >> 1)) {
        return index;
    }
    if (VARIANT == RATE_HALF) {
        return like_source(pixel, index, guide);
    }
    const bool may_borrow = pass.rates.at[tile] > 1u && trusted_frames(pass.ancestors.at[index]) > YOUNG_FRAMES &&
                            unpackSnorm4x8(guide.normal).w >= LEAST_SHARED_ROUGHNESS;
    const uint donor = may_borrow ? like_source(pixel, index, guide) : ABSENT;
    return donor == ABSENT ? index : donor;
}

void main() {
    const uint tile = tiled_index() / (TILE_SIDE * TILE_SIDE);
    const uint index = pixel_index(this_pixel(), pass.surfaces.size);
    uvec2 bits = uvec2(0u);
    if (inside(this_pixel(), pass.surfaces.size)) {
        const uint donor = donor_of(this_pixel(), index, tile);
        pass.donors.at[index] = donor;
        const uint bit = donor == index ? 1u << (gl_LocalInvocationIndex % 32u) : 0u;
        bits = gl_LocalInvocationIndex < 32u ? uvec2(bit, 0u) : uvec2(0u, bit);
    }
    bits = subgroupOr(bits);
    if (subgroupElect() && bits != uvec2(0u)) {
        atomicOr(pass.masks.at[2u * tile], bits.x);
        atomicOr(pass.masks.at[2u * tile + 1u], bits.y);
        atomicAdd(pass.row_counts.at[this_tile().y], uint(bitCount(bits.x) + bitCount(bits.y)));
    }
}
