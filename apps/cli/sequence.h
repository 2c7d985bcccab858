#pragma once

#include <span>

#include "shot.h"

namespace dapple::cli {

using PictureReceiver = std::function<void(std::int64_t number, Outputs)>;

/// Renders the pictures of these rising numbers. Where they leave a gap it starts afresh, after a lead-in.
void render_sequence(Shot& shot, const RenderCommand& command, std::span<const std::int64_t> numbers,
                     const Progress& progress, const PictureReceiver& receive);

}  // namespace dapple::cli
