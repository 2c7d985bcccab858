#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "gpu/frame_graph.h"

namespace dapple::gpu {

/// One way to draw, in two forms. There are no attachments: the fragment shader writes to buffers.
struct RasterShaders {
    const Shader* vertex = nullptr;
    const Shader* mesh = nullptr;  ///< Null to use the vertex shader even where the device has mesh shaders
    const Shader* fragment = nullptr;
};

/// Triangles of either winding.
struct Draw {
    Size viewport;
    Buffer<uint> arguments;       ///< From draw_arguments(). Passes add to its first word, the number of vertices
    uint vertices_per_group = 3;  ///< That one group of the mesh shader stands for
    uint variant = 0;
};

/// For a draw of no vertices.
Buffer<uint> draw_arguments(FrameGraph& graph);

/// Adds a pass with this name and these parameters.
using DrawLaunch = std::function<void(std::string_view, std::span<const std::byte>)>;

/// Needs Capabilities::rasteriser. This adds passes of its own, so call it before declaring what the draw reads and
/// writes.
DrawLaunch prepare_draw(FrameGraph& graph, const RasterShaders& shaders, const Draw& draw);

}  // namespace dapple::gpu
