// Turns a block-compressed image into rgba8 with the device's own decoder.
#include "gpu/pixel_pass.glsl"
#include "gpu/textures.glsl"
#include "trace/decode_blocks.h"

PARAMETERS(DecodeBlocks);

void main() {
    if (inside(this_pixel(), pass.size)) {
        pass.texels.at[pixel_index(this_pixel(), pass.size)] =
            packUnorm4x8(texelFetch(sampler2D(images[pass.image], samplers[0]), this_pixel(), 0));
    }
}
