#include "gpu/list_pass.glsl"
#include "render/temporal/passes.h"
#include "shading/hit.glsl"
#include "shading/packing.glsl"

PARAMETERS(TemporalExport);

void main() {
    const uint index = thread_index();
    if (index < pass.count) {
        const vec4 color = unpack_light(pass.color.at[index]);
        pass.inverse_depth.at[index] = pass.guides.at[index].inverse_depth;
        pass.motion.at[index] = pass.motions.at[index].offset;
        pass.reactive.at[index] = min(color.a / (largest(color.rgb) + 1e-30), 1.0);
    }
}
