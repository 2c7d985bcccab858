#include "gpu/list_pass.glsl"
#include "render/reference/passes.h"

PARAMETERS(ReferenceAddLight);

void main() {
    const uint index = thread_index();
    if (index >= pass.count.at[0]) {
        return;
    }
    const uint answer = pass.answers.at[index];
    const vec3 share = pass.caustics != 0u ? vec3(1u - answer) : unpack_transmittance(answer);
    if (share != vec3(0.0)) {
        const PendingLight pending = pass.pending.at[index];
        pass.radiance.at[pending.path] += vec4(pending.light * share, 0.0);
    }
}
