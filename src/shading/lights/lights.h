#pragma once

#include <optional>
#include <vector>

#include "geometry/geometry.h"
#include "shading/lights/environment_map.h"
#include "shading/lights/light_tree.h"

namespace dapple {

/// Every source of light in the scene, on the device.
class Lights {
public:
    /// The geometry must outlive this.
    Lights(FrameGraph& graph, const Geometry& placed, const Pose& pose);

    /// Call it after Geometry::update(). Returns whether any light has moved.
    bool update(FrameGraph& graph, const Pose& pose);

    uint features = 0;
    std::vector<Sun> placed_suns;  ///< The brightest first

    friend LightTable read(const Lights& lights);

private:
    /// The transforms that decide where the lights are, among those that animation can change.
    [[nodiscard]] std::vector<dmat4> watched_transforms(const Pose& pose) const;
    void place(FrameGraph& graph, const Pose& pose);
    void place_suns(FrameGraph& graph, const Pose& pose);
    void place_lamps(FrameGraph& graph, const Pose& pose, std::vector<LightBounds>& bounds);
    void place_emitters(FrameGraph& graph, std::vector<LightBounds>& bounds);
    void upload_trails(FrameGraph& graph, const LightTree& tree);

    const Geometry* geometry;
    std::vector<TriangleLight> emitters;
    std::optional<EnvironmentMap> environment;
    std::optional<Sun> sky_sun;
    std::vector<Index> watched_nodes;
    std::vector<dmat4> placed_at;

    Buffer<Sun> suns;
    Buffer<PointLight> points;
    Buffer<TriangleLight> triangles;
    Buffer<LightNode> nodes;
    Buffer<uint> first_trails;
    Buffer<uint> trails;
};

}  // namespace dapple
