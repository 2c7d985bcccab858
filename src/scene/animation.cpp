#include "scene/animation.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace dapple {
namespace {

struct Blend {
    double from = 0;
    double to = 0;
};

// Constant angular speed along the shorter arc.
Blend spherical_blend(std::span<const double> from, std::span<const double> to, double share) {
    const auto dot = [](std::span<const double> a, std::span<const double> b) {
        return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
    };
    // Quantized keys are not quite of unit length.
    const double cosine = dot(from, to) / std::sqrt(dot(from, from) * dot(to, to));
    const double side = cosine < 0 ? -1 : 1;
    constexpr double nearly_parallel = 1 - 1e-9;
    if (std::abs(cosine) < nearly_parallel) {
        const double angle = std::acos(std::abs(cosine));
        return {std::sin(angle * (1 - share)) / std::sin(angle), side * std::sin(angle * share) / std::sin(angle)};
    }
    return {1 - share, side * share};
}

}  // namespace

std::size_t value_size(const AnimationChannel& channel, const Node& node) {
    switch (channel.property) {
        case AnimatedProperty::rotation:
            return 4;
        case AnimatedProperty::morph_weights:
            return node.morph_weights.size();
        default:
            return 3;
    }
}

void sample(const AnimationChannel& channel, double time, std::span<double> value) {
    const std::size_t size = value.size();
    const bool cubic = channel.interpolation == Interpolation::cubic;
    const auto entry = [&](std::size_t index) { return std::span(channel.values).subspan(index * size, size); };
    const auto key = [&](std::size_t index) { return entry(cubic ? (index * 3) + 1 : index); };

    const auto next = static_cast<std::size_t>(std::ranges::upper_bound(channel.times, time) - channel.times.begin());
    const std::size_t last = next == 0 ? 0 : next - 1;
    const std::span<const double> from = key(last);
    if (next == 0 || next == channel.times.size() || channel.interpolation == Interpolation::step) {
        std::ranges::copy(from, value.begin());
        return;
    }

    const std::span<const double> to = key(next);
    const double seconds = channel.times[next] - channel.times[last];
    const double share = (time - channel.times[last]) / seconds;
    const double rest = 1 - share;
    if (cubic) {
        const std::span<const double> leaving = entry((last * 3) + 2);
        const std::span<const double> arriving = entry(next * 3);
        const double eased = share * share * (3 - (2 * share));
        for (std::size_t i = 0; i < size; ++i) {
            const double slopes = (rest * leaving[i]) - (share * arriving[i]);
            value[i] = std::lerp(from[i], to[i], eased) + (seconds * share * rest * slopes);
        }
        return;
    }
    const Blend blend =
        channel.property == AnimatedProperty::rotation ? spherical_blend(from, to, share) : Blend{rest, share};
    for (std::size_t i = 0; i < size; ++i) {
        // A value that is held must not jitter in its last bit, or still objects would seem to move.
        value[i] = from[i] == to[i] && channel.property != AnimatedProperty::rotation
                       ? from[i]
                       : (blend.from * from[i]) + (blend.to * to[i]);
    }
}

double duration(const Scene& scene) {
    double seconds = 0;
    for (const Animation& animation : scene.animations) {
        for (const AnimationChannel& channel : animation.channels) {
            if (animation.playing && !channel.times.empty()) {
                seconds = std::max(seconds, channel.times.back());
            }
        }
    }
    return seconds;
}

}  // namespace dapple
