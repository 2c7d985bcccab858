#include "gpu/pixel_pass.glsl"
#include "render/denoise/history.glsl"
#include "shading/sampling.glsl"

PARAMETERS(DenoiseSumTiles);

void main() {
    const uvec2 tiles = (pass.size + TILE_SIDE - 1u) / TILE_SIDE;
    if (!inside(this_pixel(), tiles)) {
        return;
    }
    vec3 sums = vec3(0.0);
    for (uint within = 0u; within < TILE_SIDE * TILE_SIDE; ++within) {
        const ivec2 pixel = this_pixel() * int(TILE_SIDE) + ivec2(within % TILE_SIDE, within / TILE_SIDE);
        const uint index = pixel_index(clamp_pixel(pixel, pass.size), pass.size);
        const vec4 light = unpack_light(pass.light.at[index]);
        const float mean = luminance(light.rgb);
        sums += vec3(unpack_trend(pass.trend.at[index]).x - mean, light.a * light.a, mean);
    }
    pass.sums.at[pixel_index(this_pixel(), tiles)] = sums;
}
