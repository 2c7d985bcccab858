#ifndef DAPPLE_SHADING_WEATHER_TRANSMITTANCE_GLSL
#define DAPPLE_SHADING_WEATHER_TRANSMITTANCE_GLSL

#include "geometry/features.h"
#include "shading/weather/cloud_shadow.glsl"
#include "shading/weather/fog.glsl"

// What the clouds leave of a distant light in this direction. They know only the sky's own sun or moon.
float through_clouds(MediaTable media, vec3 from, vec3 direction) {
    return HAS(MEDIA) && dot(direction, media.clouds.light.toward) > 0.9999 ? cloud_shadow(media, from) : 1.0;
}

// What fog and clouds leave of the light along a shadow ray.
float through_media(MediaTable media, vec3 from, vec3 direction, float reach) {
    if (!HAS(MEDIA)) {
        return 1.0;
    }
    return exp(-fog_depth(media.fog, from, direction, reach).a) *
           (reach > FARTHEST_MEDIUM ? through_clouds(media, from, direction) : 1.0);
}

#endif
