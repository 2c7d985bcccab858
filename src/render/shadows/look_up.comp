// Answers the shadow rays that go to a light with a map, and leaves the rest to the tracer.
#include "geometry/surface_point.glsl"
#include "gpu/list_pass.glsl"
#include "render/shadows/passes.h"
#include "render/shadows/shadow_map.glsl"
#include "shading/random.glsl"

PARAMETERS(ShadowsLookUp);

// Texels at a cascade's edge over which the next one takes over.
const float CASCADE_BLEND = 16.0;

// The smallest light that the ray ends in, or ABSENT.
uint light_of(Ray ray) {
    const bool is_endless = ray.reach == UNLIMITED_REACH;
    const vec3 end = is_endless ? ray.direction : ray.origin + ray.direction * ray.reach;
    const float rounding = is_endless ? 1e-5 : 1e-4 * ray.reach + 8.0 * RELATIVE_ROUNDING * largest(abs(end));
    uint found = ABSENT;
    float least = UNLIMITED_REACH;
    for (uint index = 0u; index < pass.light_count; ++index) {
        const ShadowedLight light = pass.lights.at[index];
        const float radius = is_endless ? sqrt(2.0 * light.spread) : light.spread;
        if ((light.is_sun != 0u) == is_endless && radius < least &&
            distance(end, light.place) <= 1.01 * radius + rounding) {
            found = index;
            least = radius;
        }
    }
    return found;
}

bool covers(MapTable map, uint number, vec3 point, float margin) {
    const MapView view = map.views.at[number];
    return is_within(place_in(view, seen_from(view, point)), map.size, margin);
}

// The finest that holds the point, or ABSENT.
uint cascade_at(ShadowedLight sun, vec3 point, float u) {
    for (uint cascade = 0u; cascade < sun.view_count; ++cascade) {
        const float margin = 2.0 + (cascade + 1u < sun.view_count ? u * CASCADE_BLEND : 0.0);
        if (covers(pass.suns, sun.first_view + cascade, point, margin)) {
            return sun.first_view + cascade;
        }
    }
    return ABSENT;
}

// From the map that is nearest in direction, give or take their spacing, so that no single one's shadow shows.
// One from across the horizon would have the ground shadow itself.
float sky_share(Ray ray, vec3 u, inout float contact) {
    const vec3 wanted = ray.direction + (u - 0.5) * (2.0 * inversesqrt(float(pass.sky.view_count)));
    uint nearest = 0u;
    float best = -4.0;
    for (uint view = 0u; view < pass.sky.view_count; ++view) {
        const vec3 toward = -pass.sky.views.at[view].axes[2];
        const float agreement = dot(toward, wanted) - (toward.y * ray.direction.y < 0.0 ? 1.0 : 0.0);
        nearest = agreement > best ? view : nearest;
        best = max(best, agreement);
    }
    if (!covers(pass.sky, nearest, ray.origin, 1.0)) {
        return 1.0;
    }
    const HardShadow hard = hard_shadow(pass.sky, site_of(pass.sky, ShadowViews(nearest, false), ray.origin));
    contact = min(contact, 2.0 * hard.bias);
    return hard.share;
}

void main() {
    const uint index = thread_index();
    if (index >= pass.count.at[0]) {
        return;
    }
    const Ray ray = pass.rays.at[index];
    const uvec3 bits = floatBitsToUint(ray.origin + ray.direction);
    const vec3 u = white_noise(scramble(scramble(bits.x, bits.y), bits.z + pass.key));
    const uint found =
        VARIANT != SHADOWS_OF_SKY && ray.reach > 0.0 && (ray.flags & MASK_SOLID) != 0u ? light_of(ray) : ABSENT;
    float share = 1.0;
    Ray rest = ray;
    bool leaves_glass = false;
    uint flag = 0u;
    if (found != ABSENT) {
        const ShadowedLight light = pass.lights.at[found];
        const uint view = light.is_sun != 0u ? cascade_at(light, ray.origin, u.x) : light.first_view;
        const bool is_mapped = light.view_count > 0u && view != ABSENT;
        if (is_mapped) {
            float contact;
            MapTable map = pass.lamps;
            if (light.is_sun != 0u) {
                map = pass.suns;
            }
            share = mapped_share(map, ShadowViews(view, light.is_sun == 0u), ray, contact);
            rest.reach = min(contact * pass.contact, ray.reach);
        }
        leaves_glass = is_mapped || light.is_focused != 0u;
        flag = light.is_focused != 0u ? STOPPED_BY_GLASS : 0u;
    } else if (ray.reach == UNLIMITED_REACH && pass.sky.view_count > 0u) {
        rest.reach = pass.sky_contact;
        share = sky_share(ray, u, rest.reach);
        share = VARIANT == SHADOWS_OF_SKY ? step(fract(u.x * 4096.0), share - 1e-6) : share;
    }
    rest.reach = share > 0.0 ? rest.reach : 0.0;
    rest.flags &= leaves_glass ? ~MASK_GLASS : ~0u;
    pass.rest.at[index] = rest;
    if (IS_SET(pass.glass_rays)) {
        pass.glass_rays.at[index] =
            Ray(ray.origin, leaves_glass && share > 0.0 ? ray.reach : 0.0, ray.direction, ray.flags & MASK_GLASS);
    }
    pass.shares.at[index] = pack_transmittance(vec3(share)) | flag;
}
