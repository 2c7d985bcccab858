#include "gpu/pixel_pass.glsl"
#include "render/spatial/passes.h"
#include "shading/packing.glsl"

PARAMETERS(SpatialUnpack);

void main() {
    if (inside(this_pixel(), pass.size)) {
        const uint index = pixel_index(this_pixel(), pass.size);
        const float alpha = IS_SET(pass.coverage) ? min(unpack_light(pass.coverage.at[index]).r, 1.0) : 1.0;
        pass.picture.at[index] = vec4(unpack_light(pass.color.at[index]).rgb, alpha);
    }
}
