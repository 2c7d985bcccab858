#pragma once

#include <functional>

#include "base/log.h"
#include "scene/pose.h"
#include "scene/validate.h"

namespace dapple {

/// What every reader promises: it throws Error, or its scene is valid and can be posed and framed. Returns whether
/// there was a scene. Any other exception escapes, and so does a complaint about a scene that was accepted.
inline bool exercise_reader(const std::function<Scene()>& read) {
    Scene scene;
    try {
        scene = read();
    } catch (const Error&) {
        return false;
    }
    validate(scene);
    for (Animation& animation : scene.animations) {
        animation.playing = true;
    }
    const double time = duration(scene) / 3;
    moving_nodes(scene);
    framing_viewpoint(scene, time, {16, 9});
    if (const std::vector<Index> cameras = camera_nodes(scene); !cameras.empty()) {
        viewpoint_of(scene, cameras.front(), time);
    }
    return true;
}

}  // namespace dapple
