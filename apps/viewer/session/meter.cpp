#include "session/meter.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <ranges>
#include <utility>

namespace dapple::viewer {
namespace {

constexpr std::size_t frames_kept = 180;
constexpr std::size_t frames_averaged = 12;

void add_time(std::vector<PassTime>& sums, std::string_view name, double milliseconds) {
    const auto known = std::ranges::find(sums, name, &PassTime::name);
    (known != sums.end() ? *known : sums.emplace_back(std::string(name))).milliseconds += milliseconds;
}

}  // namespace

std::string_view effect_of(std::string_view pass) {
    return pass.substr(0, pass.find('.'));
}

std::vector<PassTime> by_effect(const std::vector<PassTime>& passes) {
    std::vector<PassTime> effects;
    for (const PassTime& pass : passes) {
        add_time(effects, effect_of(pass.name), pass.milliseconds);
    }
    return effects;
}

void Meter::add(FrameStatistics frame, Size window) {
    last_scale = static_cast<double>(frame.rendered.height) / window.height;
    ++totals.frames;
    totals.scale += last_scale;
    for (const PassTime& pass : frame.passes) {
        add_time(totals.passes, pass.name, pass.milliseconds);
    }
    if (history.size() == frames_kept) {
        history.pop_front();
    }
    history.push_back(std::move(frame));
}

void Meter::add_interval(double seconds) {
    if (intervals.size() == frames_averaged) {
        intervals.pop_front();
    }
    intervals.push_back(seconds);
}

double Meter::frames_per_second() const {
    return intervals.empty() ? 0
                             : static_cast<double>(intervals.size()) / std::reduce(intervals.begin(), intervals.end());
}

std::vector<PassTime> Meter::recent(std::vector<PassTime> FrameStatistics::* list) const {
    const auto count = static_cast<double>(std::min(history.size(), frames_averaged));
    std::vector<PassTime> means;
    for (const FrameStatistics& frame : history | std::views::reverse | std::views::take(frames_averaged)) {
        for (const PassTime& pass : frame.*list) {
            add_time(means, pass.name, pass.milliseconds / count);
        }
    }
    return means;
}

std::string Meter::take_report() {
    const Totals taken = std::exchange(totals, {});
    if (taken.frames == 0) {
        return "No frames since the last report";
    }
    const auto frames = static_cast<double>(taken.frames);
    const double processor_seconds =
        static_cast<double>(totals.processor_start - taken.processor_start) / CLOCKS_PER_SEC;
    std::string report = fmt::format(
        "{} frames, {:.1f} a second, at scale {:.2f}, each {:.1f} ms of processor time. Passes in ms:", taken.frames,
        frames / seconds_since(taken.start), taken.scale / frames, 1000 * processor_seconds / frames);
    for (const PassTime& pass : taken.passes) {
        report += fmt::format(" {} {:.2f}", pass.name, pass.milliseconds / frames);
    }
    return report;
}

}  // namespace dapple::viewer
