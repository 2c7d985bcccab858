// Transmittance along a straight line, from one closest translucent hit to the next. All tracers share it.
#ifndef DAPPLE_TRACE_WALK_H
#define DAPPLE_TRACE_WALK_H

#include "trace/candidate.h"

TRACE_BEGIN

const uint MOST_CROSSINGS = 64u;               // Surfaces after these are ignored
const float DARKNESS = 1.0f / 2048.0f;         // Rounds to 0 in pack_transmittance()
const float SAME_PLACE = 1.0f / 524288.0f;     // Relative: more than two triangles disagree by on their shared edge
const float ENDLESS = 0.5f * UNLIMITED_REACH;  // A ray this long is taken to leave every solid

struct Walk {
    Passed passed;
    vec3 share;   // Left by the surfaces so far
    vec3 depth;   // Optical depth up to `position`
    vec3 inside;  // Absorption per metre of the solids entered, less those left
    float position;
    uint crossings;
    bool going;
};

// A hit, as the material there filters light.
struct Crossing {
    vec3 share;
    vec3 absorption;
    float uncertainty;  // Of the hit's distance
};

// The tracer says which side it met, since the walk could come to another opinion at a grazing angle.
struct Found {
    Hit hit;
    bool front;
};

// Unpolarised, from the outside.
SHARED_FUNCTION float interface_reflectance(float cosine, float ior) {
    const float squared = ior * ior - 1.0f + cosine * cosine;
    if (squared <= 0.0f) {
        return 1.0f;
    }
    const float refracted = sqrt(squared);
    const float across = (cosine - refracted) / (cosine + refracted);
    const float along = (ior * ior * cosine - refracted) / (ior * ior * cosine + refracted);
    return 0.5f * (across * across + along * along);
}

SHARED_FUNCTION float channel_at(WorldTable world, uint instance, uint index, uvec3 vertices, vec3 weights) {
    const Channel channel = world.channels.at[world.geometry.instances.at[instance].material * CHANNEL_COUNT + index];
    if (!MAY_MEET(WORLD_TINT_TEXTURES) || channel.plane.first_word == ABSENT) {
        return channel.factor;
    }
    const Streams streams = world.geometry.instances.at[instance].streams;
    const uint first = channel.uv_set == 0u ? streams.uvs : streams.second_uvs;
    vec3 uv = vec3(0.0f, 0.0f, 1.0f);
    for (int corner = 0; corner < 3 && first != ABSENT; ++corner) {
        uv += vec3(world.geometry.uvs.at[first + vertices[corner]] * weights[corner], 0.0f);
    }
    const vec2 at = vec2(dot(channel.to_column, uv), dot(channel.to_row, uv));
    const bool srgb = (channel.plane.modes & PLANE_SRGB) != 0u;
    return channel.factor * sample_plane(world.texels, channel.plane, at, srgb) / 255.0f;
}

SHARED_FUNCTION vec4 vertex_color_at(GeometryTable geometry, uint first, uvec3 vertices, vec3 weights) {
    if (first == ABSENT) {
        return vec4(1.0f);
    }
    vec4 color = vec4(0.0f);
    for (int corner = 0; corner < 3; ++corner) {
        const uvec2 halves = geometry.colors.at[first + vertices[corner]];
        color += weights[corner] * vec4(unpackHalf2x16(halves.x), unpackHalf2x16(halves.y));
    }
    return color;
}

SHARED_FUNCTION Crossing crossing_at(WorldTable world, Ray ray, Found found) {
    const Instance instance = world.geometry.instances.at[found.hit.instance];
    const uvec3 vertices = world.geometry.triangles.at[instance.streams.triangles + found.hit.triangle];
    const uint first = instance.streams.positions;
    const vec3 corner = world.geometry.positions.at[first + vertices.x];
    const vec3 edge_1 = mat3(instance.world_from_mesh) * (world.geometry.positions.at[first + vertices.y] - corner);
    const vec3 edge_2 = mat3(instance.world_from_mesh) * (world.geometry.positions.at[first + vertices.z] - corner);
    const float extent = length(edge_1) + length(edge_2);
    const vec3 side_1 = edge_1 / extent;
    const vec3 side_2 = edge_2 / extent;
    const vec3 normal = cross(side_1, side_2);
    const float area_squared = max(dot(normal, normal), 1e-30f);
    const float cosine = min(abs(dot(normal, ray.direction)) / sqrt(area_squared), 1.0f);
    const vec3 offset =
        (ray.origin - instance.world_from_mesh * vec4(corner, 1.0f) + ray.direction * found.hit.distance) / extent;
    const vec2 last_two =
        clamp(vec2(dot(cross(offset, side_2), normal), dot(cross(side_1, offset), normal)) / area_squared, 0.0f, 1.0f);
    const vec3 weights = vec3(max(1.0f - last_two.x - last_two.y, 0.0f), last_two);

    const Medium medium = world.media.at[instance.material];
    vec4 color = vertex_color_at(world.geometry, instance.streams.colors, vertices, weights);
    float through = 1.0f - medium.specular * interface_reflectance(cosine, medium.ior);
    for (uint index = 0u; index < CHANNEL_COUNT; ++index) {
        const float value = channel_at(world, found.hit.instance, index, vertices, weights);
        color *= mix(vec4(1.0f), vec4(value), equal(uvec4(index), uvec4(0u, 1u, 2u, CHANNEL_ALPHA)));
        through *= index == CHANNEL_METALLIC ? 1.0f - value : (index == CHANNEL_TRANSMISSION ? value : 1.0f);
    }
    const vec3 tint = max(vec3(color), vec3(0.0f));
    const float alpha = medium.blended != 0u ? clamp(color.w, 0.0f, 1.0f) : 1.0f;

    Crossing crossing;
    crossing.share = (1.0f - alpha) + alpha * through * (medium.solid != 0u ? sqrt(tint) : tint);
    crossing.absorption = medium.absorption * alpha;
    crossing.uncertainty = SAME_PLACE * (found.hit.distance + extent) / max(cosine, 0.05f);
    return crossing;
}

SHARED_FUNCTION Walk begin_walk() {
    Walk walk;
    walk.passed = nothing_passed();
    walk.share = vec3(1.0f);
    walk.depth = vec3(0.0f);
    walk.inside = vec3(0.0f);
    walk.position = 0.0f;
    walk.crossings = 0u;
    walk.going = true;
    return walk;
}

// What the tracer is asked at each step. Only the surfaces past its end tell that a ray never left a solid.
SHARED_FUNCTION Ray search_ray(WorldTable world, Ray ray) {
    ray.reach = (world.contents & WORLD_ABSORPTION) != 0u ? UNLIMITED_REACH : ray.reach;
    return ray;
}

// Leaving more than was entered means that the ray began inside, and was absorbed from its start. That is settled only
// on moving on, since an exit and an entry at one place come in either order.
SHARED_FUNCTION Walk advance(Walk walk, float position) {
    walk.depth += max(-walk.inside, vec3(0.0f)) * walk.position;
    walk.inside = max(walk.inside, vec3(0.0f));
    walk.depth += walk.inside * (position - walk.position);
    walk.position = position;
    return walk;
}

SHARED_FUNCTION Walk walk_on(WorldTable world, Ray ray, Walk walk, Found found) {
    walk.going = false;
    if (found.hit.instance == ABSENT) {
        return walk;
    }
    const Crossing crossing = crossing_at(world, ray, found);
    const float distance = found.hit.distance;
    if (distance > walk.passed.beyond) {
        walk = advance(walk, min(distance, ray.reach));
        walk.passed.from = max(max(walk.passed.beyond, distance - crossing.uncertainty), 0.0f);
        walk.passed.beyond = distance + crossing.uncertainty;
        walk.passed.faces = uvec4(ABSENT);
    }
    const uvec4 faces = walk.passed.faces;
    walk.passed.faces = uvec4(face_key(found.hit.instance, found.front), faces.x, faces.y, faces.z);
    walk.passed.from = faces.w != ABSENT ? walk.passed.beyond : walk.passed.from;
    walk.inside += found.front ? crossing.absorption : -crossing.absorption;
    walk.share *= distance <= ray.reach ? crossing.share : vec3(1.0f);
    walk.going = ++walk.crossings < MOST_CROSSINGS && any(greaterThan(walk.share, vec3(DARKNESS)));
    return walk;
}

SHARED_FUNCTION uint end_walk(Walk walk, Ray ray) {
    if (MAY_MEET(WORLD_ABSORPTION)) {
        walk.share *= exp(-advance(walk, ray.reach < ENDLESS ? ray.reach : walk.position).depth);
    }
    return pack_transmittance(walk.share);
}

SHARED_END

#endif
