#pragma once

#include <string_view>

namespace dapple::viewer {

// Seen from the camera, a matte red cube stands in the middle, before a grey floor and a white sky.
inline constexpr std::string_view room_scene = R"(version = 1
environment = { type = "constant", radiance = 1 }
settings = { camera.auto_exposure = false, camera.tone_curve = "clip", seed = 7 }
cameras = [{ name = "front", position = [0, 0.5, 5] }]
materials.red = { base_color = [0.8, 0, 0], specular = 0 }
materials.grey = { base_color = 0.5, specular = 0 }

[[shapes]]
name = "cube"
type = "box"
position = [0, 0.5, 0]
material = "red"

[[shapes]]
name = "floor"
type = "plane"
size = [8, 8]
material = "grey"
)";

}  // namespace dapple::viewer
