#pragma once

#include <array>
#include <vector>

#include "geometry/geometry.h"
#include "trace/world_table.h"

namespace dapple::trace {

/// Triangles whose sources follow each other.
struct Batch {
    std::vector<uvec3> triangles;
    uint first_source = 0;
};

/// What one bottom-level tree is built over. Counter-clockwise is the front.
struct Shape {
    static constexpr std::size_t opaque = 0;
    static constexpr std::size_t tested = 1;  ///< By is_covered()

    [[nodiscard]] std::size_t triangle_count() const {
        return batches[opaque].triangles.size() + batches[tested].triangles.size();
    }
    [[nodiscard]] bool deforms() const { return first_position != ABSENT; }

    std::vector<vec3> positions;  ///< At rest
    std::array<Batch, 2> batches;
    uint mask = 0;
    bool single_sided = false;  ///< Whether any of its triangles is
    bool double_sided = false;
    uint first_position = ABSENT;  ///< Where Geometry::positions has the current ones, if it deforms
    bool is_stock = false;
    uint twin = ABSENT;  ///< An earlier shape with the same triangles at rest
};

/// A shape at a place: one or more instances that follow each other and share a transform.
struct Object {
    uint shape = 0;
    uint first_instance = 0;
};

enum class Side { device, host };

/// The scene's triangles, grouped as every tracer builds its trees over them.
class World {
public:
    World(FrameGraph& graph, const Geometry& source);

    /// For the next pass, which runs on that side.
    [[nodiscard]] WorldTable table(Side side) const;

    [[nodiscard]] const mat4x3& world_from_shape(const Object& object) const {
        return geometry.instances[object.first_instance].world_from_mesh;
    }

    /// False while its transform has no inverse. Tracers leave it out then.
    [[nodiscard]] bool is_present(const Object& object) const;

    /// Follows the factors of the scene's glass.
    void retint(FrameGraph& graph);

    [[nodiscard]] WorldStatistics statistics() const;

    const Geometry& geometry;
    std::vector<Shape> shapes;    ///< None is empty. The first are the crowd's stock meshes, in order
    std::vector<uint> merged;     ///< The shapes that are in world space, and whose first instance is 0
    std::vector<bool> is_merged;  ///< For each instance
    std::vector<Object> fixed;    ///< Both in order of their instances
    std::vector<Object> moving;
    std::vector<Source> sources;
    uint contents = 0;             ///< WORLD_ bits
    Buffer<uint> unlimited_count;  ///< Stands in for the count of a queue that has none

private:
    Buffer<Source> source_buffer;
    Buffer<Coverage> coverages;
    Buffer<uint> texels;
    std::vector<Channel> host_channels;
    Buffer<Channel> channels;
    Buffer<Medium> media;
};

template <typename T>
gpu::Input<T> read(const Buffer<T>& buffer, Side side) {
    return side == Side::device ? read(buffer) : gpu::Input<T>{on_host(buffer, gpu::Access::read).data()};
}

template <typename T>
gpu::Output<T> write(const Buffer<T>& buffer, Side side) {
    return side == Side::device ? write(buffer) : gpu::Output<T>{on_host(buffer, gpu::Access::write).data()};
}

}  // namespace dapple::trace
