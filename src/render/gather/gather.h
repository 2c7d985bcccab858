#pragma once

#include "render/gather/gathered.h"
#include "render/probes/probes.h"
#include "render/screen/screen.h"

namespace dapple {

/// The light along each ray of a queue, to be read with arrival_along().
struct Gathered {
    Buffer<HitLight> hits;
    Buffer<uvec2> slots;
    Buffer<uint> light_transmittance;
    Buffer<uint> probe_blocked;
    Buffer<uint> glass_transmittance;
    const Probes* probes = nullptr;
};

GatheredTable read(const Gathered& gathered);

struct GatherNames {
    std::string_view lighting;
    std::string_view shadows;
};

/// Lights the hits of rays that were aimed with gather_flags(). Glossy rays come with their origins.
Gathered gather(const Context& frame, const Probes& probes, const ScreenLight& screen, const RayQueue& queue,
                const Buffer<Hit>& hits, const GatherNames& names, const Buffer<RayOrigin>& origins = {});

}  // namespace dapple
