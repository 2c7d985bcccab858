#pragma once

#include <vector>

#include "render/context.h"

namespace dapple {

enum class MapLightKind { sun, lamp, emitter };

/// A light, or emissive triangles that lie together, as one place that a map can be drawn from.
struct MapLight {
    MapLightKind kind = MapLightKind::sun;
    vec3 place{0};      ///< The direction toward a sun
    float spread = 0;   ///< The radius that holds it, or a sun's versine
    float near = 0;     ///< Clears an emitter's own triangles out of its map
    uint flags = 0;     ///< The LIGHT_ bits
    vec3 intensity{0};  ///< A sun's irradiance; an emitter's radiance times its area
    vec3 axis{0};       ///< An emitter's mean normal, which is shorter than 1 unless it is flat
    PointLight lamp{};
};

/// The brightest first.
std::vector<MapLight> map_suns(const DeviceScene& world);

/// Lamps and, if asked for, emitters: the brightest at `viewer` first. An emissive mesh whose triangles are scattered
/// becomes several, until there are `most` in all.
std::vector<MapLight> map_lamps(const DeviceScene& world, const vec3& viewer, bool with_emitters, std::size_t most);

}  // namespace dapple
