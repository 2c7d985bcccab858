#include "render/lens/passes.h"
#include "render/pixel_grid.glsl"

const float SHARPEST_BLUR = 0.75;  // Anything less stays within its pixel

// Blurs that differ by less than this belong to one surface.
float blur_tolerance(float blur) {
    return 0.3 + 0.12 * abs(blur);
}

// The half octave that a blur's size lies in, and the widest blur in one.
int size_class(float blur) {
    return clamp(int(ceil(2.0 * log2(max(abs(blur) / SHARPEST_BLUR, 1.0)))), 0, 15);
}

float widest_in_class(int number) {
    return SHARPEST_BLUR * exp2(0.5 * float(number));
}

LensPatch patch_of_pixel(LensPicture picture, ivec2 pixel) {
    const uint index = tap_index(picture.grid, pixel);
    return LensPatch(picture.colors.at[index], vec4(0.0), vec2(picture.blurs.at[index]), 0.0, 0.0);
}
