#pragma once

#include <vector>

#include "base/math.h"
#include "dapple/scene.h"

namespace dapple::scene_file {

/// The keys of one property: at least one, at increasing times. It holds its first and last values.
struct Track {
    Interpolation interpolation = Interpolation::cubic;
    std::vector<double> times;
    std::vector<dvec4> values;

    [[nodiscard]] bool moves() const { return times.size() > 1; }
    [[nodiscard]] dvec4 at(double time) const;

    /// The same curve, of the first three components, for node 0.
    [[nodiscard]] AnimationChannel channel(AnimatedProperty property) const;

private:
    [[nodiscard]] dvec4 velocity(std::size_t key) const;
};

}  // namespace dapple::scene_file
