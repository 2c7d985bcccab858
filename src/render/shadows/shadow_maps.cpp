#include "render/shadows/shadow_maps.h"

#include <algorithm>

#include "geometry/features.h"
#include "render/occlusion/occlusion.h"
#include "render/raster/views.h"
#include "render_shaders.h"

namespace dapple {
namespace {

/// Each cascade reaches this many times as far as the one before.
constexpr float cascade_ratio = 3;

constexpr uint least_automatic_side = 1024;
constexpr uint most_automatic_side = 2048;
constexpr uint least_shadow_side = 16;

/// A lamp's face and a map of the sky are this many times smaller than a cascade.
constexpr uint lamp_side_divisor = 4;

/// The sky's maps move in steps of this share of their radius, since all of them must then be drawn again.
constexpr float sky_step = 0.25F;

uint cascade_side(const Context& frame) {
    const auto asked = static_cast<uint>(frame.settings.shadow_resolution);
    const uint automatic =
        std::clamp(std::bit_ceil(frame.sampling.largest.height), least_automatic_side, most_automatic_side);
    return asked > 0 ? std::max(asked, least_shadow_side) : automatic;
}

bool is_mapped(const Context& frame, const MapLight& light) {
    const ShadowChoice usual =
        light.kind == MapLightKind::sun ? frame.settings.sun_shadows : frame.settings.lamp_shadows;
    const bool is_chosen = (light.flags & LIGHT_SHADOW_MAPPED) != 0 ||
                           ((light.flags & LIGHT_SHADOW_TRACED) == 0 && usual == ShadowChoice::mapped);
    return (light.flags & LIGHT_CASTS_SHADOWS) != 0 && (is_chosen || !frame.has_rays());
}

ShadowedLight shadowed(const MapLight& light, std::size_t first_view = 0, std::size_t view_count = 0) {
    return {light.place, light.spread, light.kind == MapLightKind::sun ? 1U : 0U, static_cast<uint>(first_view),
            static_cast<uint>(view_count)};
}

/// Slices of the view, and then all around the camera, for what mirrors and bounces see.
std::vector<BoundingSphere> cascade_spheres(const Context& frame, const Bounds& bounds) {
    const BoundingSphere whole = sphere_around(bounds);
    const vec2 distances = distances_to(bounds, frame.view.origin);
    const float length = std::min(distances.y - distances.x, frame.settings.shadow_distance);
    std::vector<BoundingSphere> spheres;
    float from = distances.x;
    for (int left = frame.settings.shadow_cascades - 1; left >= 0; --left) {
        const float to = distances.x + (length / std::pow(cascade_ratio, static_cast<float>(left)));
        const BoundingSphere sphere =
            left > 0 ? sphere_of_slice(frame.view, from, to) : BoundingSphere{frame.view.origin, to};
        if (sphere.radius >= whole.radius) {
            break;
        }
        spheres.push_back(sphere);
        from = to;
    }
    if (std::cmp_less(spheres.size(), frame.settings.shadow_cascades) || !frame.has_rays()) {
        spheres.push_back(whole);
    }
    return spheres;
}

MapTable table_or_none(const RasterMap& map, const Buffer<MapView>& no_views) {
    return map.views ? read(map) : MapTable{read(no_views), std::bit_cast<gpu::Input<uint>>(read(no_views)), uvec2(1)};
}

}  // namespace

void ShadowMaps::update(const Context& frame) {
    const bool holds_glass = frame.settings.caustics && !frame.has_rays();
    const uint side = cascade_side(frame);
    const uint lamp_side = std::max(side / lamp_side_divisor, least_shadow_side);
    RasterRequest request{.name = "shadows.raster",
                          .size = {side, side},
                          .flags = holds_glass ? MASK_ALL : MASK_ALL & ~MASK_GLASS,
                          .depth_only = true};
    lights.clear();
    update_suns(frame, request);
    request.size = {lamp_side, lamp_side};
    update_lamps(frame, request);
    request.flags &= ~MASK_GLASS;
    update_sky(frame, request);
    if (suns.map.views || lamps.map.views || sky.map.views) {
        keep_rasteriser(frame);
    }
}

void ShadowMaps::update_suns(const Context& frame, RasterRequest request) {
    std::vector<MapView> views;
    for (const MapLight& sun : map_suns(frame.world)) {
        if (is_mapped(frame, sun)) {
            const Bounds bounds = world_bounds(frame);
            const std::vector<BoundingSphere> spheres = cascade_spheres(frame, bounds);
            lights.push_back(shadowed(sun, views.size(), spheres.size()));
            for (const BoundingSphere& sphere : spheres) {
                views.push_back(parallel_map_view(-sun.place, sphere, bounds, request.size.width));
            }
        }
    }
    request.views = views;
    suns.update(frame, request);
}

void ShadowMaps::update_lamps(const Context& frame, RasterRequest request) {
    const auto most = static_cast<std::size_t>(frame.settings.shadow_lamp_maps);
    const bool are_all_mapped = frame.settings.lamp_shadows == ShadowChoice::mapped || !frame.has_rays();
    std::vector<MapLight> chosen;
    if (are_all_mapped ||
        std::ranges::contains(frame.world.geometry.scene.lights, ShadowMethod::mapped, &Light::shadow_method)) {
        chosen = map_lamps(frame.world, frame.view.origin, are_all_mapped, most);
    }
    std::erase_if(chosen, [&](const MapLight& light) { return !is_mapped(frame, light); });
    chosen.resize(std::min(chosen.size(), most));

    // In an order that the camera has no part in, so that its moving draws nothing again.
    std::ranges::stable_sort(chosen, {}, [](const MapLight& light) { return to_array(light.place); });
    std::vector<MapView> views;
    for (const MapLight& light : chosen) {
        lights.push_back(shadowed(light, views.size(), CUBE_FACES));
        views.append_range(cube_map_views(light.place, light.near, request.size.width, SHADOW_BORDER));
    }
    request.views = views;
    lamps.update(frame, request);
}

void ShadowMaps::update_sky(const Context& frame, RasterRequest request) {
    const int count = !frame.has_rays() && has_sky(frame.world) ? frame.settings.shadow_sky_maps : 0;
    std::vector<MapView> views;
    for (int index = 0; index < count; ++index) {
        const Bounds bounds = world_bounds(frame);
        BoundingSphere sphere = sphere_around(bounds);
        if (const float radius = frame.settings.shadow_distance / lamp_side_divisor; radius < sphere.radius) {
            const vec3 nearest = glm::clamp(frame.view.origin, bounds.lower, bounds.upper);
            sphere = {glm::round(nearest / (radius * sky_step)) * (radius * sky_step), radius};
        }
        // A spherical Fibonacci set.
        const float height = 1 - (static_cast<float>((2 * index) + 1) / static_cast<float>(count));
        const float angle = 2 * std::numbers::pi_v<float> * std::numbers::phi_v<float> * static_cast<float>(index);
        const float across = std::sqrt(1 - (height * height));
        views.push_back(parallel_map_view(-vec3(across * std::cos(angle), height, across * std::sin(angle)), sphere,
                                          bounds, request.size.width));
    }
    request.views = views;
    sky.update(frame, request);
}

MappedTracer::MappedTracer(const Context& frame, const ShadowMaps& maps)
    : inner(frame), suns(maps.suns.map), lamps(maps.lamps.map), sky(maps.sky.map) {
    upload(maps.lights);
}

MappedTracer::MappedTracer(const Context& frame, std::span<const MapLight> focused) : inner(frame) {
    std::vector<ShadowedLight> list;
    for (const MapLight& light : focused) {
        list.emplace_back(shadowed(light)).is_focused = 1;
    }
    if (frame.has_rays() && (frame.graph.features() & TRANSMISSION) != 0) {  // Without rays, the maps hold the glass
        upload(list);
    }
}

void MappedTracer::upload(std::span<const ShadowedLight> list) {
    if (!list.empty() || sky.views) {
        lights = inner.graph.transient<ShadowedLight>(list.size());
        inner.graph.update(lights, list);
        no_views = inner.graph.filled<MapView>(1);
    }
}

Tracer& MappedTracer::if_needed() {
    return lights ? *this : inner.tracer;
}

Buffer<Hit> MappedTracer::closest(FrameGraph& graph, std::string_view name, const RayQueue& queue) {
    return inner.tracer.closest(graph, name, queue);
}

Buffer<uint> MappedTracer::occluded(FrameGraph& graph, std::string_view name, const RayQueue& queue) {
    return sky.views ? look_up(graph, name, queue, SHADOWS_OF_SKY) : inner.tracer.occluded(graph, name, queue);
}

Buffer<uint> MappedTracer::transmittance(FrameGraph& graph, std::string_view name, const RayQueue& queue) {
    return look_up(graph, name, queue, 0);
}

Buffer<uint> MappedTracer::look_up(FrameGraph& graph, std::string_view name, const RayQueue& queue, uint variant) {
    const bool meets_glass = variant != SHADOWS_OF_SKY && inner.has_rays() && (graph.features() & TRANSMISSION) != 0;
    const ScopeEnd plain = graph.without_features();
    const std::size_t capacity = queue.rays.count;
    const Buffer<uint> count = queue.count ? queue.count : graph.filled<uint>(1, static_cast<uint>(capacity));
    const RayQueue rest{graph.transient<Ray>(capacity), queue.count, queue.coherent};
    const RayQueue to_glass{meets_glass ? graph.transient<Ray>(capacity) : Buffer<Ray>(), queue.count, queue.coherent};
    Buffer<uint> shares = graph.transient<uint>(capacity);
    graph.compute(
        "shadows.look_up", {shaders::shadows_look_up, variant}, Threads{capacity, queue.count},
        ShadowsLookUp{table_or_none(suns, no_views), table_or_none(lamps, no_views), table_or_none(sky, no_views),
                      read(lights), read(count), read(queue.rays), write(shares), write(rest.rays),
                      write(to_glass.rays), static_cast<uint>(lights.count), inner.moment.frame + inner.moment.seed,
                      inner.settings.contact_shadows ? 1.0F : 0.0F, inner.settings.occlusion_radius});

    const Buffer<uint> of_rest = variant == SHADOWS_OF_SKY ? inner.tracer.occluded(graph, name, rest)
                                                           : inner.tracer.transmittance(graph, name, rest);
    const Buffer<uint> of_glass = meets_glass ? inner.tracer.transmittance(graph, name, to_glass) : Buffer<uint>();
    graph.compute("shadows.look_up", {shaders::shadows_join, variant}, Threads{capacity, queue.count},
                  ShadowsJoin{read(count), read(of_rest), read(of_glass), write(shares)});
    return shares;
}

}  // namespace dapple
