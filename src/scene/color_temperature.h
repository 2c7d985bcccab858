#pragma once

#include "base/math.h"

namespace dapple {

/// Linear sRGB, with a luminance of 1.
vec3 black_body(double kelvin);

/// Takes linear sRGB to what it looks like to an eye that has adapted to light of this temperature. At 6,500 K and
/// no tint nothing changes. A tint above 0 takes the light to be greener.
mat3 white_balance(double kelvin, double tint);

}  // namespace dapple
