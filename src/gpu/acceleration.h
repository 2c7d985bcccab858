#pragma once

#include <memory>
#include <span>
#include <vector>

#include "gpu/frame_graph.h"

namespace dapple::gpu {

/// Stretches of a position buffer and a triangle buffer.
struct TriangleGeometry {
    std::size_t first_position = 0;
    std::size_t position_count = 0;
    std::size_t first_triangle = 0;
    std::size_t triangle_count = 0;
    bool opaque = true;
};

struct StructureInstance {
    mat4x3 world_from_structure{1};
    std::uint64_t structure = 0;  ///< The address of a bottom level
    uint custom_index = 0;
    uint mask = 0;  ///< Not 0, which makes an inactive instance: lavapipe loses others then
    bool culls_backs = false;
};

/// Acceleration structures that the driver builds together, for fast tracing, in one buffer. Those that never change
/// are compacted, which waits for the device. It must not outlive its graph.
class Structures {
public:
    enum class Changes { never, often };

    /// A bottom level for each list of geometries.
    Structures(FrameGraph& graph, const Buffer<vec3>& positions, const Buffer<uvec3>& triangles,
               std::span<const std::vector<TriangleGeometry>> meshes, Changes changes);

    /// One top level, over bottom levels that are finished.
    Structures(FrameGraph& graph, std::span<const StructureInstance> instances, std::size_t capacity, Changes changes);

    Structures(const Structures&) = delete;
    Structures& operator=(const Structures&) = delete;
    ~Structures();

    /// Bottom levels follow their positions.
    void refit();

    /// A top level is built anew over no more instances than its capacity, after the bottom levels that were just
    /// read().
    void rebuild(std::span<const StructureInstance> instances);

    /// The same over the first `count` instances, which a pass has written to instance_rows() in Vulkan's layout.
    void rebuild(std::size_t count);
    [[nodiscard]] Buffer<uvec4> instance_rows() const;

    [[nodiscard]] std::uint64_t address(std::size_t index = 0) const;

    /// Declares that the next pass uses them.
    void read() const;

private:
    struct Handles;
    struct Inputs;

    void create(Changes changes);
    void build(bool refitting);
    void compact();

    FrameGraph* owner;
    std::shared_ptr<Inputs> inputs;
    std::shared_ptr<Handles> handles;
};

}  // namespace dapple::gpu
