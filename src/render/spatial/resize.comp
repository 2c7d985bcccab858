#include "gpu/pixel_pass.glsl"
#include "render/spatial/passes.h"
#include "shading/sampling.glsl"

PARAMETERS(SpatialResize);

const int LOBES = 3;

vec4 color_at(int position) {
    ivec2 pixel = this_pixel();
    pixel[VARIANT] = position;
    return pass.picture.at[pixel_index(clamp_pixel(pixel, pass.input_size), pass.input_size)];
}

vec4 box_mean(float from, float to) {
    vec4 sum = vec4(0.0);
    for (int position = int(from); float(position) < to; ++position) {
        sum += color_at(position) * (min(to, float(position + 1)) - max(from, float(position)));
    }
    return sum / (to - from);
}

// Held between the two nearest pixels, so that it has no halo.
vec4 lanczos(float place) {
    const int before = int(floor(place - 0.5));
    vec4 sum = vec4(0.0);
    float total = 0.0;
    [[unroll]] for (int tap = 1 - LOBES; tap <= LOBES; ++tap) {
        const float angle = PI * max(abs(float(before + tap) + 0.5 - place), 0.01);
        const float weight = sin(angle) * sin(angle / float(LOBES)) / (angle * angle);
        sum += color_at(before + tap) * weight;
        total += weight;
    }
    return clamp(sum / total, min(color_at(before), color_at(before + 1)), max(color_at(before), color_at(before + 1)));
}

void main() {
    if (!inside(this_pixel(), pass.size)) {
        return;
    }
    const float width = float(pass.input_size[VARIANT]) / float(pass.size[VARIANT]);
    const float from = float(this_pixel()[VARIANT]) * width;
    pass.resized.at[pixel_index(this_pixel(), pass.size)] =
        width > 1.0 ? box_mean(from, from + width) : lanczos(from + 0.5 * width);
}
