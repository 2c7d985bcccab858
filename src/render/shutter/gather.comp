// A pixel shows the nearer surfaces that sweep over it, each for its share of the time, and for the rest whatever lies
// along its own streak. The search follows the tile's longest streak (after McGuire et al. 2012).
#include "gpu/pixel_pass.glsl"
#include "render/shutter/way.glsl"
#include "shading/random.glsl"

PARAMETERS(ShutterGather);

// Up to this length every pixel of a streak is read, and the blur has no noise.
const int MOST_TAPS = 33;

// Of two surfaces whose depths differ by less than this share, the faster counts as the nearer.
const float SAME_DEPTH = 0.01;

struct Sums {
    vec4 front;
    float cover;
    vec4 own;
    float own_weight;
};

ivec2 rendered_pixel(ivec2 pixel) {
    return ivec2(floor((vec2(pixel) + 0.5) * (vec2(pass.rendered.size) / vec2(pass.grid.size))));
}

// How much of the pixel this many steps from a streak's middle lies within it.
float overlap(int steps, float streak_length) {
    return clamp(0.5 * streak_length + 0.5 - abs(float(steps)), 0.0, 1.0);
}

void walk(vec2 way, Streak own, bool takes_front, bool takes_own, inout Sums sums) {
    const vec2 step = way / pixels_along(way);
    const vec2 per_step = step / dot(step, step);
    const float own_length = abs(dot(unpackHalf2x16(own.way), per_step));
    const int reach = int(ceil(0.5 * pixels_along(way) - 0.5));
    const int stride = 2 * reach / MOST_TAPS + 1;
    const int first = stride > 1 ? int(screen_noise(this_pixel(), 0u, 0u).y * float(stride)) : 0;
    for (int steps = first - reach; steps <= reach; steps += stride) {
        const ivec2 tap = this_pixel() + ivec2(roundEven(step * float(steps)));
        const Streak other = pass.streaks.at[tap_index(pass.rendered, rendered_pixel(tap))];
        const float other_length = abs(dot(unpackHalf2x16(other.way), per_step));
        const float margin = other_length > own_length + 0.5 ? -SAME_DEPTH : SAME_DEPTH;
        const bool in_front = other.inverse_depth > own.inverse_depth * (1.0 + margin);
        const float cover =
            in_front && takes_front ? overlap(steps, other_length) * float(stride) / max(other_length, 1.0) : 0.0;
        const float weight = !in_front && takes_own ? overlap(steps, own_length) : 0.0;
        if (cover + weight > 0.0) {
            const vec4 color = pass.picture.at[tap_index(pass.grid, tap)];
            sums = Sums(sums.front + color * cover, sums.cover + cover, sums.own + color * weight,
                        sums.own_weight + weight);
        }
    }
}

void main() {
    if (!inside(this_pixel(), pass.grid.size)) {
        return;
    }
    const uint index = pixel_index(this_pixel(), pass.grid.size);
    const ivec2 rendered = clamp_pixel(rendered_pixel(this_pixel()), pass.rendered.size);
    const uvec2 tiles = coarser_grid(pass.rendered, BLUR_TILE_SIDE).size;
    const uint crossing = pass.crossing.at[pixel_index(rendered / int(BLUR_TILE_SIDE), tiles)];
    vec4 color = pass.picture.at[index];
    if (crossing != 0u) {
        const Streak own = pass.streaks.at[pixel_index(rendered, pass.rendered.size)];
        const vec2 own_way = unpackHalf2x16(own.way);
        const vec2 longest = unpack_way(crossing);
        const bool moves = pixels_along(own_way) > 1.0;

        // One walk serves both where the two streaks end within a pixel or so of each other's line.
        const float astray = abs(own_way.x * longest.y - own_way.y * longest.x) / length(longest);
        const bool alike = moves && astray < 1.0 + 0.05 * length(own_way) && length(own_way) > 0.7 * length(longest);
        Sums sums = Sums(vec4(0.0), 0.0, vec4(0.0), 0.0);
        for (int turn = 0; turn < (moves && !alike ? 2 : 1); ++turn) {
            walk(turn == 0 ? longest : own_way, own, turn == 0, turn == 1 || alike, sums);
        }
        color = sums.own_weight > 0.0 ? sums.own / sums.own_weight : color;
        color = sums.front / max(sums.cover, 1.0) + color * max(1.0 - sums.cover, 0.0);
    }
    pass.blurred.at[index] = color;
}
