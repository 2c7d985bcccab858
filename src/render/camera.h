#pragma once

#include "dapple/frame.h"
#include "dapple/settings.h"
#include "render/view.h"

namespace dapple {

/// The camera of a frame, sampled on a grid of this size, in a world whose coordinates start at `origin`.
View view_of(const Frame& frame, Size size, const dvec3& origin);

/// In metres. 0 where everything is sharp: without depth of field, and for any but a perspective camera.
float aperture_radius(const Camera& camera, const Settings& settings);

/// Whether every point is seen at the same place in the picture.
inline bool shows_the_same(const View& view, const View& other) {
    return view.origin == other.origin && view.axes == other.axes && view.half_extent == other.half_extent &&
           view.center == other.center;
}

}  // namespace dapple
