#pragma once

#include <random>

#include "base/math.h"

namespace dapple {

/// The same numbers from every standard library, whose distributions differ.
class Dice {
public:
    explicit Dice(uint seed) : engine(seed) {}

    /// From -1 to 1.
    float roll() { return static_cast<float>(engine() >> 8U) / 8388608.0F - 1; }
    vec3 roll_vector() { return vec3{roll(), roll(), roll()}; }

private:
    std::mt19937 engine;
};

}  // namespace dapple
