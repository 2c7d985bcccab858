// What fills a mesh with a subsurface distance: it scatters equally in all directions, and a thick piece of it has the
// base colour. Light enters and leaves through the diffuse lobe.
#ifndef DAPPLE_RENDER_SUBSURFACE_MEDIUM_GLSL
#define DAPPLE_RENDER_SUBSURFACE_MEDIUM_GLSL

#include "shading/material/material_table.h"

float subsurface_distance_of(MaterialTable table, uint material) {
    return material == ABSENT ? 0.0 : table.records.at[material].subsurface_distance;
}

// The square root of the share that one scattering absorbs: van de Hulst's colour of a half space,
// (1 - s)(1 - 0.139 s) / (1 + 1.17 s), solved for s.
vec3 similarity_of(vec3 color) {
    const vec3 middle = (1.139 + 1.17 * color) / (2.0 * 0.139);
    return clamp(middle - sqrt(middle * middle - (1.0 - color) / 0.139), 1e-3, 0.999);
}

#endif
