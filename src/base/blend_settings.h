#pragma once

#include "dapple/settings.h"

namespace dapple {

/// A share, from 0 to 1, of the way between two sets. Numbers move evenly; switches and choices flip half way.
Settings blend(const Settings& from, const Settings& to, double share);

}  // namespace dapple
