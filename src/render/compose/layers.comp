// Multiplies the denoised light by the surfaces' colours, and adds the layers up.
#include "gpu/pixel_pass.glsl"
#include "render/compose/passes.h"
#include "render/gbuffer/surfaces.glsl"

PARAMETERS(Compose);

vec3 signal_at(IN(uvec2) signal, uint index) {
    return IS_SET(signal) ? unpack_light(signal.at[index]).rgb : vec3(0.0);
}

vec3 reflected_light(ivec2 pixel, uint index) {
    const Surface surface = surface_at(pass.surfaces, pixel);
    vec3 light = diffuse_albedo(surface.bsdf, surface.wo) * (signal_at(pass.direct, index) + signal_at(pass.bounce, index));
    if (HAS(SPECULAR)) {
        light += specular_albedo(surface.bsdf, surface.wo) * signal_at(pass.specular, index);
    }
    const vec3 sunlight = pass.sun.irradiance * signal_at(pass.sun_visibility, index);
    if (HAS(SUN_LIGHTS) && sunlight != vec3(0.0)) {
        const BsdfValue value = evaluate_bsdf(surface.bsdf, surface.wo, pass.sun.toward);
        light += (value.diffuse + value.specular) * sunlight;
    }
    return IS_SET(pass.surfaces.throughputs) ? light * unpack_reflectance(pass.surfaces.throughputs.at[index]) : light;
}

void main() {
    if (!inside(this_pixel(), pass.size)) {
        return;
    }
    vec3 color = vec3(0.0);
    for (ivec2 pixel = this_pixel(); pixel.y < int(pass.surfaces.size.y); pixel.y += int(pass.size.y)) {
        const uint index = pixel_index(pixel, pass.size);
        color += unpack_light(pass.surfaces.emission.at[index]).rgb;
        if (has_surface(pass.surfaces, pixel)) {
            color += reflected_light(pixel, index);
        }
    }
    pass.color.at[pixel_index(this_pixel(), pass.size)] = pack_light(color);
}
