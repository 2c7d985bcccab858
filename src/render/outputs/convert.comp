#include "gpu/list_pass.glsl"
#include "render/outputs/passes.h"

PARAMETERS(OutputsConvert);

const float LARGEST_HALF = 65504.0;

void main() {
    const uint index = thread_index();
    if (index >= pass.pixels) {
        return;
    }
    if (IS_SET(pass.halves)) {
        const vec4 radiance = min(pass.radiance.at[index], LARGEST_HALF);
        pass.halves.at[index] = uvec2(packHalf2x16(radiance.rg), packHalf2x16(radiance.ba));
    }
    if (IS_SET(pass.reversed_depth)) {
        pass.reversed_depth.at[index] = min(pass.near / max(pass.depth.at[index], 1e-30), 1.0);
    }
}
