#ifndef DAPPLE_RENDER_SHADOWS_PASSES_H
#define DAPPLE_RENDER_SHADOWS_PASSES_H

#include "render/raster/map.h"

SHARED_BEGIN

// Texels by which a lamp's faces overlap.
const uint SHADOW_BORDER = 3u;

// A light whose shadow rays are known by where they go.
struct ShadowedLight {
    vec3 place;    // As in MapLight
    float spread;  // Likewise
    uint is_sun;
    uint first_view;
    uint view_count;  // 0 if its shadows are traced
    uint is_focused;  // Caustics carry its light through glass, so glass stops these rays
};
BUFFER_OF(ShadowedLight, 16);

// In a share, above the bits of pack_transmittance().
const uint STOPPED_BY_GLASS = 1u << 31;

// A VARIANT of both passes: answers are 1 or 0 as for Tracer::occluded(), and only the sky's maps give them.
const uint SHADOWS_OF_SKY = 1u;

struct ShadowsLookUp {
    MapTable suns;  // A map without views stands in for one that there is not
    MapTable lamps;
    MapTable sky;
    IN(ShadowedLight) lights;
    IN(uint) count;
    IN(Ray) rays;
    OUT(uint) shares;
    OUT(Ray) rest;        // The stretch of each ray that no map has answered for
    OUT(Ray) glass_rays;  // Null if there is no glass, or no tracer to find it
    uint light_count;
    uint key;
    float contact;      // 1, or 0 for no contact rays
    float sky_contact;  // Metres
};

struct ShadowsJoin {
    IN(uint) count;
    IN(uint) of_rest;
    IN(uint) of_glass;  // May be null
    OUT(uint) shares;
};

SHARED_END

#endif
