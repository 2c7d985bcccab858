#include "gpu/pixel_pass.glsl"
#include "render/lens/blur.glsl"

PARAMETERS(LensMeasure);

void main() {
    const ivec2 pixel = this_pixel();
    if (!inside(pixel, pass.grid.size)) {
        return;
    }
    const ivec2 rendered = ivec2((vec2(pixel) + 0.5) * (vec2(pass.rendered.size) / vec2(pass.grid.size)));
    const float inverse_depth = pass.guides.at[nearest_around(pass.guides, pass.rendered, rendered)].inverse_depth;
    const float blur =
        clamp(pass.blur_per_dioptre * (pass.inverse_focus.at[0] - inverse_depth), -pass.widest, pass.widest);
    pass.blurs.at[pixel_index(pixel, pass.grid.size)] = blur;

    const bool spreads = abs(blur) > SHARPEST_BLUR;
    const uint sizes = subgroupOr(spreads ? 1u << (size_class(blur) + (blur > 0.0 ? 16 : 0)) : 0u);
    const float nearness = subgroupMax(spreads ? WIDEST_BLUR - blur : 0.0);
    if (sizes != 0u && subgroupElect()) {
        const uint tile = pixel_index(pixel / int(BLUR_TILE_SIDE), coarser_grid(pass.grid, BLUR_TILE_SIDE).size);
        atomicOr(pass.tiles.at[tile].sizes, sizes);
        atomicMax(pass.tiles.at[tile].nearness, floatBitsToUint(nearness));
    }
}
