#pragma once

#include <string>
#include <vector>

#include "bench_html.h"
#include "bench_result.h"

namespace dapple::cli {

/// Values over frames. Pointing at a frame shows its numbers.
struct Chart {
    struct Layer {
        Series series;
        std::string color;
    };
    struct Level {
        std::string name;
        double value = 0;
    };

    [[nodiscard]] Html html() const;

    std::vector<Layer> layers;
    bool stacked = false;  ///< Areas on top of each other, in place of lines
    std::string unit;
    std::int64_t first_frame = 0;
    std::vector<Level> levels;
    std::vector<std::size_t> marked_rows;  ///< Of the last layer
    double height = 230;
};

/// The costliest few, each in a colour of its own, and then the sum of the rest.
std::vector<Chart::Layer> colored_layers(std::vector<Series> all);

}  // namespace dapple::cli
