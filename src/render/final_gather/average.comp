#include "gpu/list_pass.glsl"
#include "render/final_gather/passes.h"
#include "shading/packing.glsl"

PARAMETERS(GatherAverage);

void main() {
    const uint index = thread_index();
    if (index < pass.count) {
        const GatherSum sum = pass.sums.at[index];
        pass.diffuse.at[index] = pack_light(unpack_light(sum.diffuse).rgb / sum.count);
        if (IS_SET(pass.specular)) {
            pass.specular.at[index] = pack_light(unpack_light(sum.specular).rgb / sum.count);
        }
    }
}
