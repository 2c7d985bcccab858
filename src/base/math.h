#pragma once

#include <bit>
#include <glm/glm.hpp>
#include <limits>
#include <numbers>

#include "dapple/types.h"

// Inside the library, vectors have GLSL's names, so that a file can compile as both languages.
namespace dapple {

using glm::dmat3;
using glm::dmat4;
using glm::dvec2;
using glm::dvec3;
using glm::dvec4;
using glm::ivec2;
using glm::ivec3;
using glm::ivec4;
using glm::mat3;
using glm::mat4;
using glm::mat4x3;
using glm::uvec2;
using glm::uvec3;
using glm::uvec4;
using glm::vec2;
using glm::vec3;
using glm::vec4;
using uint = std::uint32_t;

inline constexpr float infinity = std::numeric_limits<float>::infinity();

inline vec2 to_glm(const Float2& value) {
    return std::bit_cast<vec2>(value);
}
inline vec3 to_glm(const Float3& value) {
    return std::bit_cast<vec3>(value);
}
inline vec4 to_glm(const Float4& value) {
    return std::bit_cast<vec4>(value);
}
inline dvec3 to_glm(const Double3& value) {
    return std::bit_cast<dvec3>(value);
}
inline dmat4 to_glm(const Matrix4& value) {
    return std::bit_cast<dmat4>(value);
}
inline uvec2 to_glm(Size size) {
    return {size.width, size.height};
}
inline Float3 to_array(const vec3& value) {
    return std::bit_cast<Float3>(value);
}
inline Float4 to_array(const vec4& value) {
    return std::bit_cast<Float4>(value);
}
inline Double3 to_array(const dvec3& value) {
    return std::bit_cast<Double3>(value);
}
inline Matrix4 to_array(const dmat4& value) {
    return std::bit_cast<Matrix4>(value);
}

template <typename Integer>
constexpr Integer divide_up(Integer value, Integer divisor) {
    return (value + divisor - 1) / divisor;
}

template <typename Integer>
constexpr Integer round_up(Integer value, Integer multiple) {
    return divide_up(value, multiple) * multiple;
}

/// An axis-aligned box, empty until it is grown.
template <typename Vector>
struct BoundsOf {
    using Scalar = typename Vector::value_type;
    Vector lower{std::numeric_limits<Scalar>::infinity()};
    Vector upper{-std::numeric_limits<Scalar>::infinity()};

    void grow(const Vector& point) {
        lower = glm::min(lower, point);
        upper = glm::max(upper, point);
    }
    void grow(const BoundsOf& other) {
        lower = glm::min(lower, other.lower);
        upper = glm::max(upper, other.upper);
    }
    [[nodiscard]] bool empty() const { return lower.x > upper.x; }
    [[nodiscard]] Vector center() const { return (lower + upper) * Scalar{0.5}; }
    [[nodiscard]] Vector extent() const { return upper - lower; }
    [[nodiscard]] Vector corner(int index) const {
        return glm::mix(lower, upper, glm::bvec3((index & 1) != 0, (index & 2) != 0, (index & 4) != 0));
    }
};

using Bounds = BoundsOf<vec3>;
using WorldBounds = BoundsOf<dvec3>;

}  // namespace dapple
