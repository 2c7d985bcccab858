#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "dapple/opencv.h"
#include "dapple/scene.h"
#include "dapple/upscaler.h"

namespace dapple {

/// What camera rays see in place of the environment, which still lights the scene.
struct Background {
    Float3 radiance{0, 0, 0};
    bool transparent = false;
};

struct Frame {
    Size size;
    Viewpoint viewpoint;
    double time = 0;  ///< Seconds into the scene's playing animations
    std::optional<Background> background;
    bool cut = false;  ///< Forget all earlier frames
    /// Seconds from one frame to the next, of which the shutter is open for a share.
    double interval = 1.0 / 30;
    /// Where the camera is at other times, for the path tracer's shutter. Without it the camera stands still.
    std::function<Viewpoint(double)> camera_path;
    /// Stands in for the temporal reconstructor, whatever `aa.method` says. The camera's effects act on its result.
    Upscaler upscaler;
    /// Laid over the displayed picture after all effects. It must have the frame's size, and is uploaded again only
    /// when the pointer changes.
    std::shared_ptr<const DisplayImage> overlay;
    /// A calibrated lens, in place of the viewpoint's projection. It is scaled if its size is not the frame's.
    std::optional<Intrinsics> intrinsics;
    /// Leaves out exposure, motion blur and all else that only the displayed picture needs.
    bool radiance_only = false;
    /// In real-time mode, lights the frame from nothing but a few paths of its own, so that it is clean at once and
    /// does not depend on earlier frames. The `views.*` settings govern it.
    bool standalone = false;
};

/// Called now and then during a long frame with the share that is done. It may throw to abandon the frame.
using Progress = std::function<void(double)>;

}  // namespace dapple
