#pragma once

#include <array>
#include <cstdint>

namespace dapple {

using Float2 = std::array<float, 2>;
using Float3 = std::array<float, 3>;
using Float4 = std::array<float, 4>;
using Double3 = std::array<double, 3>;
using Quaternion = std::array<double, 4>;  ///< x, y, z, w
using Matrix4 = std::array<double, 16>;    ///< Column-major, as in glTF

inline constexpr Matrix4 identity_matrix{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

/// A position in one of a scene's lists, or `none`.
using Index = std::int32_t;
inline constexpr Index none = -1;

struct Size {
    std::uint32_t width = 0;
    std::uint32_t height = 0;

    [[nodiscard]] std::uint64_t area() const { return std::uint64_t{width} * height; }
    bool operator==(const Size&) const = default;
};

}  // namespace dapple
