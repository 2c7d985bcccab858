#pragma once

#include <cstdint>
#include <deque>

namespace dapple {

/// Dynamic resolution: chooses each frame's scale from the times of earlier frames, which arrive a few frames late.
class ScaleController {
public:
    struct Goal {
        double milliseconds = 0;
        double least_scale = 1;
        double most_scale = 1;
    };

    /// Frames that it did not choose a scale for, and repeated reports, are ignored.
    void report(std::uint64_t frame, double milliseconds);

    double choose(std::uint64_t frame, const Goal& goal);

private:
    struct Record {
        std::uint64_t frame = 0;
        double scale = 1;
        double milliseconds = 0;
    };

    [[nodiscard]] double wanted_scale(double milliseconds) const;

    std::deque<Record> pending;
    std::deque<Record> measured;  ///< The newest few
    double scale = 1;
    double exponent = 2;  ///< Time goes as the scale to this power: less than 2, since some work is fixed
    bool moving = false;
};

}  // namespace dapple
