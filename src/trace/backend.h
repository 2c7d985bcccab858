#pragma once

#include <memory>

#include "trace/tracer.h"
#include "trace/world.h"

namespace dapple::trace {

/// One question about one queue.
struct Request {
    /// Declares the buffers for the next pass, which runs on that side.
    [[nodiscard]] Job job(const World& world, Side side) const;

    [[nodiscard]] Threads threads() const { return {queue.rays.count, queue.count}; }

    std::string_view name;
    RayQueue queue;
    uint variant = 0;  ///< A question and WORLD_ bits
    Buffer<Hit> hits;
    Buffer<uint> answers;
    uint kept_flags = ~0U;
    uint if_met = 1;
    uint if_clear = 0;
};

/// Trees over a world and a way through them: all that differs between the tracers.
class Backend {
public:
    Backend() = default;
    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;
    virtual ~Backend() = default;

    /// As Tracer's.
    virtual void plan_update() {}
    virtual void update(FrameGraph& graph) = 0;

    /// Whether it follows World::fixed as well as World::moving.
    [[nodiscard]] virtual bool follows_fixed_objects() const { return false; }

    virtual void trace(FrameGraph& graph, const Request& request) = 0;
};

// The world must outlive them.
std::unique_ptr<Backend> make_embree_backend(FrameGraph& graph, const World& world);
std::unique_ptr<Backend> make_compute_backend(FrameGraph& graph, const World& world);
std::unique_ptr<Backend> make_driver_backend(FrameGraph& graph, const World& world, TracerKind kind);

}  // namespace dapple::trace
