// Measures in each tile how much of the picture hangs on single rays: the contrast of the denoised light, and what is
// left of its noise. Texture and sunlight do not count, since every pixel gets its own of those.
#include "gpu/pixel_pass.glsl"
#include "render/gbuffer/surfaces.glsl"
#include "render/rate/passes.h"

PARAMETERS(RateSurvey);

const ivec2 PLACES[8] = {{0, 2}, {1, 6}, {2, 0}, {3, 4}, {4, 7}, {5, 1}, {6, 5}, {7, 3}};

// The luminance and its standard error.
vec2 estimate_at(IN(uvec2) signal, uint index) {
    const vec4 light = IS_SET(signal) ? unpack_light(signal.at[index]) : vec4(0.0);
    return vec2(luminance(light.rgb), light.a);
}

vec3 moments_of(vec2 estimate) {
    return vec3(estimate.x, estimate.x * estimate.x, estimate.y * estimate.y);
}

float deviation_of(vec3 moments) {
    return sqrt(max(moments.y - moments.x * moments.x, 0.0) + moments.z);
}

void main() {
    const uvec2 size = pass.surfaces.size;
    const uvec2 tiles = (size + TILE_SIDE - 1u) / TILE_SIDE;
    if (!inside(this_pixel(), tiles)) {
        return;
    }
    vec3 diffuse = vec3(0.0);
    vec3 specular = vec3(0.0);
    float brightness = 0.0;
    float count = 0.0;
    ivec2 chosen = ivec2(0);
    [[unroll]] for (int place = 0; place < 8; ++place) {
        const ivec2 pixel = this_pixel() * int(TILE_SIDE) + PLACES[place];
        if (has_surface(pass.surfaces, pixel)) {
            const uint index = pixel_index(pixel, size);
            diffuse += moments_of(estimate_at(pass.direct, index) + estimate_at(pass.bounce, index));
            specular += moments_of(estimate_at(pass.specular, index));
            brightness += luminance(unpack_light(pass.color.at[index % (size.x * pass.layer_height)]).rgb);
            count += 1.0;
            chosen = pixel;
        }
    }
    vec2 tile = vec2(0.0);
    if (count > 0.0) {
        const Surface surface = surface_at(pass.surfaces, chosen);
        const vec3 through = IS_SET(pass.surfaces.throughputs)
                                 ? unpack_reflectance(pass.surfaces.throughputs.at[pixel_index(chosen, size)])
                                 : vec3(1.0);
        const vec3 varying_light = diffuse_albedo(surface.bsdf, surface.wo) * deviation_of(diffuse / count) +
                                   specular_albedo(surface.bsdf, surface.wo) * deviation_of(specular / count);
        tile = vec2(brightness / count, luminance(varying_light * through));
    }
    pass.tiles.at[pixel_index(this_pixel(), tiles)] = tile;

    const float steps = tile.x > 0.0 ? max(log2(tile.x) - RATE_DARKEST_STOP, 0.0) * RATE_STEPS_PER_STOP : 0.0;
    const uvec2 totals = subgroupAdd(uvec2(steps, tile.x > 0.0));
    if (subgroupElect()) {
        atomicAdd(pass.totals.at[0], totals.x);
        atomicAdd(pass.totals.at[1], totals.y);
    }
}
