#pragma once

#include "dapple/settings.h"
#include "trace/tracer.h"

namespace dapple {

/// The settings that `ray_tracing.force` amounts to.
Settings forced(Settings settings);

/// Whether frames with these settings leave the ray-tracing world alone.
bool is_rayless(const Settings& settings);

/// Builds nothing until it is asked a question, as picking and sound may do beside a frame without rays.
std::unique_ptr<Tracer> make_tracer_on_demand(const Geometry& geometry, TracerKind kind);

}  // namespace dapple
