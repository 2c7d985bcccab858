#include "gpu/list_pass.glsl"
#include "render/coarse/passes.h"

PARAMETERS(CoarseJoin);

void main() {
    const uint index = thread_index();
    if (index < pass.count.at[0]) {
        pass.transmittance.at[index] = pack_transmittance(unpack_transmittance(pass.transmittance.at[index]) *
                                                          unpack_transmittance(pass.further.at[index]));
    }
}
