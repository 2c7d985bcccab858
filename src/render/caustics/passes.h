#ifndef DAPPLE_RENDER_CAUSTICS_PASSES_H
#define DAPPLE_RENDER_CAUSTICS_PASSES_H

#include "render/gbuffer/surfaces.h"
#include "render/light_map/passes.h"

SHARED_BEGIN

struct FlyingPhoton {
    vec3 flux;
    uint texel;  // That it started from
    uvec2 media;
};
BUFFER_OF(FlyingPhoton, 8);

struct LandedPhoton {
    vec3 position;
    uint next;  // In its bucket, or ABSENT
    uvec2 flux;
    uint direction;
    uint face;
};
BUFFER_OF(LandedPhoton, 16);

// Photons are kept by their place in the world, so that they are found behind water and in mirrors too.
struct PhotonGrid {
    OUT(uint) buckets;          // The first photon of each, or ABSENT
    OUT(LandedPhoton) photons;  // For each texel
    uint bucket_mask;
    float radius;  // Half a cell's width
};

const uint CAUSTICS_FROM_LIGHT = 1u;  // A VARIANT

struct CausticsScatter {
    WorldTables world;
    LightMapTable map;
    PhotonGrid grid;
    IN(uint) count;
    IN(Ray) rays;
    IN(Hit) hits;
    IN(FlyingPhoton) photons;
    OUT(uint) next_count;  // Null in the last round
    OUT(Ray) next_rays;
    OUT(FlyingPhoton) next_photons;
    uint turn;
    uint key;
};

struct CausticsGather {
    GBufferTable surfaces;
    PhotonGrid grid;
    IN(uvec2) added;  // May be null
    OUT(uvec2) diffuse;
    float unit;  // Of flux, for sums in whole numbers
};

SHARED_END

#endif
