#include "scene/light_profile.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace dapple {
namespace {

/// Two neighbouring entries of a list of angles, and how far an angle lies from the first toward the second.
struct Bracket {
    std::size_t first = 0;
    std::size_t second = 0;
    float share = 0;
};

Bracket bracket(const std::vector<float>& angles, float angle) {
    if (angles.size() == 1) {
        return {};
    }
    const auto above = std::upper_bound(angles.begin() + 1, angles.end() - 1, angle);
    const auto second = static_cast<std::size_t>(above - angles.begin());
    return {second - 1, second, (angle - angles[second - 1]) / (angles[second] - angles[second - 1])};
}

}  // namespace

float profile_factor(const LightProfile& profile, float polar_angle, float azimuth) {
    if (polar_angle < profile.polar_angles.front() || polar_angle > profile.polar_angles.back()) {
        return 0;
    }
    const Bracket polar = bracket(profile.polar_angles, polar_angle);
    const Bracket around = bracket(profile.azimuths, azimuth);
    const auto in_plane = [&](std::size_t plane) {
        const std::size_t start = plane * profile.polar_angles.size();
        return std::lerp(profile.factors[start + polar.first], profile.factors[start + polar.second], polar.share);
    };
    return std::lerp(in_plane(around.first), in_plane(around.second), around.share);
}

float mean_profile_factor(const LightProfile& profile, float polar_angle) {
    const std::vector<float>& azimuths = profile.azimuths;
    if (azimuths.size() == 1) {
        return profile_factor(profile, polar_angle, 0);
    }
    float sum = 0;
    for (std::size_t plane = 1; plane < azimuths.size(); ++plane) {
        const float middle = std::midpoint(azimuths[plane - 1], azimuths[plane]);
        sum += profile_factor(profile, polar_angle, middle) * (azimuths[plane] - azimuths[plane - 1]);
    }
    return sum / azimuths.back();
}

Float2 cone_ramp(const Light& lamp) {
    if (lamp.type != LightType::spot) {
        return {0, 1};
    }
    const float scale = 1 / std::max(std::cos(lamp.inner_cone) - std::cos(lamp.outer_cone), 0.001F);
    return {scale, -std::cos(lamp.outer_cone) * scale};
}

double lumens_per_candela(const Light& lamp, const LightProfile* profile) {
    constexpr double pi = std::numbers::pi;
    if (profile == nullptr) {
        // Between the two cones the mean of the squared ramp is a third.
        const double inner = std::cos(double{lamp.inner_cone});
        const double outer = std::cos(double{lamp.outer_cone});
        return lamp.type == LightType::spot ? 2 * pi * (1 - inner + (inner - outer) / 3) : 4 * pi;
    }
    constexpr int steps = 1440;
    const auto [scale, offset] = cone_ramp(lamp);
    const double first = profile->polar_angles.front();
    const double width = (profile->polar_angles.back() - first) / steps;
    double sum = 0;
    for (int step = 0; step < steps; ++step) {
        const double angle = first + (step + 0.5) * width;
        const double ramp = std::clamp(std::cos(angle) * scale + offset, 0.0, 1.0);
        sum += mean_profile_factor(*profile, static_cast<float>(angle)) * ramp * ramp * std::sin(angle);
    }
    return 2 * pi * width * sum;
}

}  // namespace dapple
