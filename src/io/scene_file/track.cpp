#include "io/scene_file/track.h"

#include <algorithm>

namespace dapple::scene_file {

dvec4 Track::velocity(std::size_t key) const {
    // Resting beside an equal key keeps a pause from wobbling.
    if (key == 0 || key + 1 == times.size() || values[key] == values[key - 1] || values[key] == values[key + 1]) {
        return dvec4(0);
    }
    return (values[key + 1] - values[key - 1]) / (times[key + 1] - times[key - 1]);
}

dvec4 Track::at(double time) const {
    const auto next = static_cast<std::size_t>(std::ranges::upper_bound(times, time) - times.begin());
    const std::size_t key = next == 0 ? 0 : next - 1;
    if (next == 0 || next == times.size() || interpolation == Interpolation::step) {
        return values[key];
    }
    const double span = times[next] - times[key];
    const double share = (time - times[key]) / span;
    if (interpolation == Interpolation::linear) {
        return mix(values[key], values[next], share);
    }
    // Hermite's cubic, as an eased blend plus the pull of the two velocities.
    return mix(values[key], values[next], glm::smoothstep(0.0, 1.0, share)) +
           span * share * (1 - share) * ((1 - share) * velocity(key) - share * velocity(next));
}

AnimationChannel Track::channel(AnimatedProperty property) const {
    AnimationChannel result{.node = 0, .property = property, .interpolation = interpolation, .times = times};
    const auto put = [&](dvec4 value) { result.values.insert(result.values.end(), {value.x, value.y, value.z}); };
    for (std::size_t key = 0; key < times.size(); ++key) {
        if (interpolation == Interpolation::cubic) {
            std::ranges::for_each(std::array{velocity(key), values[key], velocity(key)}, put);
        } else {
            put(values[key]);
        }
    }
    return result;
}

}  // namespace dapple::scene_file
