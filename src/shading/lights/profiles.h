#pragma once

#include <vector>

#include "dapple/scene.h"
#include "shading/lights/light_table.h"

namespace dapple {

/// A scene's light profiles at even steps, as LightTable::profiles holds them.
struct ProfileTable {
    struct Entry {
        uint start = 0;    ///< In `words`
        float beam = 0;    ///< Radians from the axis to the last direction that is bright
        float edge = 0;    ///< And to the last that gets any light
        float factor = 0;  ///< The mean, if all of its light were within the beam
    };

    explicit ProfileTable(const std::vector<LightProfile>& profiles);

    std::vector<Entry> entries;
    std::vector<float> words;
};

}  // namespace dapple
