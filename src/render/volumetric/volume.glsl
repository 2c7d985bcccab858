#ifndef DAPPLE_RENDER_VOLUMETRIC_VOLUME_GLSL
#define DAPPLE_RENDER_VOLUMETRIC_VOLUME_GLSL

#include "gpu/pixels.glsl"
#include "render/view.glsl"
#include "render/volumetric/volume_table.h"
#include "shading/packing.glsl"
#include "shading/weather/sky.glsl"

// A camera ray, and its place in the picture from 0 to 1.
struct Sight {
    vec3 origin;
    vec3 direction;
    vec2 share;
};

Sight sight_at(View view, vec2 share) {
    const Ray ray = camera_ray(view, share * vec2(view.size), 0u);
    return Sight(ray.origin, ray.direction, share);
}

// The share of the picture at which a point is seen, and its distance along that ray, which is negative behind.
vec3 sight_of(View view, vec3 point) {
    const vec3 seen = (point - view.origin) * view.axes;
    const float depth = depth_of(view, seen);
    const float stretch = is_orthographic(view) ? 1.0 : length(seen) / max(depth, 1e-20);
    return vec3(project(view, seen) / vec2(view.size), depth > 0.0 ? (depth - view.near) * stretch : -1.0);
}

float slice_distance(FroxelGrid grid, float slice) {
    return grid.scale * (exp(grid.growth * slice) - 1.0);
}

float slice_at(FroxelGrid grid, float distance) {
    return log(1.0 + max(distance, 0.0) / grid.scale) / grid.growth;
}

uint froxel_index(FroxelGrid grid, ivec3 cell) {
    const uvec3 within = uvec3(clamp(cell, ivec3(0), ivec3(grid.size) - 1));
    return (within.z * grid.size.y + within.y) * grid.size.x + within.x;
}

ivec3 froxel_cell(FroxelGrid grid, uint index) {
    return ivec3(index % grid.size.x, index / grid.size.x % grid.size.y, index / (grid.size.x * grid.size.y));
}

uint froxel_count(FroxelGrid grid) {
    return grid.size.x * grid.size.y * grid.size.z;
}

// Of corner 0 to 7 of a cell.
ivec3 corner_step(int corner) {
    return ivec3(corner, corner >> 1, corner >> 2) & 1;
}

float corner_weight(int corner, vec3 blend) {
    const vec3 shares = mix(1.0 - blend, blend, bvec3(corner_step(corner)));
    return shares.x * shares.y * shares.z;
}

struct Haze {
    Veil veil;
    vec3 air_transmittance;
    vec3 fog_color;  // What the fog would look like if it were opaque
};

// Air and fog up to a distance.
Haze haze_along(VolumeTable volume, FogTable fog, Sight sight, float distance) {
    const FroxelGrid grid = volume.grid;
    const float slice = min(floor(slice_at(grid, distance)), float(grid.size.z - 1u));
    const vec2 ends = vec2(slice_distance(grid, slice), slice_distance(grid, slice + 1.0));
    const vec2 place = sight.share * vec2(grid.size.xy) - 0.5;
    const vec3 blend = vec3(fract(place), clamp((distance - ends.x) / (ends.y - ends.x), 0.0, 1.0));
    const ivec3 first = ivec3(floor(place), slice - 1.0);

    vec3 air_light = vec3(0.0);
    vec3 air_opacity = vec3(0.0);
    vec4 fog_light = vec4(0.0);
    [[unroll]] for (int corner = 0; corner < 8; ++corner) {
        const ivec3 cell = first + corner_step(corner);
        const float weight = cell.z < 0 ? 0.0 : corner_weight(corner, blend);
        const FroxelSum sum = volume.sums.at[froxel_index(grid, cell)];
        air_light += weight * unpack_light(sum.air_light).rgb;
        air_opacity += weight * (1.0 - unpack_reflectance(sum.air_transmittance));
        fog_light += weight * vec4(unpack_light(sum.fog_light).rgb, sum.fog_opacity);
    }
    const float fog_opacity = opacity_of(vec3(fog_depth(fog, sight.origin, sight.direction, distance).a)).x;
    const vec3 fog_color = fog_light.rgb / max(fog_light.a, 1e-20);
    return Haze(Veil(air_light + fog_color * fog_opacity, (1.0 - air_opacity) * (1.0 - fog_opacity)), 1.0 - air_opacity,
                fog_color);
}

// A CloudPixel, as numbers that can be blended.
struct CloudBlend {
    vec4 seen;  // The light, and the transmittance
    vec4 knots;
    float samples;
};

CloudBlend cloud_blend_of(CloudPixel pixel) {
    return CloudBlend(vec4(unpack_light(pixel.light).rgb, pixel.transmittance), pixel.knots, pixel.samples);
}

void add_clouds(inout CloudBlend sum, CloudBlend part, float weight) {
    sum =
        CloudBlend(sum.seen + part.seen * weight, sum.knots + part.knots * weight, sum.samples + part.samples * weight);
}

CloudBlend clouds_at(IN(CloudPixel) pixels, uvec2 size, vec2 share) {
    const vec2 place = share * vec2(size) - 0.5;
    CloudBlend sum = CloudBlend(vec4(0.0), vec4(0.0), 0.0);
    [[unroll]] for (int corner = 0; corner < 4; ++corner) {
        const ivec2 pixel = clamp_pixel(ivec2(floor(place)) + corner_step(corner).xy, size);
        add_clouds(sum, cloud_blend_of(pixels.at[pixel_index(pixel, size)]),
                   corner_weight(corner, vec3(fract(place), 0.0)));
    }
    return sum;
}

// The light and the transmittance of those clouds that lie nearer than a distance.
vec4 clouds_before(VolumeTable volume, MediaTable media, Sight sight, float distance) {
    const vec2 span = IS_SET(volume.clouds) ? span_in_clouds(media, sight.origin, sight.direction) : vec2(0.0);
    if (span.x >= min(span.y, distance)) {
        return vec4(0.0, 0.0, 0.0, 1.0);
    }
    const CloudBlend clouds = clouds_at(volume.clouds, volume.cloud_size, sight.share);
    if (distance >= clouds.knots.z) {
        return clouds.seen;
    }
    const float whole = min(-log(max(clouds.seen.a, 1e-9)), OPAQUE_DEPTH);
    const vec2 shares = clamp((distance - clouds.knots.xy) / max(clouds.knots.yz - clouds.knots.xy, 1e-3), 0.0, 1.0);
    const float depth = min(whole, KNOT_DEPTH) * shares.x + max(whole - KNOT_DEPTH, 0.0) * shares.y;
    const float part = (1.0 - exp(-depth)) / max(1.0 - exp(-whole), 1e-6);
    return mix(vec4(0.0, 0.0, 0.0, 1.0), clouds.seen, part);
}

// All media up to a distance.
Haze media_along(VolumeTable volume, MediaTable media, Sight sight, float distance) {
    Haze haze = haze_along(volume, media.fog, sight, distance);
    const vec4 clouds = clouds_before(volume, media, sight, distance);
    haze.veil = before(Veil(clouds.rgb, vec3(clouds.a)), haze.veil);
    return haze;
}

// The light of a camera ray's own hit or backdrop, as it reaches the camera. It leaves out the sun's disc.
vec3 behind_media(VolumeTable volume, MediaTable media, View view, Ray ray, Hit hit, vec2 share, vec3 light) {
    float distance = hit.distance;
    if (hit.instance == ABSENT) {
        if ((view.flags & VIEW_BACKGROUND) != 0u) {
            return light;
        }
        distance = distance_to_ground(media.air, ray.origin, ray.direction);
        light = has_air(media.air) ? beyond_air(media, ray.origin, ray.direction) : light;
    }
    const Veil veil = media_along(volume, media, Sight(ray.origin, ray.direction, share), distance).veil;
    return veil.light + veil.transmittance * light;
}

#endif
