#pragma once

#include <ctime>
#include <deque>

#include "dapple/statistics.h"
#include "session/messages.h"

namespace dapple::viewer {

/// Keeps the statistics of recent frames.
class Meter {
public:
    /// `window` is the size that the frame was shown at.
    void add(FrameStatistics frame, Size window);

    /// Seconds between two frames that were shown one after the other.
    void add_interval(double seconds);

    /// Oldest first. The path tracer's are among them only while there are no others.
    [[nodiscard]] const std::deque<FrameStatistics>& frames() const { return history; }
    [[nodiscard]] double frames_per_second() const;

    /// The traced grid's height as a share of the window's.
    [[nodiscard]] double scale() const { return last_scale; }

    /// Means over the last few frames, so that the digits can be read.
    [[nodiscard]] std::vector<PassTime> recent(std::vector<PassTime> FrameStatistics::* list) const;

    /// The frame rate, processor time, scale and passes since the last call.
    std::string take_report();

private:
    struct Totals {
        Clock::time_point start = Clock::now();
        std::clock_t processor_start = std::clock();
        std::size_t frames = 0;
        double scale = 0;
        std::vector<PassTime> passes;
    };

    std::deque<FrameStatistics> history;
    std::deque<double> intervals;
    double last_scale = 1;
    Totals totals;
};

/// What comes before the dot in a pass's name.
std::string_view effect_of(std::string_view pass);

/// Sums the passes of each effect, in order of first use.
std::vector<PassTime> by_effect(const std::vector<PassTime>& passes);

}  // namespace dapple::viewer
