#include "gpu/pixel_pass.glsl"
#include "render/bounce/passes.h"
#include "render/denoise/history.glsl"
#include "render/gather/gather.glsl"
#include "render/reflections/glossy.glsl"
#include "shading/random.glsl"

#include "render/bounce/lobe.glsl"

PARAMETERS(BounceResolve);

// One of the four nearest cells, by how alike its source is to this pixel. Returns false if none is on this surface.
bool choose_cell(ivec2 pixel, out ivec2 chosen) {
    chosen = pixel;
    if (pass.grid.cell_side == 1u) {
        return true;
    }
    const uint index = pixel_index(pixel, pass.surfaces.size);
    const Guide guide = pass.surfaces.guides.at[index];
    const vec2 slope = unpackHalf2x16(pass.surfaces.slopes.at[index]);
    float u = white_noise(scramble(index, pass.grid.moment.frame)).x;
    float sum = 0.0;
    [[unroll]] for (int tap = 0; tap < 4; ++tap) {
        const ivec2 cell = ((pixel - 1) >> 1) + ivec2(tap & 1, tap >> 1);
        const ivec2 source = source_pixel(pass.grid, cell);
        if (inside(source, pass.surfaces.size)) {
            const Guide other = pass.surfaces.guides.at[pixel_index(source, pass.surfaces.size)];
            const vec2 offset = vec2(source - pixel);
            const float off_plane = (other.inverse_depth / guide.inverse_depth - 1.0 - dot(slope, offset)) /
                                    (0.01 + 0.3 * dot(abs(slope), abs(offset)));
            const vec3 turn = unpackSnorm4x8(other.normal).xyz - unpackSnorm4x8(guide.normal).xyz;
            const float unlike = off_plane * off_plane + 6.0 * dot(turn, turn) + 0.15 * dot(offset, offset);
            const float weight = unlike < 8.0 ? exp(-unlike) : 0.0;
            sum += weight;
            chosen = happens(weight / max(sum, 1e-20), u) ? cell : chosen;
        }
    }
    return sum > 0.0;
}

vec3 radiance_along(uint ray, vec3 own_light) {
    if (IS_SET(pass.marched) && pass.marched.at[ray] != ABSENT) {
        const LitPixel met = pass.screen.at[pass.marched.at[ray]];
        return unpack_light(met.light).rgb * unpack_reflectance(met.albedo);
    }
    const Arrival arrival = arrival_along(pass.gathered, ray);
    return arrival.light + arrival.unlit_albedo * own_light;
}

void main() {
    if (!inside(this_pixel(), pass.surfaces.size)) {
        return;
    }
    const uint index = pixel_index(this_pixel(), pass.surfaces.size);
    vec3 diffuse = vec3(0.0);
    vec3 specular = vec3(0.0);
    if (has_surface(pass.surfaces, this_pixel())) {
        const vec3 own_light = light_in_history(pass.earlier_light, pass.ancestors.at[index]);
        const Surface surface = surface_at(pass.surfaces, this_pixel());
        ivec2 cell;
        const uint rays = choose_cell(this_pixel(), cell) ? pass.grid.rays : 0u;
        for (uint number = 0u; number < rays; ++number) {
            const uint ray = tiled_index_of(cell + ivec2(0, number * pass.grid.cells.y), pass.grid.cells);
            const vec3 radiance = radiance_along(ray, own_light) / float(rays);
            if (!HAS(SPECULAR | DIFFUSE_TRANSMISSION)) {
                diffuse += radiance;
                continue;
            }
            const vec3 direction = pass.rays.at[ray].direction;
            const BsdfValue value = evaluate_bsdf(surface.bsdf, surface.wo, direction);
            const float pdf = max(bounce_pdf(surface, direction), 1e-4);
            diffuse += HAS(DIFFUSE_TRANSMISSION)
                           ? radiance * demodulate(value.diffuse / pdf, 1.0, diffuse_albedo(surface.bsdf, surface.wo))
                           : radiance;
            specular += radiance * demodulate(value.specular / pdf, 1.0, specular_albedo(surface.bsdf, surface.wo));
        }
        if (rays == 0u) {
            diffuse = specular = own_light;
        }
        specular = is_glossy(surface.bsdf, pass.glossy_roughness) ? vec3(0.0) : specular;
    }
    pass.diffuse.at[index] = pack_light(diffuse);
    if (HAS(SPECULAR)) {
        pass.specular.at[index] = pack_light(specular);
    }
}
