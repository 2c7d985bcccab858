#pragma once

#include "dapple/scene.h"

namespace dapple {

enum class Foliage { leaves, cards };

/// 250,000 copies of one tree, 5 m apart on flat ground around the origin. The tree has 10,000 opaque leaves, or 600
/// cards that are half cut out.
Scene forest(Foliage foliage);

}  // namespace dapple
