#include "gpu/pixel_pass.glsl"
#include "render/paths/diffuse_ray.glsl"
#include "render/paths/passes.h"

PARAMETERS(PathsResolve);

void add_to(OUT(uvec2) signal, uint index, vec3 light) {
    signal.at[index] = pack_light(unpack_light(signal.at[index]).rgb + light);
}

void main() {
    if (!inside(this_pixel(), pass.surfaces.size)) {
        return;
    }
    const uint index = pixel_index(this_pixel(), pass.surfaces.size);
    const FirstStretch stretch = pass.stretches.at[index];
    const vec3 radiance = pass.radiance.at[index].rgb * pass.share;
    if (VARIANT == PATHS_GLOSSY) {
        add_to(pass.specular, index, radiance + signal_at(pass.highlights, index));
        pass.distances.at[index] = stretch.distance;
    } else if (stretch.direction != NO_DIRECTION) {
        const LobeLight light = lobe_light(surface_at(pass.surfaces, this_pixel()), unpack_direction(stretch.direction),
                                           radiance, pass.glossy_roughness);
        add_to(pass.diffuse, index, light.diffuse);
        if (HAS(SPECULAR)) {
            add_to(pass.specular, index, light.specular);
        }
    }
}
