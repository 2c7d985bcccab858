#include "audio/trace/survey.h"

#include <algorithm>

#include "audio_shaders.h"

namespace dapple::audio {
namespace {

constexpr uint most_crossings = 6;  // Three solid walls, after which nothing is left to hear
constexpr uint pulls = 4;
constexpr uint most_gathering_groups = 16;

class SoundSurvey {
public:
    SoundSurvey(FrameGraph& frame_graph, const Geometry& world_geometry, Tracer& world_tracer,
                const Buffer<AcousticSurface>& acoustic_surfaces, const SoundQuestion& asked)
        : graph(frame_graph),
          geometry(world_geometry),
          tracer(world_tracer),
          surfaces(acoustic_surfaces),
          question(asked) {}

    std::shared_ptr<const SoundAnswer> run() {
        if (paths.sources > 0) {
            take_up_earlier_paths();
        }
        std::vector<Ray> feelers = question.piercing.rays;
        feelers.append_range(question.touching.rays);
        if (!feelers.empty()) {
            touches = graph.transient<Touch>(feelers.size());
            trace_stretch(feelers);
            answer->piercing_count = question.piercing.size();
            send(touches, &SoundAnswer::touches);
        }
        if (paths.sources > 0) {
            send(facets, &SoundAnswer::facets);
            sources = graph.upload(question.sources);
            gather();
        }
        if (!question.routes.empty()) {
            pull_routes();
        }
        return answer;
    }

private:
    [[nodiscard]] AcousticTables tables() const { return {read(geometry), read(surfaces)}; }

    template <typename T>
    void send(const Buffer<T>& buffer, std::vector<T> SoundAnswer::* list) {
        ++answer->awaited;
        graph.download_later(buffer, [filled = answer, list](std::span<const T> values) {
            ((*filled).*list).assign(values.begin(), values.end());
            --filled->awaited;
        });
    }

    /// The host's rays share the paths' queue, since a small queue takes a GPU nearly as long as a large one.
    void trace_stretch(const std::vector<Ray>& feelers) {
        const PathsUnderWay earlier = answer->under_way;
        const auto first_ray = static_cast<uint>(feelers.size());
        const uint path_rays = paths.sources > 0 ? paths.paths * divide_up(paths.bounces, STRETCH) : 0;
        const uint steps = paths.sources > 0 ? std::min(paths.bounces, STRETCH) : 0;
        const uint crossings = question.piercing.size() > 0 ? most_crossings : 1;
        RayQueue queue{graph.transient<Ray>(first_ray + path_rays)};
        graph.update(queue.rays, std::span(feelers));
        if (steps > 0) {
            ++paths.generation;
            facets = graph.transient<vec4>(std::min(paths.paths, MIRROR_PATHS) * MIRROR_ORDERS);
            vertices = graph.transient<PathVertex>(std::size_t{paths.paths} * paths.bounces);
            graph.compute("sound.start", shaders::trace_start, Threads{path_rays},
                          SoundStart{write(queue.rays), read(earlier.rays), paths, first_ray, earlier.first_ray});
            answer->under_way = {question.origin, paths, first_ray, queue.rays, vertices};
        }
        for (uint step = 0; step < std::max(steps, feelers.empty() ? 0 : crossings); ++step) {
            const uint feeling = step == 0 ? first_ray : std::min<uint>(first_ray, question.piercing.size());
            queue.rays.count = step < steps ? queue.rays.count : feeling;
            const Buffer<Hit> hits = tracer.closest(graph, "sound.paths", queue);
            if (feeling > 0) {
                graph.compute("sound.cross", {shaders::trace_cross, step == 0 ? FIRST_CROSSING : 0}, Threads{feeling},
                              SoundCross{tables(), write(queue.rays), read(hits), write(touches), feeling,
                                         static_cast<uint>(question.piercing.size())});
            }
            if (step < steps) {
                graph.compute(
                    "sound.bounce", shaders::trace_bounce, Threads{path_rays},
                    SoundBounce{tables(), write(queue.rays), read(hits), write(vertices), read(earlier.vertices),
                                write(facets), paths, first_ray, step, question.mirrors ? MIRROR_ORDERS : 0});
            }
        }
    }

    void take_up_earlier_paths() {
        const PathsUnderWay& earlier = question.earlier;
        if (earlier.origin == question.origin && earlier.paths.paths == paths.paths &&
            earlier.paths.bounces == paths.bounces) {
            answer->under_way = earlier;
            paths.generation = earlier.paths.generation;
            return;
        }
        paths.generation = question.seed;
        for (uint bounce = STRETCH; bounce < paths.bounces; bounce += STRETCH) {
            trace_stretch({});
        }
    }

    void gather() {
        const RayQueue queue{graph.transient<Ray>(std::size_t{paths.sources} * paths.bounces * paths.window)};
        graph.compute("sound.connect", shaders::trace_connect, Threads{queue.rays.count},
                      SoundConnect{read(vertices), read(sources), write(queue.rays), paths});
        blocked_connections = tracer.occluded(graph, "sound.connections", queue);

        const uint groups = std::min(divide_up(paths.window, 4 * GROUP_SIZE), most_gathering_groups);
        const Buffer<vec4> sums = graph.transient<vec4>(paths.sources * groups * SUM_COUNT);
        graph.compute("sound.gather", shaders::trace_gather, Threads{paths.sources * groups * GROUP_SIZE},
                      SoundGather{read(vertices), read(sources), read(blocked_connections), write(sums), question.air,
                                  paths, groups});
        send(sums, &SoundAnswer::sums);
    }

    void pull_routes() {
        const std::size_t threads = question.routes.size() * GROUP_SIZE;
        Buffer<Route> routes = graph.upload(question.routes);
        Buffer<uint> blocked;
        for (uint round = 0; round <= pulls; ++round) {
            const bool is_last = round == pulls;
            const Buffer<Route> tried = graph.transient<Route>(is_last ? question.routes.size() : threads);
            const RayQueue queue{graph.transient<Ray>(threads * (is_last ? 2 : ROUTE_LEGS))};
            graph.compute("sound.pull", {shaders::trace_pull, round == 0 ? FIRST_PULL : (is_last ? LAST_PULL : 0)},
                          Threads{threads},
                          SoundPull{read(routes), read(blocked), write(tried), write(queue.rays), read(sources),
                                    read(touches), read(vertices), read(blocked_connections), paths, round});
            blocked = tracer.occluded(graph, "sound.routes", queue);
            routes = tried;
        }
        send(routes, &SoundAnswer::routes);
        send(blocked, &SoundAnswer::openings);
    }

    FrameGraph& graph;
    const Geometry& geometry;
    Tracer& tracer;
    const Buffer<AcousticSurface>& surfaces;
    const SoundQuestion& question;
    std::shared_ptr<SoundAnswer> answer = std::make_shared<SoundAnswer>();

    PathLayout paths = question.paths;
    Buffer<vec4> facets;
    Buffer<vec4> sources;
    Buffer<Touch> touches;
    Buffer<PathVertex> vertices;
    Buffer<uint> blocked_connections;
};

}  // namespace

std::size_t Feelers::add(const dvec3& from, const dvec3& to, double further) {
    const double span = glm::distance(from, to);
    const bool exists = span > 0 && span + further > 0;
    rays.push_back({from - origin, exists ? static_cast<float>(span + further) : 0,
                    exists ? (to - from) / span : dvec3(0, 1, 0), MASK_ALL});
    return rays.size() - 1;
}

std::shared_ptr<const SoundAnswer> survey(FrameGraph& graph, const Geometry& geometry, Tracer& tracer,
                                          const Buffer<AcousticSurface>& surfaces, const SoundQuestion& question) {
    const ScopeEnd plain = graph.without_features();
    return SoundSurvey(graph, geometry, tracer, surfaces, question).run();
}

}  // namespace dapple::audio
