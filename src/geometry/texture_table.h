#ifndef DAPPLE_GEOMETRY_TEXTURE_TABLE_H
#define DAPPLE_GEOMETRY_TEXTURE_TABLE_H

#include "gpu/shared.h"

SHARED_BEGIN

// The low bits of TextureBinding::place
const uint TEXTURE_CLAMPS_U = 1u << 0;
const uint TEXTURE_CLAMPS_V = 1u << 1;
const uint TEXTURE_MIRRORS_U = 1u << 2;
const uint TEXTURE_MIRRORS_V = 1u << 3;
const uint TEXTURE_NEAREST = 1u << 4;
const uint TEXTURE_SECOND_UVS = 1u << 5;
const uint TEXTURE_TRANSFORMED = 1u << 6;
const uint TEXTURE_SRGB = 1u << 7;
const uint TEXTURE_IS_IMAGE = 1u << 8;
const uint TEXTURE_FLAG_BITS = 9u;

// TextureBinding::shape of an image
const uint TEXTURE_SAMPLER_MASK = 0xFFu;
const uint TEXTURE_LACKS_SPREAD = 1u << 8;  // A compressed normal map, whose alpha means nothing
const uint TEXTURE_LACKS_Z = 1u << 9;

const uint TEXEL_ALIGNMENT = 64u;  // Lets the bits that the flags leave reach all of a 2 GiB buffer
const uint LARGEST_BUFFER_TEXTURE = 16384u;

// How one slot of one material reads a texture. The CPU device pays for every word, so the common case needs two.
struct TextureBinding {
    uint place;  // Flags, and above them the image's index, or the first texel over TEXEL_ALIGNMENT
    uint shape;  // In a buffer: the width, and from bit 16 the height
    vec3 u_row;
    vec3 v_row;
};
BUFFER_OF(TextureBinding, 16);

struct TextureTable {
    IN(TextureBinding) bindings;
    IN(uint) texels;
};

// Where a mip level starts among its texture's texels, without a table. The first term is the geometric series of the
// areas; the others leave room for rounding, and for the levels of an oblong that are one texel thick.
SHARED_FUNCTION uint level_start(uvec2 size, uint level) {
    const uint area = size.x * size.y;
    const uint longest = size.x > size.y ? size.x : size.y;
    return (area - (area >> (2u * level))) * 4u / 3u + 2u * (longest - (longest >> level)) + 2u * level;
}

SHARED_END

#endif
