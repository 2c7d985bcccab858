#include "gpu/pixel_pass.glsl"
#include "render/lens/blur.glsl"

PARAMETERS(LensMeasure);

// A pixel beside an edge holds some of the foreground's colour if one of its last few jittered rays met that. It is
// blurred as the foreground until the memory of the ray has faded, so the colour does not bleed into the blur behind.
const float FADE_PER_FRAME = 0.25;
const float FORGOTTEN = 0.15;
const float MEMORY_AT_FIRST = 0.3;

float earlier_depth_at(vec2 place) {
    const ivec2 corner = ivec2(floor(place));
    const vec2 blend = place - vec2(corner);
    float sum = 0.0;
    [[unroll]] for (int tap = 0; tap < 4; ++tap) {
        const ivec2 step = ivec2(tap & 1, tap >> 1);
        const vec2 tent = 1.0 - abs(vec2(step) - blend);
        sum += pass.earlier_depths.at[tap_index(pass.grid, corner + step)] * tent.x * tent.y;
    }
    return sum;
}

float inverse_depth_at(ivec2 pixel) {
    const vec2 scale = vec2(pass.rendered.size) / vec2(pass.grid.size);
    const ivec2 sampled = ivec2(floor((vec2(pixel) + 0.5) * scale - pass.jitter));
    const uint nearest = nearest_around(pass.guides, pass.rendered, sampled);
    const float own = pass.guides.at[tap_index(pass.rendered, sampled)].inverse_depth;
    const float front = pass.guides.at[nearest].inverse_depth;
    float remembered = own;
    if (pass.blur_per_dioptre * (front - own) > SHARPEST_BLUR) {
        remembered = mix(own, front, MEMORY_AT_FIRST);
        if (IS_SET(pass.earlier_depths)) {
            const float earlier = earlier_depth_at(vec2(pixel) + pass.motions.at[nearest].offset / scale);
            remembered = mix(clamp(earlier, own, front), own, FADE_PER_FRAME);
        }
    }
    pass.depths.at[pixel_index(pixel, pass.grid.size)] = remembered;
    return remembered - own > FORGOTTEN * (front - own) ? front : own;
}

void main() {
    const ivec2 pixel = this_pixel();
    if (!inside(pixel, pass.grid.size)) {
        return;
    }
    const float inverse_depth = inverse_depth_at(pixel);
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
