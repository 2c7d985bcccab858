#pragma once

#include "dapple/settings.h"
#include "trace/tracer.h"

namespace dapple {

/// The settings that `ray_tracing.force` amounts to.
Settings forced(Settings settings);

/// Answers every ray with a miss, for a frame whose ray-traced effects are forced off.
Tracer& empty_tracer();

}  // namespace dapple
