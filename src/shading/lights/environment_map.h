#pragma once

#include "dapple/scene.h"
#include "gpu/frame_graph.h"
#include "shading/lights/light_table.h"

namespace dapple {

/// A map or a constant on the device, with the tables that aim rays at its peaks. Media paints the sky.
class EnvironmentMap {
public:
    EnvironmentMap(FrameGraph& graph, const Environment& environment);

    /// Takes the intensity and rotation of an environment that is otherwise the same.
    void adjust(const Environment& environment);

    uint features = 0;

    friend EnvironmentTable read(const EnvironmentMap& map);

private:
    void upload(FrameGraph& graph, const RadianceImage& image);

    Buffer<vec3> texels;
    Buffer<float> sums;
    EnvironmentTable table{};
    float peak_power = 0;  ///< At an intensity of 1
};

}  // namespace dapple
