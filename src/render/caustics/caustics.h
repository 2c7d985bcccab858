#pragma once

#include "render/denoise/denoiser.h"
#include "render/light_map/light_map.h"

namespace dapple {

/// The lights whose caustics this frame shows, and what their maps are aimed at.
struct CausticPlan {
    std::vector<MapLight> lights;  ///< Empty unless `caustics` is on and the scene has a sharp mirror or glass
    BoundingSphere target;
};

CausticPlan plan_caustics(const Context& frame);

/// `direct`, which may be empty, plus the light that sharp mirrors and glass throw on each surface.
Signal add_caustics(const Context& frame, const GBuffer& gbuffer, const CausticPlan& plan, const Signal& direct);

}  // namespace dapple
