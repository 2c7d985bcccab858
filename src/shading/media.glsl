// Which solid glass a ray is inside. It keeps track of two, so that a liquid may be modelled as usual: a little larger
// than the inside of its glass. Where solids overlap, the one entered last fills the overlap.
#ifndef DAPPLE_SHADING_MEDIA_GLSL
#define DAPPLE_SHADING_MEDIA_GLSL

#include "geometry/instance.h"
#include "shading/material/material.glsl"

// Two materials, or ABSENT: x is the one around the ray, and y the one around that.
const uvec2 IN_AIR = uvec2(ABSENT);

float ior_of(MaterialTable table, uint material) {
    Layers layers;
    unpack_reflectivity(table.records.at[material].reflectivity, layers);
    return layers.ior;
}

// The media on the far side of a surface.
uvec2 media_beyond(uvec2 media, SurfacePoint point, Bsdf bsdf) {
    if (!HAS(TRANSMISSION) || !bsdf.layers.solid) {
        return media;
    }
    if (dot(bsdf.face, point.front) > 0.0) {
        return uvec2(point.material, media.x);
    }
    return uvec2(media.x == point.material ? media.y : media.x, ABSENT);
}

// As bsdf_at(), but solid glass refracts against whatever is on its other side.
Bsdf bsdf_among(MaterialTable table, SurfacePoint point, vec3 wo, uvec2 media) {
    Layers layers = layers_at(table, point, wo, false);
    const uint other = layers.from_behind && media.x == point.material ? media.y : media.x;
    if (HAS(TRANSMISSION) && layers.solid && other != ABSENT) {
        const bool submerged = layers.from_behind && media.x != point.material;
        const float ratio = submerged ? 1.0 : layers.ior / ior_of(table, other);
        const float ior = max(ratio, 1.0 / ratio);
        layers.reflectance *= reflectance_of(ior) / max(reflectance_of(layers.ior), 1e-9);
        layers.from_behind = layers.from_behind != (ratio < 1.0);
        layers.ior = ior;
    }
    return bsdf_of(layers, wo);
}

// The share of light that is left after a distance.
vec3 transmittance_within(MaterialTable table, uvec2 media, float distance) {
    return HAS(TRANSMISSION) && media.x != ABSENT ? exp(-absorption_of(table, media.x) * distance) : vec3(1.0);
}

#endif
