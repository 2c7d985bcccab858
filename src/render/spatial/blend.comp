#include "gpu/pixel_pass.glsl"
#include "render/spatial/passes.h"

PARAMETERS(SpatialBlend);

uint index_at(ivec2 offset) {
    return pixel_index(clamp_pixel(this_pixel() + offset, pass.size), pass.size);
}

void main() {
    if (!inside(this_pixel(), pass.size)) {
        return;
    }
    const ivec2 sides[4] = {{-1, 0}, {0, -1}, {1, 0}, {0, 1}};
    const uint index = index_at(ivec2(0));
    const vec4 shares =
        vec4(unpackUnorm4x8(pass.areas.at[index]).xz, unpackUnorm4x8(pass.areas.at[index_at(sides[2])]).y,
             unpackUnorm4x8(pass.areas.at[index_at(sides[3])]).w);
    const float scale = 1.0 / max(dot(shares, vec4(1.0)), 1.0);
    const vec4 center = pass.picture.at[index];
    vec4 color = center;
    [[unroll]] for (int side = 0; side < 4; ++side) {
        if (shares[side] > 0.0) {
            color += (pass.picture.at[index_at(sides[side])] - center) * (shares[side] * scale);
        }
    }
    pass.blended.at[index] = max(color, 0.0);
}
