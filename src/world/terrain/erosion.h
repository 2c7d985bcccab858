#pragma once

#include "dapple/landscape.h"

namespace dapple::land {

/// Drops of rain carve gullies and fill hollows, and carry some of the soil off as rivers would. Sets the field's
/// moisture from where they ran.
void erode_by_rain(HeightField& field, float drops_per_cell, std::uint32_t seed);

/// Slopes steeper than `talus` radians crumble toward it. No soil is made or lost.
void erode_by_crumbling(HeightField& field, float talus, int rounds);

}  // namespace dapple::land
