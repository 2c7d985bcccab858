#include "render/final_gather/final_gather.h"

#include "geometry/features.h"
#include "render_shaders.h"

namespace dapple {

void FinalGather::reconnect(const Context& frame, const GBuffer& gbuffer, std::size_t first_age,
                            const Buffer<GatherSum>& sums) const {
    FrameGraph& graph = frame.graph;
    const auto age_count = static_cast<uint>(std::min<std::size_t>(ages.size() - first_age, GATHER_AGES_PER_PASS));
    const RayQueue queue{graph.transient<Ray>(gbuffer.size.area() * age_count), graph.filled<uint>(1)};
    const Buffer<Reconnection> pending = graph.transient<Reconnection>(queue.rays.count);
    GatherReconnect parameters{.surfaces = read(gbuffer),
                               .sums = write(sums),
                               .count = write(queue.count),
                               .rays = write(queue.rays),
                               .pending = write(pending),
                               .view = frame.view,
                               .age_count = age_count,
                               .most_distance = frame.settings.gather_distance,
                               .glossy_roughness = frame.settings.glossy_roughness,
                               .changing = frame.changing ? 1U : 0U};
    std::size_t next = first_age;
    for (GatherAge& entry : std::span(parameters.ages).first(age_count)) {
        const Age& age = ages[next++];
        entry = {read(age.points), age.view, age.height};
    }
    graph.compute("final_gather", shaders::final_gather_reconnect, gbuffer.size, parameters);

    const Buffer<uint> blocked = frame.tracer.occluded(graph, "final_gather.trace", queue);

    const ScopeEnd plain = graph.without_features();
    graph.compute("final_gather", shaders::final_gather_add, Threads{queue.rays.count, queue.count},
                  GatherAdd{read(queue.count), read(pending), read(blocked), write(sums)});
}

BounceLight FinalGather::light(const Context& frame, const GBuffer& gbuffer) {
    FrameGraph& graph = frame.graph;
    Buffer<ShadingPoint> points;
    for (; std::cmp_greater_equal(ages.size(), frame.settings.gather_history); ages.pop_back()) {
        points = ages.back().points;
    }
    if (points.count != gbuffer.capacity) {
        points = graph.persistent<ShadingPoint>(gbuffer.capacity);
    }
    ages.push_front({points, frame.view, gbuffer.size.height});

    const std::size_t area = gbuffer.size.area();
    const SurfacePaths paths = diffuse_paths(frame, gbuffer, frame.moment.frame, 1);
    const Buffer<GatherSum> sums = graph.transient<GatherSum>(area);
    graph.compute("final_gather", shaders::final_gather_record, gbuffer.size,
                  GatherRecord{read(gbuffer), read(paths.stretches), read(paths.radiance), write(points), write(sums),
                               frame.settings.glossy_roughness});
    graph.prepare(shaders::final_gather_reconnect);
    for (std::size_t age = 1; age < ages.size(); age += GATHER_AGES_PER_PASS) {
        reconnect(frame, gbuffer, age, sums);
    }

    BounceLight light{graph.transient<uvec2>(area),
                      (graph.features() & SPECULAR) != 0 ? graph.transient<uvec2>(area) : Signal()};
    const ScopeEnd plain = graph.without_features();
    graph.prepare(shaders::final_gather_add);
    graph.compute("final_gather", shaders::final_gather_average, Threads{area},
                  GatherAverage{read(sums), write(light.diffuse), write(light.specular), static_cast<uint>(area)});
    return light;
}

}  // namespace dapple
