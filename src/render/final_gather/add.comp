// A point that is hidden is left out of the mean: what hides it sends light of its own, which the others stand for.
#include "gpu/list_pass.glsl"
#include "render/final_gather/passes.h"
#include "shading/packing.glsl"

PARAMETERS(GatherAdd);

void main() {
    const uint first = thread_index();
    const uint end = pass.count.at[0];
    if (first >= end) {
        return;
    }
    const uint pixel = pass.pending.at[first].pixel;
    if (first > 0u && pass.pending.at[first - 1u].pixel == pixel) {
        return;
    }
    const GatherSum sum = pass.sums.at[pixel];
    vec3 diffuse = unpack_light(sum.diffuse).rgb;
    vec3 specular = unpack_light(sum.specular).rgb;
    float count = sum.count;
    for (uint slot = first; slot < end && pass.pending.at[slot].pixel == pixel; ++slot) {
        if (pass.blocked.at[slot] == 0u) {
            diffuse += unpack_light(pass.pending.at[slot].diffuse).rgb;
            specular += unpack_light(pass.pending.at[slot].specular).rgb;
            ++count;
        }
    }
    pass.sums.at[pixel] = GatherSum(pack_light(diffuse), pack_light(specular), count);
}
