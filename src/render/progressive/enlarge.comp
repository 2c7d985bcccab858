#include "gpu/pixel_pass.glsl"
#include "render/progressive/passes.h"

PARAMETERS(ProgressiveEnlarge);

void main() {
    if (inside(this_pixel(), pass.size)) {
        const ivec2 source = ivec2((2u * uvec2(this_pixel()) + 1u) * pass.small_size / (2u * pass.size));
        pass.large.at[pixel_index(this_pixel(), pass.size)] = pass.small.at[pixel_index(source, pass.small_size)];
    }
}
