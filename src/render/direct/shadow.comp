#include "geometry/features.h"
#include "gpu/pixel_pass.glsl"
#include "render/direct/passes.h"
#include "shading/packing.glsl"

PARAMETERS(DirectShadow);

void main() {
    if (!inside(this_pixel(), pass.size) || pass.transmittance.at[tiled_index()] == FULL_TRANSMITTANCE) {
        return;
    }
    const uint index = pixel_index(this_pixel(), pass.size);
    const vec3 share = unpack_transmittance(pass.transmittance.at[tiled_index()]);
    pass.diffuse.at[index] = pack_light(unpack_light(pass.diffuse.at[index]).rgb * share);
    if (HAS(SPECULAR)) {
        pass.specular.at[index] = pack_light(unpack_light(pass.specular.at[index]).rgb * share);
    }
}
