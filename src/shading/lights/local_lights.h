#pragma once

#include <vector>

#include "geometry/geometry.h"
#include "shading/lights/light_bounds.h"
#include "shading/lights/profiles.h"

namespace dapple {

/// The LIGHT_ bits that say how it casts shadows.
uint shadow_flags(const Light& light);

/// The lamps and emissive triangles on the device, and the trees that choose among them.
class LocalLights {
public:
    /// The geometry must outlive this.
    LocalLights(FrameGraph& graph, const Geometry& placed, const Pose& pose);

    /// Follows those that move.
    void update(FrameGraph& graph, const Pose& pose);

    uint features = 0;
    std::vector<PointLight> placed_lamps;  ///< As on the device. Those that are off come last in their group, black
    std::vector<TriangleLight> emitters;   ///< In the order of their instances, so those that move come last

    /// Without the suns and the environment.
    friend LightTable read(const LocalLights& lights);

private:
    /// The lights of one tree, and where they start in the device's lists.
    struct Group {
        std::vector<Index> lamps;  ///< Nodes
        uint first_lamp = 0;
        uint first_emitter = 0;
        uint emitter_count = 0;
        uint first_node = 0;
        bool moves = false;
        LightRoot root{};

        [[nodiscard]] uint most_nodes() const { return static_cast<uint>(lamps.size()) + emitter_count + 1; }
    };

    void form_groups();
    void place(FrameGraph& graph, const Pose& pose, Group& group);
    void place_lamps(FrameGraph& graph, const Pose& pose, const Group& group, std::vector<LightBounds>& bounds);
    void place_emitters(FrameGraph& graph, const Group& group, std::vector<LightBounds>& bounds);

    const Geometry* geometry;
    ProfileTable profile_table;
    std::vector<Group> groups;            ///< One, or those that rest and then those that move
    std::vector<uint> host_first_trails;  ///< As `first_trails`

    Buffer<PointLight> points;
    Buffer<TriangleLight> triangles;
    Buffer<LightNode> nodes;
    Buffer<uint> first_trails;
    Buffer<uint> trails;
    Buffer<float> profiles;
};

}  // namespace dapple
