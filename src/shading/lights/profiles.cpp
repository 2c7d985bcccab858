#include "shading/lights/profiles.h"

#include <algorithm>

#include "scene/light_profile.h"

namespace dapple {
namespace {

constexpr float pi = std::numbers::pi_v<float>;

/// For angles that were not measured at even steps.
constexpr int fine_polar_steps = 720;
constexpr int fine_azimuth_steps = 144;

/// Photometry's field angle ends where the intensity falls to this share of its peak.
constexpr float bright_share = 0.1F;

int steps_for(const std::vector<float>& angles, int fine_steps) {
    const auto steps = static_cast<int>(angles.size()) - 1;
    const float width = (angles.back() - angles.front()) / static_cast<float>(std::max(steps, 1));
    const auto uneven = [&](float first, float second) { return std::abs(second - first - width) > 0.001F * width; };
    return std::ranges::adjacent_find(angles, uneven) == angles.end() ? std::max(steps, 1) : fine_steps;
}

}  // namespace

ProfileTable::ProfileTable(const std::vector<LightProfile>& profiles) {
    for (const LightProfile& profile : profiles) {
        Entry entry{.start = static_cast<uint>(words.size())};
        const vec2 range(profile.polar_angles.front(), profile.polar_angles.back());
        const ivec2 steps(steps_for(profile.polar_angles, fine_polar_steps),
                          steps_for(profile.azimuths, fine_azimuth_steps));
        words.append_range(to_array(vec4(range, steps)));
        const float peak = std::ranges::max(profile.factors);
        for (int plane = 0; plane <= steps.y; ++plane) {
            for (int step = 0; step <= steps.x; ++step) {
                const vec2 share = vec2(step, plane) / vec2(steps);
                const float polar_angle = std::lerp(range.x, range.y, share.x);
                const float next_angle =
                    std::min(polar_angle + (range.y - range.x) / static_cast<float>(steps.x), range.y);
                const float factor = words.emplace_back(profile_factor(profile, polar_angle, 2 * pi * share.y));
                entry.beam = std::max(entry.beam, factor >= bright_share * peak ? next_angle : 0);
                entry.edge = std::max(entry.edge, factor > 0 ? next_angle : 0);
            }
        }
        const double half_sine = std::sin(std::max(entry.beam, 1e-3F) / 2);
        entry.factor = static_cast<float>(lumens_per_candela(Light(), &profile) / (4 * pi * half_sine * half_sine));
        entries.push_back(entry);
    }
}

}  // namespace dapple
