#pragma once

#include "render/coarse/coarse_world.h"
#include "render/compose/compose.h"
#include "render/gather/gather.h"
#include "render/picture.h"
#include "render/rate/sources.h"

// The views that show the frame's data in place of its light.
namespace dapple {

bool is_debug_view(ViewKind view);

/// False for the views that show only surfaces or a ray-tracing world.
bool needs_lighting(ViewKind view);

/// Without the jitter, where it would only make a view's edges flicker.
Settings for_view(Settings settings);

/// What the views draw on besides the G-buffer. Whatever is off is empty.
struct DebugSources {
    const CoarseWorld& coarse;
    const Probes& probes;
    const Lighting& lighting;
    Accumulated bounce;
};

Picture debug_picture(const Context& frame, Size size, const GBuffer& gbuffer, const DebugSources& sources);

/// For each pixel, which link of the chain answered its diffuse ray. Empty unless the view shows that.
Buffer<uint> chain_links(const Context& frame, const GBuffer& gbuffer, const Sources& sources, const RayQueue& queue,
                         const Buffer<Hit>& hits, const Buffer<uint>& marched, const Gathered& gathered);

}  // namespace dapple
