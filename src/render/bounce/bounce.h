#pragma once

#include "render/probes/probes.h"
#include "render/rate/sources.h"
#include "render/screen/screen.h"

namespace dapple {

/// Noisy, with the surface's colours divided out.
struct BounceLight {
    Signal diffuse;
    Signal specular;     ///< Of the surfaces that are too rough for a glossy ray. Empty if the scene is matte
    Buffer<uint> links;  ///< By chain_links()
};

/// Diffuse rays: across the screen, on through the world, and into the probes, which this also fits.
/// `earlier_light` is the last frame's diffuse result, found through the ancestors; `added` is added to this
/// frame's. Either may be empty.
BounceLight bounce_light(const Context& frame, const GBuffer& gbuffer, const Sources& sources,
                         const ScreenLight& screen, Probes& probes, const Buffer<Ancestor>& ancestors,
                         const Signal& earlier_light, const Signal& added);

}  // namespace dapple
