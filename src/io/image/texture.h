#pragma once

#include "dapple/image.h"
#include "io/bytes.h"
#include "io/limits.h"

namespace dapple {

/// Decodes a material's image. Its first bytes say what format it has, except for TGA, which only `name` reveals.
/// Colour profiles are ignored, as glTF asks.
Image decode_texture(Bytes bytes, limits::Budget& budget, std::string_view name = {});

}  // namespace dapple
