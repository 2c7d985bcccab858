#include "gpu/list_pass.glsl"
#include "gpu/pixels.glsl"
#include "render/spatial/passes.h"
#include "render/view.glsl"

PARAMETERS(SpatialAim);

void main() {
    const uvec2 tiles = (pass.view.size + TILE_SIDE - 1u) / TILE_SIDE;
    const uint place = thread_index() / pass.pattern.count;
    if (place >= tiles.x * tiles.y * TILE_SIDE * TILE_SIDE) {
        return;
    }
    const ivec2 pixel = tiled_pixel(place, pass.view.size);
    Ray ray = camera_ray(pass.view, vec2(pixel) + sample_place(pass.pattern, thread_index() % pass.pattern.count), 0u);
    ray.flags |= pass.flags;
    pass.rays.at[thread_index()] = inside(pixel, pass.view.size) ? ray : SKIPPED_RAY;
}
