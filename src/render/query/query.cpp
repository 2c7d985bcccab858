#include "render/query/query.h"

#include <algorithm>

#include "base/log.h"
#include "render/calibrated/calibrated.h"
#include "render/camera.h"
#include "render/query/passes.h"
#include "render_shaders.h"

namespace dapple {
namespace {

std::optional<SurfaceHit> surface_of(const Geometry& geometry, const Ray& ray, const Hit& hit) {
    if (hit.instance == ABSENT) {
        return std::nullopt;
    }
    const Double3 point = to_array(geometry.origin + dvec3(ray.origin) + dvec3(ray.direction) * double{hit.distance});
    if (hit.instance >= geometry.placements.size()) {
        return SurfaceHit{.material = static_cast<Index>(geometry.material_of(hit.instance)),
                          .point = point,
                          .distance = hit.distance};
    }
    const Placement& placement = geometry.placements[hit.instance];
    const Primitive& primitive = *geometry.parts[placement.part].source;
    const Mesh& mesh = geometry.scene.meshes[geometry.scene.nodes[placement.node].mesh];
    return SurfaceHit{.node = placement.node,
                      .copy = placement.copy,
                      .primitive = static_cast<Index>(&primitive - mesh.primitives.data()),
                      .triangle = static_cast<Index>(hit.triangle),
                      .material = primitive.material,
                      .point = point,
                      .distance = hit.distance};
}

}  // namespace

std::optional<SurfaceHit> pick_surface(FrameGraph& graph, const DeviceScene& world, const Frame& frame, vec2 place) {
    const ScopeEnd plain = graph.without_features();
    const Frame pinhole = pinhole_frame(frame);
    const View view = view_of(pinhole, pinhole.size, world.geometry.origin);
    const vec2 pixel = pinhole_place(lens_of(pinhole), place * vec2(to_glm(frame.size)));
    const RayQueue queue{graph.transient<Ray>(1)};
    graph.compute("pick", shaders::query_aim, Threads{1}, QueryAim{write(queue.rays), view, pixel});
    const Hit hit = graph.download(world.tracer->closest(graph, "pick", queue)).front();
    const Ray ray = graph.download(queue.rays).front();
    std::optional<SurfaceHit> surface = graph.is_rehearsing() ? std::nullopt : surface_of(world.geometry, ray, hit);
    if (surface) {
        surface->distance += glm::dot(ray.origin - view.origin, ray.direction);  // The ray starts on the near plane
    }
    return surface;
}

std::vector<std::optional<SurfaceHit>> cast_rays(FrameGraph& graph, const DeviceScene& world,
                                                 std::span<const WorldRay> rays) {
    std::vector<Ray> queued;
    queued.reserve(rays.size());
    for (const WorldRay& ray : rays) {
        const vec3 origin = to_glm(ray.origin) - world.geometry.origin;
        const double length = glm::length(to_glm(ray.direction));
        if (!std::isnormal(length) || !std::isfinite(glm::length(origin)) || !(ray.reach >= 0)) {
            fail("ray {} needs a finite origin, a direction, and a reach that is not negative", queued.size());
        }
        queued.push_back({origin, static_cast<float>(std::min<double>(ray.reach, UNLIMITED_REACH)),
                          to_glm(ray.direction) / length, MASK_ALL | RAY_MEETS_BLENDED});
    }
    std::vector<std::optional<SurfaceHit>> surfaces;
    if (!queued.empty()) {
        const std::vector<Hit> hits = graph.download(world.tracer->closest(graph, "cast", {graph.upload(queued)}));
        std::ranges::transform(queued, hits, std::back_inserter(surfaces),
                               [&](const Ray& ray, const Hit& hit) { return surface_of(world.geometry, ray, hit); });
    }
    return surfaces;
}

}  // namespace dapple
