#pragma once

#include "render/compose/passes.h"
#include "render/denoise/denoiser.h"
#include "render/volumetric/volumetric.h"

namespace dapple {

/// Denoised. Any but `bounce` may be empty.
struct Lighting {
    Signal sun_visibility;
    Signal direct;
    Signal bounce;
    Signal specular;
    Buffer<uint> rates;  ///< That it was found at, by ShadingRate::decide()
    Buffer<uint> links;  ///< By chain_links()
    MediaVolume media;
};

LightingTable read(const Lighting& lighting, const DeviceScene& world);

/// The COMPOSE_ bits of a view.
uint parts_of(ViewKind view);

/// The radiance along each of the frame's jittered camera rays, by pack_light(). The fourth number, as a share of the
/// largest channel, is the reactive mask: how much of the colour does not follow the first layer's motion, which this
/// replaces with the second layer's where that is the brighter.
Buffer<uvec2> compose(const Context& frame, const GBuffer& gbuffer, const Lighting& lighting);

}  // namespace dapple
