// What a ray sees of the air, the clouds, the planet and the stars.
#ifndef DAPPLE_SHADING_WEATHER_SKY_GLSL
#define DAPPLE_SHADING_WEATHER_SKY_GLSL

#include "shading/random.glsl"
#include "shading/weather/clouds.glsl"

// The light of a luminary at a point, for each lux that it has above the air.
struct Daylight {
    vec3 direct;
    vec3 scattered;
};

// `table` is `glows` or `skylights`, and `per_irradiance` what it holds for each lux from an overcast sky.
Daylight daylight_at(MediaTable media, vec3 point, vec3 toward, IN(vec4) table, float per_irradiance) {
    const float height = height_of(media.air, point);
    const float rise = dot(up_at(media.air, point), toward);
    Daylight light = Daylight(direct_share(media.air, height, rise), scattered_share(table, height, rise));
    CloudTable clouds = media.clouds;
    const float below = clamp(1.0 - in_cloud_space(media, point).y / clouds.thickness, 0.0, 1.0);
    if (has_clouds(clouds) && below > 0.0) {
        const float depth = clouds.density * clouds.thickness * clouds.coverage * 0.8 * below;
        const vec3 overcast = (light.direct * (max(rise, 0.0) * per_irradiance) + light.scattered) *
                              (0.75 * diffuse_transmittance(depth));
        light.scattered = mix(light.scattered, overcast, min(1.45 * clouds.coverage, 1.0) * min(4.0 * below, 1.0));
        light.direct *= cloud_shadow(media, point);
    }
    return light;
}

// The air around a point of a ray, taken as even over a distance.
Veil air_around(MediaTable media, vec3 point, vec3 direction, float distance) {
    const AirMix air = air_mix(height_of(media.air, point), media.air.haze);
    vec3 source = vec3(0.0);
    [[dont_unroll]] for (int index = 0; index < (media.air.moon.irradiance.g > 0.0 ? 2 : 1); ++index) {
        const Luminary luminary = index == 0 ? media.air.sun : media.air.moon;
        const Daylight light = daylight_at(media, point, luminary.toward, media.air.glows, 0.55 / PI);
        source += luminary.irradiance * (light.direct * air_scattering(air, dot(direction, luminary.toward)) +
                                         light.scattered * (air.molecules + air.aerosols));
    }
    return even_veil(source, air.extinction, distance);
}

// A cell of a cube's face may hold one star. Their number grows threefold with each magnitude, as in the real sky.
vec3 stars_along(AirTable air, vec3 direction) {
    const float cells = 40.0;
    const float radius = 0.0007;
    const float faintest_lux = 2.0e-8;
    const vec3 side = normalize(cross(air.pole, air.sun.toward));
    const vec3 turned = direction * mat3(side, air.pole, cross(side, air.pole));
    const vec3 size = abs(turned);
    const float nearest = max(size.x, max(size.y, size.z));
    const vec3 on_face = step(nearest, size);
    const vec3 cell = mix(floor(turned / nearest * cells), sign(turned) * cells, on_face);
    const uvec3 bits = uvec3(ivec3(cell));
    const uint key = scramble(bits.x, scramble(bits.y, bits.z));
    const vec3 star = normalize(cell + (1.0 - on_face) * (0.15 + 0.7 * white_noise(key)));
    const vec3 look = white_noise(key + 1u);
    const vec3 off = (turned - star) / radius;
    const float lux = 0.25 * faintest_lux * pow(look.x + 2e-4, -0.84);
    return mix(vec3(1.2, 0.97, 0.75), vec3(0.8, 1.0, 1.4), look.y) *
           (air.stars * lux * exp(-dot(off, off)) / (PI * radius * radius));
}

vec3 ground_at(MediaTable media, vec3 point) {
    vec3 irradiance = vec3(0.0);
    [[dont_unroll]] for (int index = 0; index < 2; ++index) {
        const Luminary luminary = index == 0 ? media.air.sun : media.air.moon;
        const Daylight light = daylight_at(media, point, luminary.toward, media.air.skylights, 1.0);
        irradiance += luminary.irradiance *
                      (light.direct * max(dot(up_at(media.air, point), luminary.toward), 0.0) + light.scattered);
    }
    return irradiance * media.air.ground_color / PI;
}

// At the end of a ray that meets nothing of the scene: the planet's ground, or the stars.
vec3 beyond_air(MediaTable media, vec3 origin, vec3 direction) {
    const float distance = distance_to_ground(media.air, origin, direction);
    if (distance < FARTHEST_MEDIUM) {
        return ground_at(media, origin + direction * distance);
    }
    return media.air.stars > 0.0 ? stars_along(media.air, direction) : vec3(0.0);
}

// Clouds as a veil at their mean distance. `air` is what lies before them, and `all` is that and what lies beyond.
Veil with_clouds(Veil all, Veil air, CloudsSeen clouds) {
    return Veil(mix(air.light, all.light, clouds.transmittance) + air.transmittance * clouds.light,
                all.transmittance * clouds.transmittance);
}

struct SkySeen {
    Veil veil;
    float cloud_transmittance;
};

// Air and clouds along a ray, up to its reach or the ground. `u` shifts the samples of each.
SkySeen march_sky(MediaTable media, vec3 origin, vec3 direction, float reach, uvec2 steps, vec2 u) {
    const CloudsSeen clouds = march_clouds(media, origin, direction, reach, steps.y, u.y);
    const float in_air = max(span_below(course_of(media.air, origin, direction), AIR_TOP).y, 0.0);
    reach = min(min(reach, in_air), distance_to_ground(media.air, origin, direction));
    Veil all = NO_VEIL;
    Veil near = NO_VEIL;
    for (uint index = 0u; index < steps.x; ++index) {
        const vec2 roots = vec2(index, index + 1u) / float(steps.x);
        const vec2 ends = roots * roots * roots * reach;
        const Veil further =
            before(all, air_around(media, origin + direction * mix(ends.x, ends.y, u.x), direction, ends.y - ends.x));
        if (clouds.knots.w >= ends.x) {
            const float share = min((clouds.knots.w - ends.x) / max(ends.y - ends.x, 1e-20), 1.0);
            near = Veil(mix(all.light, further.light, share), mix(all.transmittance, further.transmittance, share));
        }
        all = further;
    }
    return SkySeen(with_clouds(all, near, clouds), clouds.transmittance);
}

#endif
