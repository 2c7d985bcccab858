// The environment map of the sky: everything but the disc of the sun or moon, the stars and the fog.
#include "gpu/pixel_pass.glsl"
#include "shading/weather/passes.h"
#include "shading/weather/sky.glsl"

PARAMETERS(WeatherSkyMap);

const uvec2 STEPS = uvec2(20u, 56u);  // Through the air, and through the clouds

void main() {
    const ivec2 pixel = ivec2(this_pixel().x, this_pixel().y * pass.row_step + pass.first_row);
    if (!inside(pixel, pass.size)) {
        return;
    }
    const vec2 uv = (vec2(pixel) + 0.5) / vec2(pass.size);
    const vec3 direction = direction_at_height(cos(uv.y * PI), uv.x - 0.5).xzy;
    MediaTable media = pass.media;
    vec3 seen = direction;
    if (VARIANT != SKY_MAP_WEATHER) {
        media.clouds.cover = IN(uvec2)(uvec2(0u));
        seen = normalize(vec3(direction.x, max(direction.y, 0.01), direction.z));
    }
    const Veil veil = march_sky(media, pass.viewpoint, seen, FARTHEST_MEDIUM, STEPS, vec2(0.5)).veil;
    vec3 radiance = veil.light;
    if (direction.y < 0.0) {
        const float distance = distance_to_ground(media.air, pass.viewpoint, direction);
        const vec3 ground = ground_at(media, pass.viewpoint + direction * min(distance, 5.0e4));
        radiance = VARIANT == SKY_MAP_WEATHER ? radiance + veil.transmittance * ground
                                              : mix(radiance, ground, smoothstep(0.0, 0.25, -direction.y));
    }
    pass.texels.at[pixel_index(pixel, pass.size)] = radiance;
}
