#include "gpu/list_pass.glsl"
#include "render/query/passes.h"
#include "render/view.glsl"

PARAMETERS(QueryAim);

void main() {
    if (thread_index() == 0u) {
        Ray ray = camera_ray(pass.view, pass.place, 0u);
        ray.flags |= RAY_MEETS_BLENDED;
        pass.ray.at[0] = ray;
    }
}
