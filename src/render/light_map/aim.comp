#include "gpu/list_pass.glsl"
#include "render/light_map/passes.h"
#include "render/raster/map.glsl"
#include "shading/random.glsl"

PARAMETERS(LightMapAim);

void main() {
    const uint index = thread_index();
    const uint row = index / pass.side;
    if (row < pass.side * pass.view_count) {
        const vec2 place = vec2(index % pass.side, row % pass.side) + 0.5;
        pass.rays.at[index] =
            map_ray(pass.views.at[row / pass.side], place, pass.flags | (scramble(index) << RAY_SEED_SHIFT));
    }
}
