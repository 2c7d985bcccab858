#pragma once

#include <functional>
#include <span>

#include "dapple/scene.h"
#include "world/noise.h"

namespace dapple::land {

inline constexpr vec3 upward{0, 1, 0};

inline vec3 level_direction(float angle) {
    return {std::cos(angle), 0, std::sin(angle)};
}

/// The part of `hint` that is across the unit vector `direction`, at unit length.
vec3 across(vec3 direction, vec3 hint);

struct TubeRing {
    vec3 center;
    float radius = 0;
    vec3 color;
};

/// A leaf, a petal or a blade of grass.
struct Blade {
    vec3 base;
    vec3 direction;  ///< Unit length, at its base
    vec3 face;       ///< Roughly where its upper side faces
    float length = 0;
    float width = 0;
    vec3 base_color;
    vec3 tip_color;
    int segments = 1;     ///< One gives a kite of two triangles
    float curl = 0;       ///< Radians that it bends toward its back, from base to tip
    float fold = 0.25F;   ///< How far its edges rise over its midrib, in half widths. 0 leaves the midrib out
    float widest = 0.4F;  ///< Where along it; 0 for a strap that only narrows
    float ripple = 0;     ///< Of its edges, in half widths
};

class MeshMaker {
public:
    explicit MeshMaker(Index material) : primitive{.material = material} {}

    /// Texture coordinates are in metres, near enough to meet around it. `swell` scales the radius at a ring and an
    /// angle.
    void add_tube(std::span<const TubeRing> rings, int sides,
                  const std::function<float(std::size_t, float)>& swell = {});

    void add_blade(const Blade& blade);

    /// Rows of `columns` points each, which close into rings. The front is where the next column crosses the next row.
    void add_rings(std::span<const vec3> points, std::span<const vec3> colors, int columns);

    Primitive primitive;

private:
    uint add_vertex(vec3 position, vec3 normal, vec2 uv, vec3 color);
    void add_quad(uint first, uint beside, uint opposite, uint above);
};

}  // namespace dapple::land
