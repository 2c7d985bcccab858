// Keeps this frame's shading point, and starts each pixel's sums with it.
#include "gpu/pixel_pass.glsl"
#include "render/final_gather/passes.h"
#include "render/paths/diffuse_ray.glsl"

PARAMETERS(GatherRecord);

void main() {
    if (!inside(this_pixel(), pass.surfaces.size)) {
        return;
    }
    const uint index = pixel_index(this_pixel(), pass.surfaces.size);
    const vec3 radiance = pass.radiance.at[index].rgb;
    ShadingPoint point = ShadingPoint(vec3(0.0), NO_DIRECTION, pass.stretches.at[index], pack_light(radiance));
    LobeLight light = LobeLight(vec3(0.0), vec3(0.0));
    if (has_surface(pass.surfaces, this_pixel())) {
        const Surface surface = surface_at(pass.surfaces, this_pixel());
        point.origin = surface.lifted.xyz;
        point.origin_normal = pack_direction(surface.bsdf.normal);
        if (point.stretch.direction != NO_DIRECTION) {
            light = lobe_light(surface, unpack_direction(point.stretch.direction), radiance, pass.glossy_roughness);
        }
    }
    pass.points.at[index] = point;
    pass.sums.at[index] = GatherSum(pack_light(light.diffuse), pack_light(light.specular), 1.0);
}
