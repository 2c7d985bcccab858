// Multiplies the denoised light by the surfaces' colours, and adds the layers up.
#include "gpu/pixel_pass.glsl"
#include "render/compose/reflected.glsl"

PARAMETERS(Compose);

bool shows(uint part) {
    return (VARIANT & part) != 0u;
}

void main() {
    if (!inside(this_pixel(), pass.size)) {
        return;
    }
    const uint first = pixel_index(this_pixel(), pass.size);
    if (shows(COMPOSE_OCCLUSION)) {
        pass.color.at[first] =
            has_surface(pass.surfaces, this_pixel()) ? pass.lighting.bounce.at[first] : pack_light(vec3(1.0));
        return;
    }
    vec3 color = vec3(0.0);
    vec3 last = vec3(0.0);
    for (ivec2 pixel = this_pixel(); pixel.y < int(pass.surfaces.size.y); pixel.y += int(pass.size.y)) {
        const uint index = pixel_index(pixel, pass.size);
        last = shows(COMPOSE_DIRECT) ? unpack_light(pass.surfaces.emission.at[index]).rgb : vec3(0.0);
        if (has_surface(pass.surfaces, pixel)) {
            const Surface surface = surface_at(pass.surfaces, pixel);
            const vec3 light = reflected_light(pass.lighting, index, surface.bsdf, surface.wo);
            last += IS_SET(pass.surfaces.throughputs) ? light * unpack_reflectance(pass.surfaces.throughputs.at[index])
                                                      : light;
        }
        color += last;
    }

    float reactive = 0.0;
    if (pass.surfaces.size.y > pass.size.y && luminance(last) > 0.0) {
        const Motion second = pass.motions.at[first + pass.size.x * pass.size.y];
        const float share = luminance(last) / luminance(color);
        reactive = 2.0 * min(share, 1.0 - share) * min(distance(second.offset, pass.motions.at[first].offset), 1.0);
        if (share > 0.5) {
            pass.motions.at[first] = second;
        }
    }
    pass.color.at[first] = pack_light(vec4(color, reactive * largest(color)));
}
