#pragma once

#include "base/math.h"
#include "dapple/landscape_generators.h"

namespace dapple::land {

enum class Painting { grass, litter, rock, gravel, moss, canopy, bark, leaf };

/// The mean of every channel of every painting. A material or a vertex divides its colour by it.
inline constexpr float painted_mean = 0.4F;

/// Gives the material a colour and a normal map that repeat without a seam, for texture coordinates in metres; or, for
/// a leaf, from 0 to 1. They are painted unless the scene has them already.
void apply_painting(Scene& scene, Painting painting, Material& material);

}  // namespace dapple::land
