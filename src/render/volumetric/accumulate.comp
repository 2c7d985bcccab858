// Adds this frame's samples to what was known about the same place in the world.
#include "gpu/list_pass.glsl"
#include "render/gather/gather.glsl"
#include "render/volumetric/passes.h"
#include "render/volumetric/volume.glsl"

PARAMETERS(VolumetricAccumulate);

const FroxelLight UNKNOWN = FroxelLight(vec3(0.0), vec3(0.0), 0.0, 0u);

// What a froxel keeps of its samples in a frame that brings none.
const float KEPT_UNSEEN = 0.9;

FroxelLight newest(uint index) {
    FroxelLight light = UNKNOWN;
    if (VARIANT != FROXELS_AMBIENT) {
        light = pass.unshadowed.at[index];
        const uint lamp = index + ((VARIANT & FROXELS_SUN) != 0u ? froxel_count(pass.grid) : 0u);
        light.first *= (VARIANT & FROXELS_SUN) != 0u ? unpack_transmittance(pass.transmittance.at[index]) : vec3(0.0);
        light.second *= (VARIANT & FROXELS_LAMPS) != 0u ? unpack_transmittance(pass.transmittance.at[lamp]) : vec3(0.0);
        return light;
    }
    float seen = 0.0;
    for (uint ray = index * AMBIENT_RAYS; ray < (index + 1u) * AMBIENT_RAYS; ++ray) {
        if (pass.rays.at[ray].reach > 0.0) {
            const Arrival arrival =
                IS_SET(pass.gathered.hits)
                    ? arrival_along(pass.gathered, ray)
                    : Arrival(environment_without_peaks(pass.lights.environment, pass.rays.at[ray].direction),
                              vec3(0.0));
            light.first += arrival.light;
            light.second += arrival.unlit_albedo;
            seen += 1.0;
        }
    }
    return FroxelLight(light.first / max(seen, 1.0), light.second / max(seen, 1.0), seen / float(AMBIENT_RAYS), 0u);
}

FroxelLight earlier(uint index) {
    if (!IS_SET(pass.previous)) {
        return UNKNOWN;
    }
    if (shows_the_same(pass.view, pass.previous_view)) {
        return pass.previous.at[index];
    }
    const FroxelGrid grid = pass.grid;
    const vec3 middle = vec3(froxel_cell(grid, index)) + 0.5;
    const Sight sight = sight_at(pass.view, middle.xy / vec2(grid.size.xy));
    const vec3 then = sight_of(pass.previous_view, sight.origin + sight.direction * slice_distance(grid, middle.z));
    const vec3 place = vec3(then.xy * vec2(grid.size.xy), slice_at(grid, then.z)) - 0.5;

    // Just outside the earlier picture its edge is a better start than nothing, but counts for little.
    const float outside = length(then.xy - clamp(then.xy, 0.0, 1.0));
    FroxelLight sum = UNKNOWN;
    if (then.z < 0.0 || outside > 0.1) {
        return sum;
    }
    [[unroll]] for (int corner = 0; corner < 8; ++corner) {
        const FroxelLight light = pass.previous.at[froxel_index(grid, ivec3(floor(place)) + corner_step(corner))];
        const float weight = corner_weight(corner, fract(place)) * light.samples;
        sum =
            FroxelLight(sum.first + light.first * weight, sum.second + light.second * weight, sum.samples + weight, 0u);
    }
    const float whole = max(sum.samples, 1e-9);
    return FroxelLight(sum.first / whole, sum.second / whole, outside > 0.0 ? min(sum.samples, 2.0) : sum.samples, 0u);
}

void main() {
    const uint index = thread_index();
    if (index >= froxel_count(pass.grid)) {
        return;
    }
    const FroxelLight fresh = newest(index);
    const FroxelLight old = earlier(index);
    const vec2 kept = min(vec2(old.samples), pass.most_samples);
    const vec2 rates = fresh.samples / max(kept + fresh.samples, 1e-9);
    const float samples = fresh.samples > 0.0 ? kept.x + fresh.samples : kept.x * KEPT_UNSEEN;
    pass.current.at[index] = FroxelLight(mix(old.first, fresh.first, rates.x), mix(old.second, fresh.second, rates.y),
                                         samples > 0.01 ? samples : 0.0, 0u);
}
