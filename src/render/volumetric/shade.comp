// The air and the fog in each froxel. Near the camera the fog takes the light that rays have found, and beyond that
// the same march goes on with the shadows of clouds and fog alone.
#include "gpu/list_pass.glsl"
#include "render/volumetric/passes.h"
#include "render/volumetric/volume.glsl"

PARAMETERS(VolumetricShade);

// The share of the fog's own light that may come back to it where no probe knows better.
const float MOST_RETURNED = 0.95;

void add_known(inout FroxelLight sum, FroxelLight light, float weight) {
    weight *= min(light.samples, 1.0);
    sum = FroxelLight(sum.first + light.first * weight, sum.second + light.second * weight, sum.samples + weight, 0u);
}

// Black where no sample is known.
FroxelLight mean_of(FroxelLight sum) {
    return FroxelLight(sum.first / max(sum.samples, 1e-20), sum.second / max(sum.samples, 1e-20), sum.samples, 0u);
}

FroxelLight direct_light(ivec3 cell) {
    FroxelLight sum = FroxelLight(vec3(0.0), vec3(0.0), 0.0, 0u);
    [[unroll]] for (int tap = 0; tap < 9; ++tap) {
        const ivec2 step = ivec2(tap % 3, tap / 3) - 1;
        add_known(sum, pass.direct.at[froxel_index(pass.grid, cell + ivec3(step, 0))],
                  (step.x == 0 ? 1.0 : pass.blur) * (step.y == 0 ? 1.0 : pass.blur));
    }
    return mean_of(sum);
}

FroxelLight ambient_light(vec2 share, float distance) {
    const FroxelGrid grid = pass.ambient_grid;
    const vec3 place = vec3(share * vec2(grid.size.xy), slice_at(grid, distance)) - 0.5;
    FroxelLight sum = FroxelLight(vec3(0.0), vec3(0.0), 0.0, 0u);
    [[unroll]] for (int corner = 0; corner < 8; ++corner) {
        add_known(sum, pass.ambient.at[froxel_index(grid, ivec3(floor(place)) + corner_step(corner))],
                  corner_weight(corner, fract(place)));
    }
    return mean_of(sum);
}

void main() {
    const uint index = thread_index();
    if (index >= froxel_count(pass.grid)) {
        return;
    }
    MediaTable media = pass.media;
    const ivec3 cell = froxel_cell(pass.grid, index);
    const Sight sight = sight_at(pass.view, (vec2(cell.xy) + 0.5) / vec2(pass.grid.size.xy));
    const float near = slice_distance(pass.grid, float(cell.z));
    const float length = slice_distance(pass.grid, float(cell.z + 1)) - near;
    const vec3 start = sight.origin + sight.direction * near;

    FroxelSlab slab = FroxelSlab(uvec2(0u), uvec2(0u), uvec2(0u), 0.0, 0u);
    const vec3 middle = start + sight.direction * (0.5 * length);
    if (has_air(media.air) && height_of(media.air, middle) < AIR_TOP) {
        const Veil air = air_around(media, middle, sight.direction, length);
        slab.air_light = pack_light(air.light);
        slab.air_opacity = pack_light(1.0 - air.transmittance);
    }

    const vec4 depth = IS_SET(pass.ambient) ? fog_depth(media.fog, start, sight.direction, length) : vec4(0.0);
    slab.fog_depth = depth.a;
    if (depth.a > 0.0) {
        const FroxelLight ambient = ambient_light(sight.share, near + 0.5 * length);
        FroxelLight direct = FroxelLight(vec3(0.0), vec3(0.0), 1.0, 0u);
        if (IS_SET(pass.direct) && cell.z < int(pass.direct_slices)) {
            direct = direct_light(cell);
        } else if (pass.sun.irradiance != vec3(0.0)) {
            const float own = layer_depth(media.fog, start.y, sight.direction.y, length);
            const float median = layer_distance(media.fog, start.y, sight.direction.y, -log(0.5 + 0.5 * exp(-own)));
            const vec3 point = own > 1e-3 ? start + sight.direction * min(median, length) : middle;
            const float reach = (pass.sun.flags & LIGHT_CASTS_SHADOWS) != 0u ? UNLIMITED_REACH : 0.0;
            direct.first = vec3(through_media(media, point, pass.sun.toward, reach));
        }
        const vec3 color =
            ambient.first / (1.0 - min(ambient.second, MOST_RETURNED)) + direct.second +
            direct.first * pass.sun.irradiance * phase(media.fog.anisotropy, dot(sight.direction, pass.sun.toward));
        slab.fog_color = pack_light(color * depth.rgb / depth.a);
        slab.is_lit = uint(direct.samples > 0.0 && (ambient.samples > 0.0 || cell.z < int(pass.direct_slices)));
    }
    pass.slabs.at[index] = slab;
}
