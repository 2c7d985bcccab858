#include "gpu/list_pass.glsl"
#include "render/reference/passes.h"

PARAMETERS(ReferenceAddLight);

void main() {
    const uint index = thread_index();
    if (index < pass.count.at[0] && pass.transmittance.at[index] != 0u) {
        const PendingLight pending = pass.pending.at[index];
        pass.radiance.at[pending.path] += vec4(pending.light * unpack_transmittance(pass.transmittance.at[index]), 0.0);
    }
}
