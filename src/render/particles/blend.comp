// Lays each pixel's particles over it, as one layer of their mean colour.
#include "gpu/pixel_pass.glsl"
#include "render/particles/particle.glsl"

PARAMETERS(ParticlesBlend);

void main() {
    const uint index = pixel_index(this_pixel(), pass.size);
    if (!inside(this_pixel(), pass.size) || pass.sums.at[index].a == 0u) {
        return;
    }
    const vec4 sums = vec4(pass.sums.at[index]);
    const vec4 behind = pass.picture.at[index];
    const float depth = sums.a / DEPTH_UNITS;
    const vec3 color = sums.rgb * (light_unit(behind.rgb, pass.brightest.at[0]) / depth);
    pass.picture.at[index] = mix(vec4(color, 1.0), behind, exp(-depth));
}
