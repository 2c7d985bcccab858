#include "geometry/features.h"
#include "gpu/pixel_pass.glsl"
#include "render/direct/passes.h"
#include "shading/packing.glsl"

PARAMETERS(DirectShadow);

void main() {
    if (!inside(this_pixel(), pass.size)) {
        return;
    }
    const uint index = pixel_index(this_pixel(), pass.size);
    const uint slot = pass.sources.slots.at[index];
    const vec3 share = slot == ABSENT ? vec3(0.0) : unpack_transmittance(pass.transmittance.at[slot]);
    const bool is_lit = share != vec3(0.0);
    pass.diffuse.at[index] =
        is_lit ? pack_light(unpack_light(pass.unshadowed_diffuse.at[slot]).rgb * share) : uvec2(0u);
    if (HAS(SPECULAR)) {
        pass.specular.at[index] =
            is_lit ? pack_light(unpack_light(pass.unshadowed_specular.at[slot]).rgb * share) : uvec2(0u);
    }
}
