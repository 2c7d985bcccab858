#pragma once

#include <span>

#include "dapple/scene.h"

namespace dapple {

/// How many numbers make one value of the property that a channel drives on this node.
std::size_t value_size(const AnimationChannel& channel, const Node& node);

/// Fills `value`, of that size, as in appendix C of the glTF specification. A rotation may need normalising.
void sample(const AnimationChannel& channel, double time, std::span<double> value);

}  // namespace dapple
