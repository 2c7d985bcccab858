#pragma once

#include <span>

#include "base/math.h"

namespace dapple {

inline constexpr double seconds_per_tumble_key = 1.0 / 40;

struct BodyPose {
    vec3 position{0};
    Quaternion rotation{0, 0, 0, 1};
};

struct TumblingBody {
    std::vector<vec3> hull;
    BodyPose start;
    vec3 velocity{0};
    vec3 spin{0};
    bool is_rooted = false;
};

/// Lets the bodies fall among fixed triangles until they rest, for ten seconds at most, and returns each one's poses.
/// The same input gives the same poses, to the bit.
std::vector<std::vector<BodyPose>> tumble(std::span<const TumblingBody> bodies, std::span<const mat3> triangles);

}  // namespace dapple
