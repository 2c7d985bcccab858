// Translucent shadow maps (Dachsbacher and Stamminger 2003): the light that enters at the map's texels and leaves at a
// pixel. Between each two, the material is taken to be a slab.
#include "gpu/pixel_pass.glsl"
#include "render/gbuffer/surfaces.glsl"
#include "render/raster/map.glsl"
#include "render/subsurface/medium.glsl"
#include "render/subsurface/passes.h"
#include "shading/random.glsl"

PARAMETERS(SubsurfaceGather);

// The asymptotic theory of thick layers, by the fits of King and Harshvardhan (1986). Lengths are in free paths.
struct Slab {
    vec3 decay;
    vec3 amplitude;
    vec3 echo;
};

Slab slab_of(vec3 color) {
    const vec3 s = similarity_of(color);
    const vec3 m = (1.0 + 1.537 * s) * log(max(1.0 + s * (1.8 + s * (-7.087 + 4.74 * s)), 1e-3) /
                                           ((1.0 - 0.819 * s) * (1.0 - s) * (1.0 - s)));
    const vec3 l = (1.0 - 0.681 * s) * (1.0 - s) / (1.0 + 0.792 * s);
    return Slab(sqrt(3.0) * s - (0.985 - 0.253 * s) * s * s / (6.464 - 5.464 * s),
                m * (1.0 + 0.414 * s) * (1.0 - s) / (1.0 + 1.888 * s), l * l);
}

// The share of diffuse light that gets through, for each unit of area at a distance to the side. The profile is that
// of a decaying point source, made as wide as diffusion through the slab is.
vec3 through(Slab slab, float thickness, float aside) {
    const vec3 fade = exp(-slab.decay * thickness);
    const vec3 share = min(slab.amplitude * fade / (1.0 - slab.echo * fade * fade), 1.0);
    const float height = thickness + 0.7;
    const vec3 decay = sqrt(slab.decay * slab.decay + 9.0 / (height * height));
    const float way = length(vec2(height, aside));
    return share * height * (1.0 + decay * way) * exp(decay * (height - way)) / (2.0 * PI * way * way * way);
}

// The texel of one light's views that shows the way to a point, or ABSENT; and its width there.
uint texel_toward(LightSource source, vec3 point, out float width) {
    for (uint number = source.first_view; number < source.first_view + source.view_count; ++number) {
        const MapView view = pass.map.views.at[number];
        const vec3 seen = seen_from(view, point);
        const vec2 place = place_in(view, seen);
        if (seen.z > 0.0 && is_within(place, uvec2(pass.map.side), 0.0)) {
            width = texel_width(view, seen.z) * (view.orthographic != 0u ? 1.0 : sqrt(seen.z / length(seen)));
            return (number * pass.map.side + uint(place.y)) * pass.map.side + uint(place.x);
        }
    }
    return ABSENT;
}

vec3 exitance_from(LightSource source, Surface surface, uint material, float free_path, Slab slab) {
    const vec3 point = surface.lifted.xyz;
    const MapView view = pass.map.views.at[source.first_view];
    const mat3 across = basis_around(view.orthographic != 0u ? view.axes[2] : robust_normalize(point - view.origin));
    float width;
    const uint own = texel_toward(source, point, width);
    const bool is_behind = own != ABSENT && pass.texels.at[own].material == material;
    const float spread =
        free_path + (is_behind ? min(0.5 * distance(pass.texels.at[own].position, point), 16.0 * free_path) : 0.0);
    vec3 sum = vec3(0.0);
    for (uint tap = 0u; tap < pass.samples; ++tap) {
        const vec3 u =
            screen_noise(this_pixel(), pass.moment.frame * pass.samples + tap, scramble(7u, pass.moment.seed));
        const float cosine = 1.0 - 0.98 * u.x;
        const vec3 aside = direction_at_height(cosine, u.y) * (spread / cosine);
        const float density = cosine * cosine * cosine / (0.98 * 2.0 * PI * spread * spread);
        const uint index = texel_toward(source, point + across * vec3(aside.xy, 0.0), width);
        if (index == ABSENT || pass.texels.at[index].material != material) {
            continue;
        }
        const LightTexel texel = pass.texels.at[index];
        const vec3 normal = unpack_direction(texel.normal);
        const vec3 offset = (point - texel.position) / free_path;
        const float thickness = max(0.5 * dot(offset, surface.bsdf.face - normal), 0.0);

        // Light that leaves on the side where it came in is the diffuse lobe's.
        const float opposed = 0.5 - 0.5 * dot(normal, surface.bsdf.face);
        sum += unpack_light(texel.arriving).rgb * (opposed / (density * width * width * free_path * free_path)) *
               through(slab, thickness, sqrt(max(dot(offset, offset) - thickness * thickness, 0.0)));
    }
    return sum / float(pass.samples);
}

void main() {
    if (!inside(this_pixel(), pass.surfaces.size)) {
        return;
    }
    const uint index = pixel_index(this_pixel(), pass.surfaces.size);
    vec3 light = signal_at(pass.added, index);
    if (inside(this_pixel(), pass.size) && has_surface(pass.surfaces, this_pixel()) &&
        (pass.surfaces.views.at[index] & SEEN_INDIRECTLY) == 0u) {
        const uint instance = pass.camera_hits.at[tiled_index_of(this_pixel(), pass.size)].instance;
        const uint material = pass.geometry.instances.at[instance].material;
        const float free_path = subsurface_distance_of(pass.materials, material);
        if (free_path > 0.0) {
            const Surface surface = surface_at(pass.surfaces, this_pixel());
            const vec3 color = surface.bsdf.layers.base_color;
            const Slab slab = slab_of(color);
            for (uint view = 0u; view < pass.map.view_count; view += pass.map.sources.at[view].view_count) {
                light += exitance_from(pass.map.sources.at[view], surface, material, free_path, slab) /
                         (PI * max(color, 0.02));
            }
        }
    }
    pass.diffuse.at[index] = pack_light(light);
}
