#pragma once

#include <cmath>

#include "base/math.h"

// Random numbers and noise that are the same on every machine.
namespace dapple::land {

inline constexpr float pi = std::numbers::pi_v<float>;
inline constexpr float full_turn = 2 * pi;
inline constexpr float golden_angle = 2.39996323F;

inline uint hash(uint bits) {
    bits = (bits ^ (bits >> 16U)) * 0x7FEB352DU;
    bits = (bits ^ (bits >> 15U)) * 0x846CA68BU;
    return bits ^ (bits >> 16U);
}

inline uint hash(uint one, uint other) {
    return hash(hash(one) + (other * 0x9E3779B9U));
}

inline uint hash(ivec2 cell, uint seed) {
    return hash((static_cast<uint>(cell.x) * 0x8DA6B343U) ^ ((static_cast<uint>(cell.y) * 0xD8163841U) + seed));
}

/// In [0, 1).
inline float share_of(uint bits) {
    return static_cast<float>(bits >> 8U) / 16777216.0F;
}

inline float smooth(float from, float to, float value) {
    const float share = std::fmin(std::fmax((value - from) / (to - from), 0.0F), 1.0F);
    return share * share * (3 - (2 * share));
}

inline int floor_of(float value) {
    const int whole = static_cast<int>(value);
    return whole - (value < static_cast<float>(whole) ? 1 : 0);
}

/// Draw each number in a statement of its own, or between braces: the order of a call's arguments is not fixed.
class Dice {
public:
    explicit Dice(uint seed) : state(hash(seed)) {}

    uint bits() { return hash(state += 0x9E3779B9U); }
    float share() { return share_of(bits()); }
    float between(float least, float most) { return least + ((most - least) * share()); }
    float around(float reach) { return between(-reach, reach); }
    float angle() { return between(0, full_turn); }
    vec3 direction() {
        const float y = around(1);
        const float turn = angle();
        const float across = std::sqrt(1 - (y * y));
        return {across * std::cos(turn), y, across * std::sin(turn)};
    }

private:
    uint state;
};

/// Gradient noise, mostly within -1 to 1, with features one unit across. With a period it repeats.
inline float noise(vec2 point, uint seed, ivec2 period = ivec2(0)) {
    const ivec2 cell(floor_of(point.x), floor_of(point.y));
    const vec2 within = point - vec2(cell);
    const auto corner = [&](int x, int y) {
        const ivec2 at = cell + ivec2(x, y);
        const uint bits = hash(period.x > 0 ? ((at % period) + period) % period : at, seed * 0x9E3779B9U);
        return (static_cast<float>(static_cast<std::int16_t>(bits)) * (within.x - static_cast<float>(x))) +
               (static_cast<float>(static_cast<std::int16_t>(bits >> 16U)) * (within.y - static_cast<float>(y)));
    };
    const vec2 ease = within * within * within * (within * (within * 6.0F - 15.0F) + 10.0F);
    constexpr float scale = 2.0F / 32768;
    return scale *
           glm::mix(glm::mix(corner(0, 0), corner(1, 0), ease.x), glm::mix(corner(0, 1), corner(1, 1), ease.x), ease.y);
}

/// Likewise in space, as a blend of two planes.
inline float noise(vec3 point, uint seed) {
    const int layer = floor_of(point.y);
    const auto plane = [&](int which) {
        const uint bits = hash(static_cast<uint>(which), seed);
        return noise(vec2(point.x + share_of(bits), point.z + share_of(bits << 12U)), bits);
    };
    return glm::mix(plane(layer), plane(layer + 1), smooth(0, 1, point.y - static_cast<float>(layer)));
}

/// Octaves of noise, each `gain` times as strong as the last.
template <typename Point>
float fractal(Point point, uint seed, int octaves, float gain = 0.5F) {
    float sum = 0;
    float strength = 1;
    for (int octave = 0; octave < octaves; ++octave) {
        sum += strength * noise(point, seed + octave);
        point = point * 2.03F + 0.37F;
        strength *= gain;
    }
    return sum;
}

}  // namespace dapple::land
