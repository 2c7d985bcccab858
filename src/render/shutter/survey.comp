#include "gpu/pixel_pass.glsl"
#include "render/shutter/way.glsl"
#include "render/view.glsl"

PARAMETERS(ShutterSurvey);

void main() {
    const ivec2 pixel = this_pixel();
    if (!inside(pixel, pass.rendered.size)) {
        return;
    }
    const uint nearest = nearest_around(pass.guides, pass.rendered, pixel);
    const Motion motion = pass.motions.at[nearest];
    vec2 way =
        motion.previous_inverse_depth < 0.0 ? vec2(0.0) : shortest_way(pass.view, motion.offset) * pass.way_per_motion;
    way *= pass.longest / max(length(way), pass.longest);
    pass.streaks.at[pixel_index(pixel, pass.rendered.size)] =
        Streak(packHalf2x16(way), pass.guides.at[nearest].inverse_depth);

    const uint longest = subgroupMax(pack_way(way));
    if (longest != 0u && subgroupElect()) {
        const PixelGrid tiles = coarser_grid(pass.rendered, BLUR_TILE_SIDE);
        atomicMax(pass.tiles.at[pixel_index(pixel / int(BLUR_TILE_SIDE), tiles.size)], longest);
    }
}
