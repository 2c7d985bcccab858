// A reflective shadow map (Dachsbacher and Stamminger 2005): what each light sees, and the flux that goes there.
#ifndef DAPPLE_RENDER_LIGHT_MAP_PASSES_H
#define DAPPLE_RENDER_LIGHT_MAP_PASSES_H

#include "render/raster/map.h"
#include "shading/world.h"

SHARED_BEGIN

const uint SOURCE_SUN = 0u;
const uint SOURCE_LAMP = 1u;
const uint SOURCE_EMITTER = 2u;

// The light that a view belongs to, as in MapLight. All views are of one size: a light has the six faces of a cube,
// or else the four quarters of a square.
struct LightSource {
    PointLight lamp;
    vec3 intensity;
    uint kind;
    vec3 axis;
    uint flags;
    uint first_view;
    uint view_count;
};
BUFFER_OF(LightSource, 8);

struct LightMapTable {
    IN(MapView) views;
    IN(LightSource) sources;  // For each view
    IN(Ray) rays;             // These two are for each texel
    IN(Hit) hits;
    uint side;
    uint view_count;
};

struct LightMapAim {
    IN(MapView) views;
    OUT(Ray) rays;
    uint side;
    uint view_count;
    uint flags;
};

struct LightTexel {
    vec3 position;
    uint normal;     // Of the triangle, on the light's side
    uvec2 arriving;  // Flux, by pack_light(). None where the texel shows nothing
    uint diffuse;    // The shares of it that are reflected or let through, by pack_reflectance()
    uint glossy;
    uint mirrored;  // The middle of the glossy lobe
    uint shape;     // Two half floats: that lobe's mean cosine, and the diffuse light's reflected share less the rest
    float area;
    uint material;
};
BUFFER_OF(LightTexel, 16);

struct LightMapShade {
    WorldTables world;
    LightMapTable map;
    OUT(LightTexel) texels;
    uint leaves_sharp_lobes;  // To caustics
};

SHARED_END

#endif
