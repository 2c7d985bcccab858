// Multiplies the denoised light by the surfaces' colours, and adds the layers up.
#include "gpu/pixel_pass.glsl"
#include "render/compose/reflected.glsl"
#include "render/volumetric/volume.glsl"

PARAMETERS(Compose);

#include "render/compose/shore.glsl"
#include "render/compose/through_media.glsl"

bool shows(uint part) {
    return (VARIANT & part) != 0u;
}

void main() {
    if (!inside(this_pixel(), pass.view.size)) {
        return;
    }
    const uint first = pixel_index(this_pixel(), pass.view.size);
    if (shows(COMPOSE_OCCLUSION)) {
        pass.color.at[first] =
            has_surface(pass.surfaces, this_pixel()) ? pass.lighting.bounce.at[first] : pack_light(vec3(1.0));
        return;
    }
    vec3 color = vec3(0.0);
    vec2 shore = vec2(1.0);
    float reactive = 0.0;
    FirstLeg leg;
    if (HAS(MEDIA | LIVE_MATERIALS)) {
        const vec2 place = vec2(this_pixel()) + 0.5 + pass.view.jitter + stagger_of(uvec2(this_pixel()), pass.stagger);
        const Ray ray = camera_ray(pass.view, place, 0u);
        const Hit hit = pass.camera_hits.at[tiled_index()];
        shore = HAS(LIVE_MATERIALS) && HAS(TRANSMISSION) ? shore_factors(ray, hit, first) : shore;
        reactive = HAS(LIVE_MATERIALS) && has_waves(hit) ? 1.0 : 0.0;
        if (HAS(MEDIA)) {
            leg = first_leg(Sight(ray.origin, ray.direction, place / vec2(pass.view.size)), hit);
            color = leg.haze.veil.light;
            follow_clouds(leg, first);
        }
    }
    vec3 last = vec3(0.0);
    for (ivec2 pixel = this_pixel(); pixel.y < int(pass.surfaces.size.y); pixel.y += int(pass.view.size.y)) {
        const uint index = pixel_index(pixel, pass.view.size);
        last = shows(COMPOSE_DIRECT) ? unpack_light(pass.surfaces.emission.at[index]).rgb : vec3(0.0);
        if (has_surface(pass.surfaces, pixel)) {
            const Surface surface = surface_at(pass.surfaces, pixel);
            const vec3 light = reflected_light(pass.lighting, index, surface.bsdf, surface.wo);
            last += IS_SET(pass.surfaces.throughputs) ? light * unpack_reflectance(pass.surfaces.throughputs.at[index])
                                                      : light;
        }
        last *= index == first ? shore.x : shore.y;
        if (HAS(MEDIA) && (index == first || last != vec3(0.0) || has_surface(pass.surfaces, pixel))) {
            last = through_media(leg, index, has_surface(pass.surfaces, pixel), last);
        }
        color += last;
    }

    if (pass.surfaces.size.y > pass.view.size.y && luminance(last) > 0.0) {
        const Motion second = pass.motions.at[first + pass.view.size.x * pass.view.size.y];
        const float share = luminance(last) / luminance(color);
        const float parting = min(distance(second.offset, pass.motions.at[first].offset), 1.0);
        reactive = max(reactive, 2.0 * min(share, 1.0 - share) * parting);
        if (share > 0.5) {
            pass.motions.at[first] = second;
        }
    }
    pass.color.at[first] = pack_light(vec4(color, reactive * largest(color)));
}
