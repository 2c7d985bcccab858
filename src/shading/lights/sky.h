#pragma once

#include "base/math.h"
#include "dapple/image.h"

// A plain clear sky over level ground, in nits and lux.
namespace dapple {

/// Everything but the sun's disc.
RadianceImage sky_map(const dvec3& toward_sun);

/// What the air leaves of the sun, on a surface that faces it.
vec3 sun_irradiance(const dvec3& toward_sun);

}  // namespace dapple
