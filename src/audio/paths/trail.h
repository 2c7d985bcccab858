#pragma once

#include <deque>

#include "base/math.h"

namespace dapple::audio {

struct Mover {
    dvec3 position{0};
    dvec3 velocity{0};
};

/// How the sound that arrives somewhere now has come.
struct Flight {
    double seconds = 0;
    double rate = 0;  ///< Of that, a second
    dvec3 from{0};    ///< Where the source was when the sound left it
};

/// Where something has been lately.
class Trail {
public:
    /// After a jump, or anything too fast to be motion, it has always been where it is now.
    void add(double time, const dvec3& position, bool jumps);

    [[nodiscard]] Mover now() const { return at(marks.back().time); }

    /// To `target`, and from there `extra` metres further, whose length grows by `extra_rate` a second.
    [[nodiscard]] Flight flight_to(const Mover& target, double speed_of_sound, double extra = 0,
                                   double extra_rate = 0) const;

private:
    struct Mark {
        double time;
        dvec3 position;
    };

    /// Before the first mark it goes on as it did there.
    [[nodiscard]] Mover at(double time) const;

    std::deque<Mark> marks;
};

}  // namespace dapple::audio
