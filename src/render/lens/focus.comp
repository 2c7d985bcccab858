// Focuses on the median depth of a few points at the picture's centre, which a wire or an edge does not disturb.
#include "gpu/pixels.glsl"
#include "render/lens/passes.h"

layout(local_size_x = 1) in;
PARAMETERS(LensFocus);

const int POINTS = FOCUS_POINTS_ACROSS * FOCUS_POINTS_ACROSS;

void main() {
    float found[POINTS];
    for (int point = 0; point < POINTS; ++point) {
        const vec2 offset =
            vec2(point % FOCUS_POINTS_ACROSS, point / FOCUS_POINTS_ACROSS) - float(FOCUS_POINTS_ACROSS / 2);
        const ivec2 pixel = clamp_pixel(ivec2(0.5 * vec2(pass.size) + offset * pass.spacing), pass.size);
        found[point] = pass.guides.at[pixel_index(pixel, pass.size)].inverse_depth;
    }
    float median = 0.0;
    for (int point = 0; point < POINTS; ++point) {
        int farther = 0;
        for (int other = 0; other < POINTS; ++other) {
            farther += found[other] < found[point] ? 1 : 0;
        }
        median = farther <= POINTS / 2 ? max(median, found[point]) : median;
    }
    pass.inverse_focus.at[0] = pass.share >= 1.0 ? median : mix(pass.inverse_focus.at[0], median, pass.share);
}
