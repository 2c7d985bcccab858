#pragma once

#include "render/picture.h"

namespace dapple {

/// The share of the way to its goal that something covers in `seconds`. All of it if either time is not above 0.
inline float eased_share(double seconds, double time_constant) {
    return seconds > 0 && time_constant > 0 ? static_cast<float>(-std::expm1(-seconds / time_constant)) : 1;
}

/// Metered, or set by an exposure value, or by ISO, shutter and f-stop.
class Exposure {
public:
    void update(FrameGraph& graph, const Picture& picture, const Settings& settings, double seconds);

    /// One float that multiplies radiance, so that 1 is white. It is 1 before the first update.
    [[nodiscard]] Buffer<float> factor(FrameGraph& graph) const;

private:
    Buffer<float> value;  ///< EV at ISO 100, without compensation
    Buffer<float> multiplier;
};

}  // namespace dapple
