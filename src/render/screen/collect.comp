#include "gpu/pixel_pass.glsl"
#include "render/denoise/history.glsl"
#include "render/gbuffer/surfaces.glsl"
#include "render/screen/screen_light.h"

PARAMETERS(ScreenCollect);

// A shorter history is noisy, or was cut because the light is changing, which the probes follow sooner.
const float SETTLED_FRAMES = 10.0;

void main() {
    if (!inside(this_pixel(), pass.view.size)) {
        return;
    }
    const uint index = pixel_index(this_pixel(), pass.view.size);
    const float inverse_depth = pass.surfaces.guides.at[index].inverse_depth;
    const Ancestor ancestor = pass.ancestors.at[index];
    LitPixel lit = LitPixel(uvec2(0u), 0u, 0.0);
    const bool settled =
        ancestor.pixel != ABSENT && unpack_trend(pass.earlier_trend.at[ancestor.pixel]).y >= SETTLED_FRAMES;
    if (settled && unpack_light(pass.surfaces.emission.at[index]).rgb == vec3(0.0)) {
        const Surface surface = surface_at(pass.surfaces, this_pixel());
        const float sun_cosine = max(dot(surface.bsdf.normal, pass.sun.toward), 0.0);
        const vec3 light = light_in_history(pass.earlier_bounce, ancestor) + signal_at(pass.direct, index) +
                           signal_at(pass.sun_visibility, index) * pass.sun.irradiance * (sun_cosine / PI);
        const bool is_itself = (pass.surfaces.views.at[index] & SEEN_INDIRECTLY) == 0u &&
                               receiver_at(surface.lifted.xyz, surface.bsdf).normal != vec3(0.0);
        lit = LitPixel(pack_light(light), pack_reflectance(total_albedo(surface.bsdf, surface.wo)),
                       is_itself ? inverse_depth : 0.0);
    }
    pass.pixels.at[index] = lit;
}
