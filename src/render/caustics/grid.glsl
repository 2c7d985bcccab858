#ifndef DAPPLE_RENDER_CAUSTICS_GRID_GLSL
#define DAPPLE_RENDER_CAUSTICS_GRID_GLSL

#include "render/caustics/passes.h"
#include "shading/random.glsl"

ivec3 photon_cell(PhotonGrid grid, vec3 point) {
    return ivec3(floor(clamp(point / (2.0 * grid.radius), -1e9, 1e9)));
}

// The eight cells around any corner get eight different buckets, so none is gone through twice.
uint photon_bucket(PhotonGrid grid, ivec3 cell) {
    const uvec3 pair = uvec3(cell >> 1);
    const uvec3 within = uvec3(cell & 1);
    return ((scramble(pair.x, scramble(pair.y, pair.z)) << 3u) | within.x | (within.y << 1u) | (within.z << 2u)) &
           grid.bucket_mask;
}

#endif
