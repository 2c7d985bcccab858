// Sums each column of froxels from the camera outward.
#include "gpu/list_pass.glsl"
#include "render/volumetric/passes.h"
#include "shading/packing.glsl"
#include "shading/weather/air.glsl"

PARAMETERS(VolumetricIntegrate);

void main() {
    const uint columns = pass.grid.size.x * pass.grid.size.y;
    if (thread_index() >= columns) {
        return;
    }
    vec3 air_light = vec3(0.0);
    vec3 air_transmittance = vec3(1.0);
    vec3 fog_light = vec3(0.0);
    vec3 fog_color = vec3(0.0);
    float fog_opacity = 0.0;
    for (uint index = thread_index(); index < columns * pass.grid.size.z; index += columns) {
        const FroxelSlab slab = pass.slabs.at[index];
        const vec3 air_opacity = unpack_light(slab.air_opacity).rgb;
        const float own_opacity = opacity_of(vec3(slab.fog_depth)).x;
        const float added = own_opacity * (1.0 - fog_opacity);
        const float mean_clearness = slab.fog_depth > 1e-4 ? own_opacity / slab.fog_depth : 1.0;
        fog_color = slab.is_lit != 0u ? unpack_light(slab.fog_color).rgb : fog_color;
        air_light += unpack_light(slab.air_light).rgb * air_transmittance * ((1.0 - fog_opacity) * mean_clearness);
        fog_light += fog_color * added * air_transmittance * (1.0 - 0.5 * mean_clearness * air_opacity);
        air_transmittance *= 1.0 - air_opacity;
        fog_opacity += added;
        pass.sums.at[index] =
            FroxelSum(pack_light(air_light), pack_light(fog_light), pack_reflectance(air_transmittance), fog_opacity);
    }
}
