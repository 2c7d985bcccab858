#pragma once

#include "dapple/settings.h"
#include "scene/pose.h"

namespace dapple {

/// The settings as the scene's volumes change them for a camera at this point.
Settings settings_at(const Scene& scene, const Pose& pose, const dvec3& camera, const Settings& settings);

}  // namespace dapple
