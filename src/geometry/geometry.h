#pragma once

#include <span>
#include <vector>

#include "geometry/crowd.h"
#include "geometry/deformer.h"
#include "geometry/instance.h"
#include "gpu/frame_graph.h"
#include "scene/pose.h"

namespace dapple {

/// A primitive as the device holds it: in its rest pose, and moved to the origin if its vertices lie far from it.
struct Part {
    const Primitive* source = nullptr;
    dvec3 center{0};  ///< Subtracted from the source's positions
    Bounds bounds;
    Streams streams{};
    uint users = 0;  ///< Instances
};

/// What the host knows about an instance besides its entry on the device.
struct Placement {
    uint part = 0;
    Index node = none;
    Index copy = none;  ///< Among the node's own instances
    bool moves = false;
    bool deforms =
        false;  ///< Skinned, morphed or by its material: it has positions of its own, which the device rewrites
};

class Meshlets;

/// The scene's triangles on the device, and where they are now and were a frame ago.
class Geometry {
public:
    /// `world_origin` is the point of the scene that becomes the origin on the device. The scene must outlive this.
    /// `movable` says for each node whether it may move; without it, those may that are animated. With a
    /// stock it has a crowd.
    Geometry(FrameGraph& graph, const Scene& source, const Pose& pose, const dvec3& world_origin,
             std::vector<bool> movable = {}, std::shared_ptr<const Stock> stock = nullptr);

    /// Starts a frame. Returns whether anything has moved since the last one.
    bool update(FrameGraph& graph, const Pose& pose);

    /// The two halves of update(): the first works on the host alone, and the second must come after each.
    bool follow(const Pose& pose);
    void upload(FrameGraph& graph, const Pose& pose);

    /// Lets a node move that was fixed. Whatever has been built over its instances must be able to follow.
    void release(Index node);

    /// Takes a primitive's positions and normals again, for the next update. All its instances must deform.
    void reshape(FrameGraph& graph, const Primitive& primitive);

    /// Those that the node places, or that it bends as a joint.
    [[nodiscard]] std::span<const uint> instances_of(Index node) const { return dependents[node]; }

    [[nodiscard]] std::span<const vec3> rest_positions(const Part& part) const {
        return std::span(host_positions).subspan(part.streams.positions, part.source->positions.size());
    }

    [[nodiscard]] uint triangle_count(std::size_t instance) const {
        return static_cast<uint>(parts[placements[instance].part].source->indices.size() / 3);
    }

    /// Also for those of the crowd.
    [[nodiscard]] uint material_of(uint instance) const {
        return instance < instances.size() ? instances[instance].material : crowd->material_of(instance);
    }

    /// Runs the material's deformation, on the buffers that are here.
    void apply_deformation(FrameGraph& graph, uint material, CustomDeform pass) const;

    /// The one that its instances are in.
    [[nodiscard]] const Pose& pose() const { return posed; }

    const Scene& scene;
    dvec3 origin;
    std::vector<bool> moving;  ///< For each node
    uint features = 0;
    std::uint64_t moves = 0;  ///< How many updates have moved anything
    ChangeLog moved;          ///< Of instances

    std::vector<Part> parts;
    std::vector<Placement> placements;
    std::vector<Instance> instances;  ///< In step with `placements`, and current
    std::size_t first_moving = 0;     ///< No instance before it moves or deforms

    std::unique_ptr<Crowd> crowd;  ///< May be null. Its instances are on the device alone, after those above
    Stirring stirring{};           ///< For the next update

    Buffer<Instance> instance_buffer;
    Buffer<mat4x3> previous_transforms;
    Buffer<uvec3> triangles;
    Buffer<vec3> positions;
    Buffer<uint> directions;
    Buffer<vec2> uvs;
    Buffer<uvec2> colors;
    std::shared_ptr<Meshlets> meshlets;  ///< The rasteriser's, while frames use it

private:
    struct Arrays;

    void add_part(const Primitive& primitive, Arrays& arrays, bool recenters = true);
    void add_stock_mesh(const StockMesh& mesh, Arrays& arrays);
    void upload_instances(FrameGraph& graph, const Pose& pose);
    void add_instance(Placement placement, Arrays& arrays);
    void upload_vertices(FrameGraph& graph, const Arrays& arrays);
    void place(std::size_t index, const Pose& pose);
    void deform(FrameGraph& graph, const Pose& pose, std::size_t index);
    void list_dependents();
    std::vector<uint> instances_moved_by(const Pose& pose);

    std::vector<vec3> host_positions;
    Deformer deformer;
    IndexLists dependents;
    Pose posed;
    ChangeLog::Place posed_at;
    std::vector<uint> moved_last_frame;
    std::vector<uint> reshaped;         ///< Instances, since the last update
    std::vector<uint> custom_deformed;  ///< Instances whose material has a deformation
    Stirring followed_stirring{};

    // What follow() leaves for upload().
    std::vector<uint> stale;
    std::vector<Instance> stale_entries;
    std::vector<mat4x3> stale_previous;
    std::vector<std::uint8_t> stale_deforms;
};

GeometryTable read(const Geometry& geometry);

}  // namespace dapple
