#pragma once

#include "dapple/settings.h"
#include "dapple/statistics.h"

namespace dapple::viewer {

/// What to ask the renderer for.
struct Plan {
    Size size;  ///< The window stretches it
    Settings settings;
};

/// Trades sharpness for frame rate. The user's settings stay as they are: only plans differ from them.
class Pacer {
public:
    explicit Pacer(DeviceType device) : on_processor(device == DeviceType::cpu) {}

    [[nodiscard]] Plan plan(Size window, const Settings& settings, std::string_view preset, bool moving) const;

    /// The paths for each pixel that the path tracer can add in one frame's time.
    [[nodiscard]] double samples() const { return samples_per_frame; }

    /// Learns from a finished frame.
    void observe(const FrameStatistics& frame, bool moving);

    /// Frames of a still picture after which more would not show.
    [[nodiscard]] static int frames_to_settle(double scale);

    bool on_processor;
    bool lightens = true;  ///< On the CPU device, frames in motion are smaller and have cheaper effects

private:
    /// A share of the window's size that takes a step when several frames in a row ask for one.
    class Ladder {
    public:
        [[nodiscard]] double share(Size window) const;
        void vote(bool down, bool up);

    private:
        std::size_t step = 0;
        int votes = 0;  ///< Below zero, for a step down
    };

    Ladder moving_output;
    Ladder resting_scale;  ///< The renderer's controller would start from a whole frame, which can take seconds
    double samples_per_frame = 1 / 32.0;
};

}  // namespace dapple::viewer
