#pragma once

#include <vector>

#include "base/math.h"

// The two noises of CloudTable. Both repeat, and each entry holds all corners of its cell, so one load filters it.
namespace dapple {

std::vector<uvec2> cloud_cover(uint seed);

const std::vector<uvec2>& cloud_billows();

}  // namespace dapple
