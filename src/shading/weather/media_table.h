// The air, the fog and the clouds as the device holds them.
#ifndef DAPPLE_SHADING_WEATHER_MEDIA_TABLE_H
#define DAPPLE_SHADING_WEATHER_MEDIA_TABLE_H

#include "gpu/shared.h"

#ifdef __cplusplus
#define SHARED_VECTOR constexpr
#else
#define SHARED_VECTOR const
#endif

SHARED_BEGIN

// Metres after which a ray has left every medium.
const float FARTHEST_MEDIUM = 6.0e5f;

// The sun or the moon, as it is above the air.
struct Luminary {
    vec3 toward;
    vec3 irradiance;
};

// Each table has the cosine of a light's zenith angle across, and the height up.
SHARED_VECTOR uvec2 AIR_DEPTHS_SIZE = uvec2(128u, 32u);
SHARED_VECTOR uvec2 AIR_GLOWS_SIZE = uvec2(64u, 12u);

struct AirTable {
    IN(vec4) depths;     // Optical, out to space. Null if the environment is not the sky
    IN(vec4) glows;      // The logarithm of the mean radiance of scattered light, for each lux
    IN(vec4) skylights;  // Likewise of its irradiance on level ground
    Luminary sun;
    Luminary moon;
    vec3 ground_color;
    vec3 haze;
    vec3 foot;    // The point of the planet's surface below the camera, from which it curves away
    float stars;  // Their brightness; 1 is real
    vec3 pole;    // That they turn about
    uint unused;
};

struct FogBody {
    vec3 center;
    float density;
    vec3 inverse_half_size;
    uint is_box;
    vec3 albedo;
    vec2 turn;  // Cosine and sine
};
BUFFER_OF(FogBody, 4);

struct FogTable {
    IN(FogBody) bodies;
    vec3 albedo;
    float density;
    float height;
    float falloff;
    float anisotropy;
    uint body_count;
};

// The clouds repeat along X and Z. Each of these covers one period, but for the billows, which repeat within it.
const uint CLOUD_COVER_SIDE = 256u;
const uint CLOUD_BILLOW_SIDE = 64u;
SHARED_VECTOR uvec3 CLOUD_DEPTHS_SIZE = uvec3(160u, 12u, 160u);

struct CloudTable {
    IN(uvec2) cover;    // Evenly distributed noise: 16 bits for each corner of a cell. Null without clouds
    IN(uvec2) billows;  // A byte for each corner of a cell
    IN(uint) depths;    // Two half floats: the optical depth toward the light, and straight up
    Luminary light;
    vec2 drift;  // Added to a point's X and Z
    float rise;  // Of the finest billows
    float base;
    float thickness;
    float period;
    float density;
    float coverage;
};

struct MediaTable {
    AirTable air;
    FogTable fog;
    CloudTable clouds;
};

SHARED_END

#endif
