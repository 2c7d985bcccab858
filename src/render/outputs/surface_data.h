#pragma once

#include "dapple/outputs.h"
#include "render/device_scene.h"
#include "render/picture.h"

namespace dapple {

/// As the members of Outputs, in the frame's own pixels.
struct SurfaceData {
    Buffer<float> depth;
    Buffer<vec3> normal;
    Buffer<vec3> albedo;
    Buffer<vec2> motion;
    Buffer<uint> instance;  ///< Of the device's; or ONLY_MATERIAL and a material; or ABSENT
};

/// A camera ray for each pixel, in tiled order: through its centre, or else through its sample of this number.
RayQueue pixel_rays(FrameGraph& graph, const DeviceScene& world, const Frame& frame, uint turn = ABSENT, uint seed = 0);

/// Traces rays of its own, so it is the same whatever has made the picture. Motion leads to `earlier`.
SurfaceData surface_data(FrameGraph& graph, const DeviceScene& world, const Frame& frame, const Frame& earlier,
                         const OutputOptions& options);

}  // namespace dapple
