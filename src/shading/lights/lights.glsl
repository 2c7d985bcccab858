// The one light sampler. Lights fall into two groups, each sampled with its own density: distant ones (suns and the
// environment's peaks) and local ones (lamps and emissive triangles).
#ifndef DAPPLE_SHADING_LIGHTS_LIGHTS_GLSL
#define DAPPLE_SHADING_LIGHTS_LIGHTS_GLSL

#include "geometry/surface_point.glsl"
#include "shading/lights/environment.glsl"
#include "shading/lights/light_tree.glsl"
#include "shading/lights/profile.glsl"
#include "shading/lights/triangle_sampling.glsl"
#include "shading/material/material.glsl"
#include "shading/weather/transmittance.glsl"
#include "shading/world.h"
#include "trace/ray.h"

const uint DISTANT_LIGHTS = SUN_LIGHTS | ENVIRONMENT_LIGHT;
const uint LOCAL_LIGHTS = POINT_LIGHTS | TRIANGLE_LIGHTS;

struct LightSample {
    vec3 direction;
    float reach;       // Of the shadow ray; 0 for a light that casts no shadow
    vec3 light;        // Radiance over the density; zero if the sample failed
    float pdf;         // Per unit solid angle; 0 if a surface's own rays cannot find this light
    float peak_share;  // See environment_peak_share(); 1 for every other light
};

const LightSample NO_LIGHT = LightSample(vec3(0.0, 1.0, 0.0), 0.0, vec3(0.0), 0.0, 1.0);

// The power heuristic (Veach 1997) for a sample of density `own`. A density of 0 stands for a sharp lobe or a point.
float mis_weight(float own, float other) {
    const float ratio = min(other / own, 1e15);
    return own > 0.0 ? 1.0 / (1.0 + ratio * ratio) : 1.0;
}

Receiver receiver_at(vec3 position, Bsdf bsdf) {
    const bool translucent =
        (HAS(DIFFUSE_TRANSMISSION) && bsdf.translucent != vec3(0.0)) || (HAS(TRANSMISSION) && bsdf.transmission > 0.0);
    return Receiver(position, translucent ? vec3(0.0) : bsdf.face);
}

float sun_pdf(Sun sun) {
    return sun.versine > 0.0 && (sun.flags & LIGHT_CASTS_SHADOWS) != 0u ? 1.0 / (2.0 * PI * sun.versine) : 0.0;
}

LightSample sample_sun(Sun sun, vec2 u) {
    const float drop = u.x * sun.versine;
    const vec2 across = sqrt(drop * (2.0 - drop)) * vec2(cos(2.0 * PI * u.y), sin(2.0 * PI * u.y));
    const float reach = (sun.flags & LIGHT_CASTS_SHADOWS) != 0u ? UNLIMITED_REACH : 0.0;
    return LightSample(basis_around(sun.toward) * vec3(across, 1.0 - drop), reach,
                       sun.irradiance * (2.0 / (2.0 - sun.versine)), sun_pdf(sun), 1.0);
}

// Diffuse rays and probes leave the lights to light samples, and must agree on that wherever they start. So they split
// the environment by direction alone: light samples take this share, and rays the rest.
float environment_peak_share(float pdf) {
    return 1.0 - mis_weight(1.0 / (2.0 * PI), pdf);
}

vec3 environment_without_peaks(EnvironmentTable environment, vec3 direction) {
    const vec2 uv = HAS(ENVIRONMENT_MAP) ? environment_uv(environment, direction) : vec2(0.0);
    const float peak_share = HAS(ENVIRONMENT_LIGHT) ? environment_peak_share(environment_pdf(environment, uv)) : 0.0;
    const vec4 distant = distant_scene_along(environment, direction);
    return distant.rgb + environment_radiance(environment, uv) * ((1.0 - peak_share) * (1.0 - distant.a));
}

// Suns before `first_sun` are left to the caller.
float distant_power(LightTable lights, uint first_sun) {
    float power = HAS(ENVIRONMENT_LIGHT) ? lights.environment.power : 0.0;
    for (uint index = first_sun; HAS(SUN_LIGHTS) && index < lights.sun_count; ++index) {
        power += luminance(lights.suns.at[index].irradiance);
    }
    return power;
}

LightSample sample_distant(LightTable lights, uint first_sun, vec3 u) {
    const float total = distant_power(lights, first_sun);
    float remaining = u.z * total;
    for (uint index = first_sun; HAS(SUN_LIGHTS) && index < lights.sun_count; ++index) {
        const Sun sun = lights.suns.at[index];
        const float power = luminance(sun.irradiance);
        remaining -= power;
        if (remaining < 0.0) {
            LightSample chosen = sample_sun(sun, u.xy);
            chosen.light *= total / power;
            chosen.pdf *= power / total;
            return chosen;
        }
    }
    if (!HAS(ENVIRONMENT_LIGHT)) {
        return NO_LIGHT;
    }
    vec2 uv;
    const vec3 direction = sample_environment(lights.environment, u.xy, uv);
    const float own_pdf = environment_pdf(lights.environment, uv);
    const float pdf = own_pdf * lights.environment.power / total;
    const vec3 light = pdf > 0.0 ? environment_radiance(lights.environment, uv) / pdf : vec3(0.0);
    return LightSample(direction, UNLIMITED_REACH, light, pdf, environment_peak_share(own_pdf));
}

// The environment along a ray that was drawn with density `ray_pdf`, less the share that sample_distant() accounts for.
vec3 environment_along(LightTable lights, uint first_sun, vec3 direction, float ray_pdf) {
    const vec2 uv = HAS(ENVIRONMENT_MAP) ? environment_uv(lights.environment, direction) : vec2(0.0);
    vec3 radiance = environment_radiance(lights.environment, uv);
    if (HAS(ENVIRONMENT_LIGHT) && ray_pdf > 0.0) {
        const float share = lights.environment.power / distant_power(lights, first_sun);
        radiance *= mis_weight(ray_pdf, environment_pdf(lights.environment, uv) * share);
    }
    const vec4 distant = distant_scene_along(lights.environment, direction);
    return distant.rgb + radiance * (1.0 - distant.a);
}

// Likewise for the discs of those suns that have all the `required` flags.
vec3 suns_along(LightTable lights, uint first_sun, vec3 direction, float ray_pdf, uint required) {
    vec3 radiance = vec3(0.0);
    for (uint index = first_sun; HAS(SUN_LIGHTS) && index < lights.sun_count; ++index) {
        const Sun sun = lights.suns.at[index];
        const vec3 chord = direction - sun.toward;
        if (0.5 * dot(chord, chord) < sun.versine && sun_pdf(sun) > 0.0 && (sun.flags & required) == required) {
            const float pdf = sun_pdf(sun) * luminance(sun.irradiance) / distant_power(lights, first_sun);
            radiance += sun.irradiance / (PI * sun.versine * (2.0 - sun.versine)) * mis_weight(ray_pdf, pdf);
        }
    }
    return radiance * (1.0 - distant_scene_along(lights.environment, direction).a);
}

// A lamp with a radius is a disc that faces the receiver. Rays never meet it.
LightSample sample_point_light(LightTable lights, PointLight lamp, vec3 from, vec2 u) {
    const vec3 offset = lamp.position - from;
    const float squared = dot(offset, offset);
    if (!(squared > 0.0)) {
        return NO_LIGHT;
    }
    const vec3 toward = offset * inversesqrt(squared);
    const float cone = clamp(-dot(lamp.axis, toward) * lamp.cone.x + lamp.cone.y, 0.0, 1.0);
    const float range_share = squared / (lamp.range * lamp.range);
    const float window = clamp(1.0 - range_share * range_share, 0.0, 1.0);

    const vec3 target = offset + basis_around(toward) * vec3(cosine_direction(u).xy * lamp.radius, 0.0);
    const float distance = length(target);
    const float short_by = 2.0 * RELATIVE_ROUNDING * (largest(abs(lamp.position)) + distance);
    const float reach = (lamp.flags & LIGHT_CASTS_SHADOWS) != 0u ? distance - short_by : 0.0;
    vec3 light = lamp.intensity * (cone * cone * window / max(squared, lamp.radius * lamp.radius));
    if (HAS(PATTERNED_LIGHTS) && lamp.profile != ABSENT) {
        light *= profile_factor(lights.profiles, lamp, -toward);
    }
    return LightSample(target / distance, reach, light, 0.0, 1.0);
}

LightSample sample_triangle_light(WorldTables world, TriangleLight emitter, vec3 from, vec2 u) {
    const mat3 corners = emitter.corners - mat3(from, from, from);
    const vec3 front = robust_normalize(cross(corners[1] - corners[0], corners[2] - corners[0]));
    const float height = -dot(front, corners[0]);
    const vec3 magnitude = max(abs(emitter.corners[0]), max(abs(emitter.corners[1]), abs(emitter.corners[2])));
    const float rounding = 2.0 * RELATIVE_ROUNDING * (largest(magnitude) + largest(abs(from)));
    if (((emitter.flags & LIGHT_TWO_SIDED) != 0u ? abs(height) : height) <= rounding) {
        return NO_LIGHT;
    }
    const vec3 target = sample_triangle(corners, u);
    const float distance = length(target);
    const vec3 direction = target / distance;
    const float pdf = triangle_pdf(corners, target);
    vec3 radiance = emitter.radiance;
    if (HAS(PATTERNED_LIGHTS) && (emitter.flags & LIGHT_TEXTURED) != 0u) {
        const Triangle triangle = triangle_of(world.geometry, emitter.instance, emitter.triangle);
        const vec3 weights = weights_at(triangle, from + target, direction);
        const SurfacePoint point = surface_point(world.geometry, triangle, weights, direction, mat2x3(0.0));
        radiance = emission_at(world.materials, point, -direction) * coverage_at(world.materials, point);
    }
    if (!(pdf > 0.0 && distance < UNLIMITED_REACH)) {
        return NO_LIGHT;
    }
    const bool shadowed = (emitter.flags & LIGHT_CASTS_SHADOWS) != 0u;
    const float reach = distance * (1.0 - rounding / abs(height));
    return LightSample(direction, shadowed ? reach : 0.0, radiance / pdf, shadowed ? pdf : 0.0, 1.0);
}

LightSample sample_local(WorldTables world, Receiver receiver, vec3 u) {
    float probability;
    const uint leaf = choose_light(world.lights, receiver, u.z, probability);
    LightSample chosen = NO_LIGHT;
    if (probability > 0.0) {
        if (HAS(POINT_LIGHTS) && (leaf & LEAF_POINT) != 0u) {
            chosen =
                sample_point_light(world.lights, world.lights.points.at[leaf & CHILD_INDEX], receiver.position, u.xy);
        } else if (HAS(TRIANGLE_LIGHTS)) {
            chosen =
                sample_triangle_light(world, world.lights.triangles.at[leaf & CHILD_INDEX], receiver.position, u.xy);
        }
        chosen.light /= probability;
        chosen.pdf *= probability;
    }
    return chosen;
}

// The density with which sample_local() finds a point of a triangle, given its trail. A triangle that casts no
// shadow is left wholly to light samples, so its density is one that no ray's can rival.
float local_pdf(LightTable lights, Receiver receiver, uint trail, mat3 corners, vec3 point) {
    if ((trail & TRAIL_SHADOWLESS) != 0u) {
        return 1e30;
    }
    const vec3 from = receiver.position;
    return trail == 0u ? 0.0
                       : trail_probability(lights, receiver, trail) *
                             triangle_pdf(corners - mat3(from, from, from), point - from);
}

// One sample that stands for both groups. The brighter is not always the one that is visible (the sun, indoors), so
// each keeps a fair chance. Its pdf stays that of its own group. Its light is what fog and clouds let through.
LightSample sample_lights(WorldTables world, Receiver receiver, uint first_sun, vec3 u, float u_group) {
    LightSample distant = NO_LIGHT;
    LightSample local = NO_LIGHT;
    if (HAS(DISTANT_LIGHTS)) {
        distant = sample_distant(world.lights, first_sun, u);
    }
    if (HAS(LOCAL_LIGHTS)) {
        local = sample_local(world, receiver, u);
    }
    if (HAS(MEDIA)) {
        distant.light *= through_media(world.lights.media, receiver.position, distant.direction, distant.reach);
        local.light *= through_media(world.lights.media, receiver.position, local.direction, local.reach);
    }
    if (!HAS(DISTANT_LIGHTS) || !HAS(LOCAL_LIGHTS)) {
        return HAS(LOCAL_LIGHTS) ? local : distant;
    }
    const float far = dot(receiver.normal, distant.direction) >= 0.0 ? luminance(distant.light) : 0.0;
    const float near = dot(receiver.normal, local.direction) >= 0.0 ? luminance(local.light) : 0.0;
    const float share = far > 0.0 ? (near > 0.0 ? clamp(far / (far + near), 0.2, 0.8) : 1.0) : 0.0;
    LightSample chosen = u_group < share ? distant : local;
    chosen.light /= u_group < share ? share : 1.0 - share;
    return chosen;
}

#endif
