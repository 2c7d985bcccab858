#pragma once

#include <memory>
#include <vector>

#include "audio/trace/passes.h"
#include "trace/tracer.h"

// One round of rays: all that sound asks of the device, and the answers.
namespace dapple::audio {

/// Rays of the host's own choosing.
class Feelers {
public:
    explicit Feelers(const dvec3& device_origin) : origin(device_origin) {}

    /// From one point toward another, and `further` metres past it, which may be negative. Returns its number.
    std::size_t add(const dvec3& from, const dvec3& to, double further = 0);

    [[nodiscard]] std::size_t size() const { return rays.size(); }

    std::vector<Ray> rays;

private:
    dvec3 origin;
};

inline bool has_met(const Touch& touch) {
    return touch.distance < UNLIMITED_REACH;
}

/// Paths as a tracing left them on the device, for the next to take further.
struct PathsUnderWay {
    dvec3 origin{0};
    PathLayout paths{};
    uint first_ray = 0;
    Buffer<Ray> rays;
    Buffer<PathVertex> vertices;
};

struct SoundQuestion {
    explicit SoundQuestion(const dvec3& device_origin)
        : origin(device_origin), piercing(device_origin), touching(device_origin) {}

    dvec3 origin;  ///< That the floats here and in the answer are relative to
    PathLayout paths{};
    PathsUnderWay earlier;  ///< Without any that suit, all stretches are traced in turn
    uint seed = 0;
    vec4 air{0};
    bool mirrors = true;  ///< Whether early reflections are taken out of the late sound
    std::vector<vec4> sources;
    std::vector<Route> routes;  ///< ROUTES_A_SOURCE for each, or none
    Feelers piercing;           ///< They go on through what they meet, and start with SIGHT_RAYS for each source
    Feelers touching;
};

struct SoundAnswer {
    [[nodiscard]] std::span<const Touch> pierced() const { return std::span(touches).first(piercing_count); }
    [[nodiscard]] std::span<const Touch> touched() const { return std::span(touches).subspan(piercing_count); }

    PathsUnderWay under_way;
    int awaited = 0;  ///< Lists that the device has yet to fill
    std::size_t piercing_count = 0;
    std::vector<Touch> touches;
    std::vector<vec4> facets;
    std::vector<vec4> sums;  ///< The same number of rows for each source
    std::vector<Route> routes;
    std::vector<uint> openings;  ///< For each route, GROUP_SIZE pairs of legs: 1 where blocked
};

/// Adds the passes. The answer fills as the graph finishes them.
std::shared_ptr<const SoundAnswer> survey(FrameGraph& graph, const Geometry& geometry, Tracer& tracer,
                                          const Buffer<AcousticSurface>& surfaces, const SoundQuestion& question);

}  // namespace dapple::audio
