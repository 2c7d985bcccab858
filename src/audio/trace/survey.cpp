#include "audio/trace/survey.h"

#include "audio_shaders.h"

namespace dapple::audio {
namespace {

constexpr int most_crossings = 6;  // Three solid walls, after which nothing is left to hear
constexpr uint pulls = 6;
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
        if (question.piercing.size() + question.touching.size() > 0) {
            feel();
        }
        if (!question.sources.empty()) {
            sources = graph.upload(question.sources);
            follow_paths();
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

    void feel() {
        std::vector<Ray> all = question.piercing.rays;
        all.append_range(question.touching.rays);
        RayQueue queue{graph.upload(all)};
        touches = graph.transient<Touch>(all.size());
        for (int crossing = 0; crossing < most_crossings && queue.rays.count > 0; ++crossing) {
            const Buffer<Hit> hits = tracer.closest(graph, "sound.feel", queue);
            graph.compute("sound.cross", {shaders::trace_cross, crossing == 0 ? FIRST_CROSSING : 0},
                          Threads{queue.rays.count},
                          SoundCross{tables(), write(queue.rays), read(hits), write(touches),
                                     static_cast<uint>(queue.rays.count)});
            queue.rays.count = question.piercing.size();
        }
        answer->piercing_count = question.piercing.size();
        send(touches, &SoundAnswer::touches);
    }

    void follow_paths() {
        const PathLayout& paths = question.paths;
        const RayQueue queue{graph.transient<Ray>(paths.paths)};
        const Buffer<vec4> facets = graph.transient<vec4>(std::min(paths.paths, MIRROR_PATHS) * MIRROR_ORDERS);
        vertices = graph.transient<PathVertex>(std::size_t{paths.paths} * paths.bounces);
        graph.compute("sound.start", shaders::trace_start, Threads{paths.paths}, SoundStart{write(queue.rays), paths});
        for (uint bounce = 0; bounce < paths.bounces; ++bounce) {
            const Buffer<Hit> hits = tracer.closest(graph, "sound.paths", queue);
            graph.compute("sound.bounce", shaders::trace_bounce, Threads{paths.paths},
                          SoundBounce{tables(), write(queue.rays), read(hits), write(vertices), write(facets), paths,
                                      bounce, question.mirrors ? MIRROR_ORDERS : 0});
        }
        send(facets, &SoundAnswer::facets);
    }

    void gather() {
        const PathLayout& paths = question.paths;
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
                                    read(touches), read(vertices), read(blocked_connections), question.paths, round});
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
