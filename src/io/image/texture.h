#pragma once

#include "dapple/image.h"
#include "io/bytes.h"
#include "io/limits.h"

namespace dapple {

/// Decodes a material's image, whose first bytes say what format it has. Colour profiles are ignored, as glTF asks.
Image decode_texture(Bytes bytes, limits::Budget& budget);

}  // namespace dapple
