// A pixel shows the nearer surfaces whose circles of confusion cover it, each by its share of its circle, and for the
// rest whatever lies within its own. Every circle is read whole, from the level of the pyramid where it is a few texels
// wide, so the blur has no noise and its cost does not grow with its size.
#include "gpu/pixel_pass.glsl"
#include "render/lens/blur.glsl"
#include "shading/sampling.glsl"

PARAMETERS(LensGather);

const bool AT_HALF_SIZE = VARIANT == LENS_AT_HALF_SIZE;
const float WIDEST_OWN_CIRCLE = 4.5;  // Texels

// Soft edges widen a circle by this many texels.
const float SOFTENING = 0.15;

// A surface that is blurred this much, and has no edge nearby, is gathered at half size. Doubling it again adds to the
// square of its radius.
const float LEAST_HALVED_BLUR = 3.0;
const float DOUBLING_BLUR_SQUARED = 3.0;

struct Sums {
    vec4 front;
    float cover;
    vec4 own;
    float own_weight;
    vec4 behind;
    float behind_closeness;
    float behind_weight;
};

struct Search {
    vec2 place;
    float blur;
    bool for_front;
    int level;
    float radius;  // In the level's texels
};

LensPatch patch_at(int level, ivec2 texel) {
    if (level == 0) {
        return patch_of_pixel(pass.picture, texel);
    }
    const PixelGrid grid = PixelGrid(((pass.picture.grid.size - 1u) >> level) + 1u, pass.picture.grid.wraps);
    return pass.patches.at[pass.starts[level] + tap_index(grid, texel)];
}

float within_circle(float radius, float apart) {
    return clamp(radius + 0.5 - apart, 0.0, 1.0);
}

// How much of a circle of this many texels is the level's to draw.
float level_share(int level, float radius) {
    const vec2 rise = clamp((radius * vec2(1.0, 0.5) - LEVEL_BEGINS) / (LEVEL_TAKES_ALL - LEVEL_BEGINS), 0.0, 1.0);
    return (level == 0 ? 1.0 : rise.x) - rise.y;
}

void add(Search search, vec4 color, float blur, float share, float apart, inout Sums sums) {
    const float lead = (search.blur - blur) / blur_tolerance(search.blur);
    const float in_front = clamp(lead - 1.0, 0.0, 1.0);
    const float radius = abs(blur) / float(1 << search.level);
    if (search.for_front) {
        const float drawn = max(radius - SOFTENING, 0.5);
        const float cover = share * in_front * level_share(search.level, radius) * within_circle(drawn, apart) /
                            (PI * (drawn * drawn + 1.0 / 12.0));
        sums.front += color * cover;
        sums.cover += cover;
        return;
    }
    // What the pixel's own surface hides is unknown, so the closest background that can be seen stands in for it.
    const float weight = share * (1.0 - in_front) * within_circle(search.radius, apart);
    const float behind = weight * clamp(-lead - 1.0, 0.0, 1.0);
    const float spread = 0.25 + apart * apart + 2.0 * radius * radius;
    const float closeness = behind / (spread * spread);
    sums.own += color * (weight - behind);
    sums.own_weight += weight - behind;
    sums.behind += color * closeness;
    sums.behind_closeness += closeness;
    sums.behind_weight += behind;
}

void gather(Search search, inout Sums sums) {
    const vec2 center = search.place / float(1 << search.level) - 0.5;
    const float reach = search.radius + 0.5;
    for (int y = int(ceil(center.y - reach)); float(y) < center.y + reach; ++y) {
        const float down = float(y) - center.y;
        const float half_width = sqrt(max(reach * reach - down * down, 0.0));
        for (int x = int(ceil(center.x - half_width)); float(x) < center.x + half_width; ++x) {
            const LensPatch found = patch_at(search.level, ivec2(x, y));
            const float apart = distance(vec2(x, y), center);
            add(search, found.near_color, found.blurs.x, 1.0 - found.far_share, apart, sums);
            if (found.far_share > 0.0) {
                add(search, found.far_color, found.blurs.y, found.far_share, apart, sums);
            }
        }
    }
}

// A bit for each size of circle that may cover a pixel from the front.
uint sizes_in_front(vec2 place, float blur) {
    const uvec2 tiles = coarser_grid(pass.picture.grid, BLUR_TILE_SIDE).size;
    const LensTile tile = pass.reaching.at[pixel_index(clamp_pixel(ivec2(place) / int(BLUR_TILE_SIDE), tiles), tiles)];
    const float limit = blur - blur_tolerance(blur);
    if (WIDEST_BLUR - uintBitsToFloat(tile.nearness) >= limit) {
        return 0u;
    }
    const uint near = tile.sizes & 0xFFFFu;
    const int edge = size_class(limit);
    return limit < 0.0 ? near & (0xFFFFu << edge) : near | ((tile.sizes >> 16u) & ((2u << edge) - 1u));
}

vec4 blurred_at(vec2 place, vec4 color, float blur) {
    Sums sums = Sums(vec4(0.0), 0.0, vec4(0.0), 0.0, vec4(0.0), 0.0, 0.0);
    const float own_radius = sqrt(blur * blur - (AT_HALF_SIZE ? DOUBLING_BLUR_SQUARED : 0.0));
    const int own_level = int(ceil(log2(max(own_radius / WIDEST_OWN_CIRCLE, 1.0))));
    const float own_texels = own_radius / float(1 << own_level) - SOFTENING;
    if (own_texels > 0.5) {
        gather(Search(place, blur, false, own_level, own_texels), sums);
    }

    // Level n draws the classes from 2n + 4 to 2n + 6, and level 0 all that are smaller too.
    const uint sizes = sizes_in_front(place, blur);
    for (int level = 0; (sizes >> (level == 0 ? 0 : 2 * level + 4)) != 0u; ++level) {
        const uint drawn = sizes & (level == 0 ? 0x7Fu : 0x70u << (2 * level));
        if (drawn != 0u && level < pass.levels) {
            gather(Search(place, blur, true, level, widest_in_class(findMSB(drawn) - 2 * level) - SOFTENING), sums);
        }
    }

    const float weight = sums.own_weight + sums.behind_weight;
    if (weight > 1e-6) {
        color = (sums.own + sums.behind * (sums.behind_weight / max(sums.behind_closeness, 1e-30))) / weight;
    }
    return sums.front / max(sums.cover, 1.0) + color * max(1.0 - sums.cover, 0.0);
}

// An alpha below 0 marks what was left to the pass at full size.
const vec4 NOT_GATHERED = vec4(0.0, 0.0, 0.0, -1e6);

void main() {
    const ivec2 pixel = this_pixel();
    const PixelGrid halved = coarser_grid(pass.picture.grid, 2u);
    const uvec2 size = AT_HALF_SIZE ? halved.size : pass.picture.grid.size;
    if (!inside(pixel, size)) {
        return;
    }
    vec4 color = AT_HALF_SIZE ? NOT_GATHERED : doubled_at(pass.halved, halved, pixel);
    if (color.a < 0.0) {
        const LensPatch own = patch_at(AT_HALF_SIZE ? 1 : 0, pixel);
        if (!AT_HALF_SIZE || (own.far_share == 0.0 && abs(own.blurs.x) >= LEAST_HALVED_BLUR)) {
            color = blurred_at((vec2(pixel) + 0.5) * (AT_HALF_SIZE ? 2.0 : 1.0), own.near_color, own.blurs.x);
        }
    }
    pass.blurred.at[pixel_index(pixel, size)] = color;
}
