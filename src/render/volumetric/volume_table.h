// What lies between the camera and each point that it sees: a volume of froxels for air and fog, and a picture of the
// clouds. Neither depends on the depth of surfaces, so both are read at full resolution without a seam at any edge.
#ifndef DAPPLE_RENDER_VOLUMETRIC_VOLUME_TABLE_H
#define DAPPLE_RENDER_VOLUMETRIC_VOLUME_TABLE_H

#include "gpu/shared.h"

SHARED_BEGIN

// Columns that fan out over the picture, cut at distances of scale * (exp(growth * slice) - 1) along their rays.
struct FroxelGrid {
    uvec3 size;
    float scale;
    float growth;
    uint unused;
};

// From the camera to the far side of a froxel.
struct FroxelSum {
    uvec2 air_light;  // By pack_light()
    uvec2 fog_light;
    uint air_transmittance;  // By pack_reflectance()
    float fog_opacity;       // Along the column's middle. Each pixel has its own, and scales the fog's light by it
};
BUFFER_OF(FroxelSum, 8);

struct CloudPixel {
    uvec2 light;  // By pack_light(), with what the clouds hide of the air's and fog's light put back
    float transmittance;
    float samples;
    vec4 knots;  // As CloudsSeen's
};
BUFFER_OF(CloudPixel, 16);

struct VolumeTable {
    IN(FroxelSum) sums;
    IN(CloudPixel) clouds;  // Null if there are none
    FroxelGrid grid;
    uvec2 cloud_size;
    vec3 blown;  // How far the clouds have come since the last frame
    uint unused;
};

SHARED_END

#endif
