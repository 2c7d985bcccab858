#include "gpu/pixel_pass.glsl"
#include "render/lens/blur.glsl"

PARAMETERS(LensSpread);

void main() {
    if (!inside(this_pixel(), pass.grid.size)) {
        return;
    }
    LensTile reaching = LensTile(0u, 0u);
    for (int y = -pass.reach; y <= pass.reach; ++y) {
        for (int x = -pass.reach; x <= pass.reach; ++x) {
            const LensTile other = pass.tiles.at[tap_index(pass.grid, this_pixel() + ivec2(x, y))];
            const float gap = length(vec2(max(abs(ivec2(x, y)) - 1, 0))) * float(BLUR_TILE_SIDE);
            const uint wide_enough = (0xFFFFu << size_class(gap / LENS_OVERREACH)) & 0xFFFFu;
            const uint sizes = other.sizes & (wide_enough * 0x10001u);
            reaching = LensTile(reaching.sizes | sizes, max(reaching.nearness, sizes != 0u ? other.nearness : 0u));
        }
    }
    pass.reaching.at[pixel_index(this_pixel(), pass.grid.size)] = reaching;
}
