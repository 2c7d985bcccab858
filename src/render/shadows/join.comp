#include "gpu/list_pass.glsl"
#include "render/shadows/passes.h"

PARAMETERS(ShadowsJoin);

void main() {
    const uint index = thread_index();
    if (index >= pass.count.at[0]) {
        return;
    }
    const uint mapped = pass.shares.at[index];
    if (VARIANT == SHADOWS_OF_SKY) {
        pass.shares.at[index] = mapped == 0u ? 1u : pass.of_rest.at[index];
        return;
    }
    vec3 share = unpack_transmittance(mapped) * unpack_transmittance(pass.of_rest.at[index]);
    if (IS_SET(pass.of_glass)) {
        const uint glass = pass.of_glass.at[index];
        share *=
            (mapped & STOPPED_BY_GLASS) != 0u && glass != FULL_TRANSMITTANCE ? vec3(0.0) : unpack_transmittance(glass);
    }
    pass.shares.at[index] = pack_transmittance(share);
}
