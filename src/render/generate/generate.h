#pragma once

#include "render/picture.h"

namespace dapple {

/// Frame generation: the picture half way between two, with the later one's motion and depth. Without an earlier
/// picture of the same size, it is the later one.
Picture picture_between(FrameGraph& graph, const Picture& earlier, const Picture& later);

}  // namespace dapple
