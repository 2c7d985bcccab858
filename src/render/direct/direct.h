#pragma once

#include "render/rate/sources.h"

namespace dapple {

/// Noisy, with the surface's colours divided out. Either is empty if the scene has nothing for it.
struct DirectLight {
    Signal diffuse;
    Signal specular;
};

/// One shadowed sample of every light but the key sun.
DirectLight direct_light(const Context& frame, const GBuffer& gbuffer, const Sources& sources);

}  // namespace dapple
