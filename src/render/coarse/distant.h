#pragma once

#include "render/device_scene.h"

// What stands in for the scene outside a cube about the camera.
namespace dapple {

/// Path traces `detailed` from the cube's centre, seeing only what lies outside
/// it, and shows that in `near`'s sky.
void capture_distant_scene(FrameGraph& graph, DeviceScene& detailed, Lights& near, const WorldBounds& cube,
                           const Settings& settings);

/// Answers from `near`, except that shadow rays go on through `detailed` where
/// they leave the cube. A capture has no parallax, so it could not say where a
/// far hill's shadow ends. Both worlds must outlive the tracer.
std::unique_ptr<Tracer> make_ranged_tracer(const DeviceScene& detailed, const DeviceScene& near,
                                           const WorldBounds& cube);

}  // namespace dapple
