#pragma once

#include <functional>
#include <map>
#include <span>
#include <string_view>

#include "gpu/frame_graph.h"

namespace dapple::gpu {

/// The ray-tracing pipelines of one set of shaders, one for each VARIANT. It must not outlive its graph.
class RayPipeline {
public:
    struct Shaders {
        const Shader* generation = nullptr;
        const Shader* miss = nullptr;
        const Shader* closest_hit = nullptr;
        const Shader* any_hit = nullptr;
    };

    explicit RayPipeline(const Shaders& stages) : shaders(stages) {}

    /// Adds a pass with this name and these parameters.
    using Launch = std::function<void(std::string_view, std::span<const std::byte>)>;

    /// For a pass that runs the generation shader once for each thread, counted by gl_LaunchIDEXT.x. This adds passes
    /// of its own, so call it before declaring what that pass reads and writes.
    Launch prepare(FrameGraph& graph, uint variant, const Threads& threads);

private:
    Shaders shaders;
    std::map<uint, Buffer<std::byte>> binding_tables;  ///< By variant
};

}  // namespace dapple::gpu
