#pragma once

#include <string_view>

#include "dapple/scene.h"

namespace dapple {

struct Luminaire {
    LightProfile profile;  ///< Its largest factor is 1
    float candela = 0;     ///< In its brightest direction
};

/// Reads an IES LM-63 file of any edition from 1986 to 2019, with type C photometry. The nadir becomes the lamp's -Z.
Luminaire parse_ies(std::string_view bytes);

}  // namespace dapple
