#include "gpu/pixel_pass.glsl"
#include "render/lens/blur.glsl"

PARAMETERS(LensHalve);

LensPatch fine_patch(ivec2 tap) {
    const ivec2 texel = 2 * this_pixel() - 1 + tap;
    if (VARIANT == LENS_FROM_PICTURE) {
        return patch_of_pixel(pass.picture, texel);
    }
    return pass.patches.at[pass.fine_start + tap_index(pass.grid, texel)];
}

// Blurs are told apart by their ratio, and small ones by their difference.
float compressed(float blur) {
    return blur / (abs(blur) + 8.0);
}

struct Side {
    vec4 color;
    vec2 blur_and_share;
};

void add(vec4 color, float blur, float weight, float divide, inout Side near, inout Side far) {
    const float far_weight = compressed(blur) > divide ? weight : 0.0;
    const float near_weight = weight - far_weight;
    near = Side(near.color + color * near_weight, near.blur_and_share + vec2(blur, 1.0) * near_weight);
    far = Side(far.color + color * far_weight, far.blur_and_share + vec2(blur, 1.0) * far_weight);
}

void main() {
    const uvec2 size = coarser_grid(pass.grid, 2u).size;
    if (!inside(this_pixel(), size)) {
        return;
    }
    vec2 range = vec2(WIDEST_BLUR, -WIDEST_BLUR);
    for (int number = 0; number < 16; ++number) {
        const vec2 blurs = fine_patch(ivec2(number % 4, number / 4)).blurs;
        range = vec2(min(range.x, blurs.x), max(range.y, blurs.y));
    }
    const bool splits = range.y - range.x > blur_tolerance(range.y);
    const float divide = splits ? 0.5 * (compressed(range.x) + compressed(range.y)) : 1.0;

    Side near = Side(vec4(0.0), vec2(0.0));
    Side far = near;
    for (int number = 0; number < 16; ++number) {
        const ivec2 tap = ivec2(number % 4, number / 4);
        const LensPatch fine = fine_patch(tap);
        add(fine.near_color, fine.blurs.x, halving_weight(tap) * (1.0 - fine.far_share), divide, near, far);
        if (VARIANT != LENS_FROM_PICTURE) {
            add(fine.far_color, fine.blurs.y, halving_weight(tap) * fine.far_share, divide, near, far);
        }
    }
    const vec2 shares = max(vec2(near.blur_and_share.y, far.blur_and_share.y), 1e-20);
    const vec2 blurs = vec2(near.blur_and_share.x, far.blur_and_share.x) / shares;
    pass.patches.at[pass.coarse_start + pixel_index(this_pixel(), size)] = LensPatch(
        near.color / shares.x, far.color / shares.y, splits ? blurs : blurs.xx, min(far.blur_and_share.y, 0.9999), 0.0);
}
