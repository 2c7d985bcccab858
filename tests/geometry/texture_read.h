#ifndef DAPPLE_TESTS_TEXTURE_READ_H
#define DAPPLE_TESTS_TEXTURE_READ_H

#include "geometry/texture_table.h"

SHARED_BEGIN

// The second set of uvs is the first with u and v swapped.
struct Lookup {
    vec2 uv;
    vec4 footprint;
    uint binding;
};
BUFFER_OF(Lookup, 4);

struct TextureRead {
    TextureTable textures;
    IN(Lookup) lookups;
    OUT(vec4) texels;
    uint count;
};

SHARED_END

#endif
