#pragma once

#include "render/gbuffer/gbuffer.h"
#include "render/picture.h"

namespace dapple {

/// Hands the frame's samples to Frame::upscaler, and takes its picture back. Waits for the device.
/// `exposure` holds one number, and may be empty.
Picture upscale_externally(const Context& frame, const Frame& request, const GBuffer& gbuffer,
                           const Buffer<uvec2>& color, const Buffer<float>& exposure);

}  // namespace dapple
