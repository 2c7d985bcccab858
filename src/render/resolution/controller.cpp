#include "render/resolution/controller.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace dapple {
namespace {

/// The median of this many frames decides, so one hitch changes nothing.
constexpr std::size_t voting_frames = 3;

/// Aiming this far under the target keeps the frames' scatter under it too.
constexpr double headroom = 0.97;

// As shares of the time. The scale rests until it is this far off, and then moves until it is close.
constexpr double starts_moving = 0.05;
constexpr double stops_moving = 0.015;

// Per frame. A late frame is worse than a soft one, so the scale falls faster than it rises.
constexpr double fastest_fall = 0.85;
constexpr double fastest_rise = 1.04;

/// Frames whose scales are closer than this say more about noise than about the exponent.
constexpr double telling_ratio = 1.1;
constexpr double least_exponent = 0.8;

}  // namespace

void ScaleController::report(std::uint64_t frame, double milliseconds) {
    const auto found = std::ranges::find(pending, frame, &Record::frame);
    if (found == pending.end() || !(milliseconds > 0)) {
        return;
    }
    const Record newest{frame, found->scale, milliseconds};
    pending.erase(pending.begin(), found + 1);
    if (!measured.empty()) {
        const double step = std::log(newest.scale / measured.back().scale);
        const double found_exponent = std::log(milliseconds / measured.back().milliseconds) / step;
        if (std::abs(step) > std::log(telling_ratio) && found_exponent > 0) {
            exponent = std::clamp(found_exponent, least_exponent, 2.0);
        }
    }
    measured.push_back(newest);
    if (measured.size() > voting_frames) {
        measured.pop_front();
    }
}

double ScaleController::wanted_scale(double milliseconds) const {
    std::array<double, voting_frames> votes{};
    votes.fill(scale);
    std::ranges::transform(measured, votes.begin(), [&](const Record& record) {
        // No cost grows faster than the area, so a rise that assumes this cannot overshoot.
        const double room = milliseconds / record.milliseconds;
        return record.scale * std::pow(room, 1 / (room > 1 ? 2 : exponent));
    });
    std::ranges::sort(votes);
    return votes[voting_frames / 2];
}

double ScaleController::choose(std::uint64_t frame, const Goal& goal) {
    const double wanted = wanted_scale(goal.milliseconds * headroom);
    moving = std::abs(std::log(wanted / scale)) * exponent > (moving ? stops_moving : starts_moving);
    if (moving) {
        scale = std::clamp(wanted, scale * fastest_fall, scale * fastest_rise);
    }
    scale = std::clamp(scale, std::min(goal.least_scale, goal.most_scale), goal.most_scale);
    pending.push_back({frame, scale});
    return scale;
}

}  // namespace dapple
