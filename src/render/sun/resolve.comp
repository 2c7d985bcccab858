#include "gpu/pixel_pass.glsl"
#include "render/sun/passes.h"
#include "shading/packing.glsl"

PARAMETERS(SunResolve);

void main() {
    if (inside(this_pixel(), pass.size)) {
        const bool faces_sun = pass.rays.at[tiled_index()].flags != 0u;
        const vec3 share = faces_sun ? unpack_transmittance(pass.transmittance.at[tiled_index()]) : vec3(0.0);
        pass.visibility.at[pixel_index(this_pixel(), pass.size)] = pack_light(share);
    }
}
