#include "gpu/pixel_pass.glsl"
#include "render/volumetric/passes.h"
#include "render/volumetric/volume.glsl"

PARAMETERS(VolumetricMarch);

void main() {
    if (!inside(this_pixel(), pass.size)) {
        return;
    }
    const Sight sight = sight_at(pass.view, (vec2(this_pixel()) + 0.5 + pass.jitter) / vec2(pass.size));
    const float u = screen_noise(this_pixel(), pass.moment.frame, scramble(40u, pass.moment.seed)).z;
    const CloudsSeen clouds = march_clouds(pass.media, sight.origin, sight.direction, FARTHEST_MEDIUM, pass.steps, u);
    vec3 light = vec3(0.0);
    if (clouds.transmittance < 1.0) {
        const Veil near = haze_along(pass.volume, pass.media.fog, sight, clouds.knots.w).veil;
        light = with_clouds(NO_VEIL, near, clouds).light;
    }
    pass.marched.at[pixel_index(this_pixel(), pass.size)] =
        CloudPixel(pack_light(light), clouds.transmittance, 1.0, clouds.knots);
}
