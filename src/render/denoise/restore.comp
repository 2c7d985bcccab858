// Denoised light is smooth but blurred, and the frame's own is exact but noisy. A still averages the noise away, so the
// longer it lasts, the more of the frame's own light is put back: as much as gives the least squared error.
#include "gpu/pixel_pass.glsl"
#include "render/denoise/passes.h"
#include "shading/packing.glsl"
#include "shading/sampling.glsl"

PARAMETERS(DenoiseRestore);

void main() {
    const uint index = pixel_index(this_pixel(), pass.size);
    if (!inside(this_pixel(), pass.size) || pass.guides.at[index].inverse_depth <= 0.0) {
        return;
    }
    const vec4 denoised = unpack_light(pass.denoised.at[index]);
    const float noise = unpack_light(pass.light.at[index]).a / (luminance(denoised.rgb) + 1e-30);
    const float share = pass.accepted_variance / (pass.accepted_variance + noise * noise + pass.least_variance);
    pass.denoised.at[index] =
        pack_light(vec4(mix(denoised.rgb, unpack_light(pass.noisy.at[index]).rgb, share), denoised.a));
}
