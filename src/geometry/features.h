// The bits of FEATURES. Code behind a bit that is clear is not compiled, so a scene pays only for what it uses.
#ifndef DAPPLE_GEOMETRY_FEATURES_H
#define DAPPLE_GEOMETRY_FEATURES_H

#include "gpu/shared.h"

SHARED_BEGIN

// Vertices
const uint VERTEX_NORMALS = 1u << 0;
const uint VERTEX_TANGENTS = 1u << 1;
const uint VERTEX_UVS = 1u << 2;
const uint VERTEX_SECOND_UVS = 1u << 3;
const uint VERTEX_COLORS = 1u << 4;
const uint LANDSCAPE = 1u << 25;  // Instances may have a tint, and layers of projected materials

// Textures and materials
const uint BUFFER_TEXTURES = 1u << 5;  // Filtered by hand, which is several times faster on the CPU device
const uint IMAGE_TEXTURES = 1u << 6;
const uint SPECULAR = 1u << 7;  // Any lobe that is not diffuse
const uint TRANSMISSION = 1u << 8;
const uint DISPERSION = 1u << 9;
const uint CLEARCOAT = 1u << 10;
const uint SHEEN = 1u << 11;
const uint ANISOTROPY = 1u << 12;
const uint IRIDESCENCE = 1u << 13;
const uint DIFFUSE_TRANSMISSION = 1u << 14;
const uint NORMAL_MAPS = 1u << 15;
const uint EMISSION = 1u << 16;
const uint UNLIT = 1u << 17;
const uint SPECULAR_TINT = 1u << 18;  // A dielectric's reflectance does not follow from its index alone
const uint ROUGH_TRANSMISSION = 1u << 19;
const uint LIVE_MATERIALS = 1u << 26;  // Waves, or a look that changes by region
const uint SUBSURFACE = 1u << 27;

// Lights
const uint SUN_LIGHTS = 1u << 20;
const uint POINT_LIGHTS = 1u << 21;
const uint TRIANGLE_LIGHTS = 1u << 22;
const uint ENVIRONMENT_MAP = 1u << 23;
const uint ENVIRONMENT_LIGHT = 1u << 24;  // The map has peaks that are worth aiming at
const uint MEDIA = 1u << 28;              // Fog, clouds or aerial perspective
const uint TWO_LIGHT_TREES = 1u << 29;    // Moving lights have a tree of their own
const uint DISTANT_SCENE = 1u << 30;      // A capture stands in for what lies beyond the world's range
const uint PATTERNED_LIGHTS = 1u << 31;   // A lamp has a profile, or an emitter a texture

SHARED_END

#endif
