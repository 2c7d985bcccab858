#include "render/light_map/light_map.h"

#include <algorithm>

#include "render/raster/rasteriser.h"
#include "render_shaders.h"
#include "shading/lights/photometry.h"

namespace dapple {
namespace {

constexpr std::string_view light_map_pass = "light_map";

/// Of `shadows.distance`: the radius around the camera that light maps cover.
constexpr float mapped_distance_share = 0.25F;

/// A light that would need a wider square than this gets a cube.
constexpr float widest_tangent = 1.5F;

/// Of the square that holds all of a lamp's light which reaches the target.
std::pair<vec3, float> direction_and_tangent(const MapLight& light, const BoundingSphere& target) {
    const auto tangent_of = [](float cosine) {
        return cosine > 0 ? std::sqrt(1 - (cosine * cosine)) / cosine : infinity;
    };
    const vec3 offset = target.center - light.place;
    const float sine = std::min(target.radius / glm::length(offset), 1.0F);
    const float of_target = tangent_of(std::sqrt(1 - (sine * sine)));
    const vec2 ramp = light.lamp.cone;
    const float of_cone = light.kind == MapLightKind::lamp && ramp.x > 0 ? tangent_of(-ramp.y / ramp.x) : infinity;
    return of_cone < of_target ? std::pair(light.lamp.axis, of_cone) : std::pair(glm::normalize(offset), of_target);
}

std::vector<MapView> quarters_of(const MapView& whole, uint side) {
    std::vector<MapView> views;
    for (const vec2 corner : {vec2(0, 0), vec2(0, 1), vec2(1, 1), vec2(1, 0)}) {
        views.emplace_back(whole).offset -= corner * static_cast<float>(side);
    }
    return views;
}

std::vector<MapView> views_of(const MapLight& light, const BoundingSphere& target, const Bounds& scene, uint side) {
    if (light.kind == MapLightKind::sun) {
        return quarters_of(parallel_map_view(-light.place, target, scene, 2 * side), side);
    }
    const auto [direction, tangent] = direction_and_tangent(light, target);
    return tangent > widest_tangent ? cube_map_views(light.place, light.near, side)
                                    : quarters_of(perspective_map_view(light.place, direction, std::max(tangent, 1e-6F),
                                                                       light.near, 2 * side),
                                                  side);
}

/// The plastic number's sequence (Roberts 2018).
vec2 map_jitter(uint frame) {
    return glm::fract(dvec2(0.7548776662466927, 0.5698402909980532) * static_cast<double>(frame) + 0.5) - 0.5;
}

}  // namespace

LightMapTable read(const LightMap& map) {
    return {read(map.views), read(map.sources), read(map.rays),
            read(map.hits),  map.side,          static_cast<uint>(map.views.count)};
}

std::vector<MapLight> lights_to_map(const Context& frame, bool with_emitters) {
    const auto most = static_cast<std::size_t>(frame.settings.light_map_count);
    std::vector<MapLight> lights = map_suns(frame.world);
    lights.append_range(map_lamps(frame.world, frame.view.origin, with_emitters, most));
    std::erase_if(lights, [](const MapLight& light) { return !(luminance(light.intensity) > 0); });
    lights.resize(std::min(lights.size(), most));

    // In an order that the camera has no part in, so that virtual lights stay where they are as it moves.
    std::ranges::stable_sort(lights, {}, [](const MapLight& light) { return to_array(light.place); });
    return lights;
}

BoundingSphere part_near_camera(const Context& frame, const Bounds& bounds) {
    const BoundingSphere whole = sphere_around(bounds);
    const float radius = mapped_distance_share * frame.settings.shadow_distance;
    return radius < whole.radius ? BoundingSphere{glm::clamp(frame.view.origin, bounds.lower, bounds.upper), radius}
                                 : whole;
}

std::optional<BoundingSphere> part_made_of(const Context& frame, MaterialTest test) {
    return frame.world.any_material(test) ? std::optional(part_near_camera(frame, world_bounds(frame, test)))
                                          : std::nullopt;
}

LightMap draw_light_map(const Context& frame, const LightMapRequest& request) {
    FrameGraph& graph = frame.graph;
    const Bounds scene = world_bounds(frame);
    LightMap map{.side = std::bit_floor(static_cast<uint>(frame.settings.light_map_size)) / 2};
    std::vector<MapView> views;
    std::vector<LightSource> sources;
    for (const MapLight& light : request.lights) {
        const std::vector<MapView> own = views_of(light, request.target, scene, map.side);
        sources.resize(sources.size() + own.size(),
                       {light.lamp, light.intensity, static_cast<uint>(light.kind), light.axis, light.flags,
                        static_cast<uint>(views.size()), static_cast<uint>(own.size())});
        views.append_range(own);
        const float width = 1 / own.front().scale.x;
        const float way = std::max(glm::distance(light.place, request.target.center), request.target.radius / 2);
        map.texel_width = std::max(map.texel_width, width * (light.kind == MapLightKind::sun ? 1 : way));
        map.most_flux = std::max(map.most_flux, luminance(light.intensity) * width * width);
    }
    for (MapView& view : views) {
        view.offset += request.is_jittered ? map_jitter(frame.moment.frame) : vec2(0);
    }
    map.views = graph.transient<MapView>(views.size());
    map.sources = graph.transient<LightSource>(sources.size());
    map.rays = graph.transient<Ray>(views.size() * map.side * map.side);
    graph.update<MapView>(map.views, views);
    graph.update<LightSource>(map.sources, sources);
    {
        const ScopeEnd plain = graph.without_features();
        graph.compute(
            light_map_pass, shaders::light_map_aim, Threads{map.rays.count},
            LightMapAim{read(map.views), write(map.rays), map.side, static_cast<uint>(views.size()), request.mask});
    }
    if (frame.has_rays()) {
        map.hits = frame.tracer.closest(graph, "light_map.trace", {.rays = map.rays, .coherent = true});
    } else {
        const RasterRequest drawing{
            .name = "light_map.raster", .views = views, .size = {map.side, map.side}, .flags = request.mask};
        map.hits = hits_in(frame, drawing.name, rasterise(frame, drawing), map.rays, HITS_IN_ORDER);
    }
    return map;
}

Buffer<LightTexel> shade_light_map(const Context& frame, const LightMap& map) {
    Buffer<LightTexel> texels = frame.graph.transient<LightTexel>(map.rays.count);
    frame.graph.compute(light_map_pass, shaders::light_map_shade, Threads{texels.count},
                        LightMapShade{read(frame.world), read(map), write(texels), frame.settings.caustics ? 1U : 0U});
    return texels;
}

}  // namespace dapple
