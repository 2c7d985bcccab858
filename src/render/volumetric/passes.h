#ifndef DAPPLE_RENDER_VOLUMETRIC_PASSES_H
#define DAPPLE_RENDER_VOLUMETRIC_PASSES_H

#include "render/gather/gathered.h"
#include "render/gbuffer/surfaces.h"
#include "render/view.h"
#include "render/volumetric/volume_table.h"

SHARED_BEGIN

// The mean light in the part of a froxel that the camera sees.
//   In the fine grid: the share of the key sun that arrives, and the light that all other lights scatter to the camera.
//   In the coarse one: the mean Arrival of rays that are drawn by the phase function.
struct FroxelLight {
    vec3 first;
    vec3 second;
    float samples;  // 0 where nothing is known
    uint unused;
};
BUFFER_OF(FroxelLight, 16);

// VARIANT bits
const uint FROXELS_SUN = 1u;
const uint FROXELS_LAMPS = 2u;
const uint FROXELS_AMBIENT = 4u;  // Alone

const uint AMBIENT_RAYS = 4u;  // For each froxel

struct VolumetricAim {
    WorldTables world;
    IN(Hit) camera_hits;
    OUT(Ray) rays;  // With both the sun and lamps: the sun's for all froxels, and then the lamps'
    OUT(FroxelLight) unshadowed;
    View view;
    FroxelGrid grid;
    Moment moment;
};

struct VolumetricAccumulate {
    LightTable lights;
    GatheredTable gathered;  // Its hits are null if there are no probes
    IN(Ray) rays;
    IN(uint) transmittance;
    IN(FroxelLight) unshadowed;
    IN(FroxelLight) previous;
    OUT(FroxelLight) current;
    View view;
    View previous_view;
    FroxelGrid grid;
    vec2 most_samples;  // For each of the two lights
};

// One froxel's own medium.
struct FroxelSlab {
    uvec2 air_light;  // These three by pack_light()
    uvec2 air_opacity;
    uvec2 fog_color;
    float fog_depth;
    uint is_lit;  // Otherwise the froxel is hidden, and its fog looks like that before it
};
BUFFER_OF(FroxelSlab, 16);

struct VolumetricShade {
    MediaTable media;
    IN(FroxelLight) direct;  // Either may be null
    IN(FroxelLight) ambient;
    OUT(FroxelSlab) slabs;
    View view;
    FroxelGrid grid;
    FroxelGrid ambient_grid;
    Sun sun;
    uint direct_slices;
    float blur;  // The weight of a froxel's neighbours
};

struct VolumetricIntegrate {
    IN(FroxelSlab) slabs;
    OUT(FroxelSum) sums;
    FroxelGrid grid;
};

struct VolumetricMarch {
    MediaTable media;
    VolumeTable volume;
    OUT(CloudPixel) marched;
    View view;
    Moment moment;
    uvec2 size;
    vec2 jitter;
    uint steps;
};

struct VolumetricResolve {
    IN(CloudPixel) marched;
    IN(CloudPixel) previous;
    OUT(CloudPixel) current;
    View view;
    View previous_view;
    uvec2 marched_size;
    uvec2 previous_size;
    uvec2 size;
    vec2 jitter;
    vec3 blown;  // How far the clouds have come since the last frame
    float most_samples;
    uint is_still;
};

struct VolumetricShadeSun {
    MediaTable media;
    GBufferTable surfaces;
    IN(uvec2) visibility;
    OUT(uvec2) shaded;
    vec3 toward;
    float reach;
};

SHARED_END

#endif
