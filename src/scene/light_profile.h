#pragma once

#include "dapple/scene.h"

namespace dapple {

/// The profile's factor in one direction. The azimuth is from 0 to 2 pi.
float profile_factor(const LightProfile& profile, float polar_angle, float azimuth);

/// The profile's mean factor around a circle about the lamp's axis.
float mean_profile_factor(const LightProfile& profile, float polar_angle);

/// The scale and offset that turn the cosine from a lamp's axis into glTF's ramp, whose square dims a spot.
Float2 cone_ramp(const Light& lamp);

/// The lumens that a point or spot light of one candela gives. `profile` may be null.
double lumens_per_candela(const Light& lamp, const LightProfile* profile);

}  // namespace dapple
