#pragma once

#include "render/light_map/passes.h"
#include "render/raster/views.h"
#include "render/shadows/map_lights.h"

namespace dapple {

struct LightMap {
    Buffer<MapView> views;
    Buffer<LightSource> sources;
    Buffer<Ray> rays;
    Buffer<Hit> hits;
    uint side = 0;          ///< Of each view
    float texel_width = 0;  ///< About, at what the map is aimed at
    float most_flux = 0;    ///< About, of one texel
};

LightMapTable read(const LightMap& map);

/// The lights that get a map: suns, and then the brightest lamps and, if asked for, emitters.
std::vector<MapLight> lights_to_map(const Context& frame, bool with_emitters);

/// Holds as much of the bounds as is near enough to the camera for a map's texels to resolve.
BoundingSphere part_near_camera(const Context& frame, const Bounds& bounds);

/// The same for the instances whose material passes the test. Empty if there are none.
std::optional<BoundingSphere> part_made_of(const Context& frame, MaterialTest test);

struct LightMapRequest {
    std::span<const MapLight> lights;
    BoundingSphere target;
    uint mask = MASK_ALL;
    bool is_jittered = false;  ///< Its texels move from frame to frame, for a denoiser to average
};

/// By rays where the frame has them, since a map is small beside the scene; otherwise by the rasteriser.
LightMap draw_light_map(const Context& frame, const LightMapRequest& request);

/// The surface in each texel.
Buffer<LightTexel> shade_light_map(const Context& frame, const LightMap& map);

}  // namespace dapple
