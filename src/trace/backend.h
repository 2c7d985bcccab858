#pragma once

#include <memory>

#include "trace/tracer.h"
#include "trace/world.h"

namespace dapple {

/// Trees over a world and a way through them: all that differs between the tracers.
class Backend {
public:
    Backend() = default;
    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;
    virtual ~Backend() = default;

    /// Follows World::moving, which is not empty.
    virtual void update(FrameGraph& graph) = 0;

    /// Adds the pass that the job's buffers were declared for. `variant` is a question and WORLD_ bits.
    virtual void trace(FrameGraph& graph, std::string_view name, const RayQueue& queue, uint variant,
                       const Job& job) = 0;
};

// The world must outlive them.
std::unique_ptr<Backend> make_embree_backend(FrameGraph& graph, const World& world);

}  // namespace dapple
