#pragma once

#include <functional>
#include <string>

#include "shot.h"

namespace dapple::cli {

/// The frames that a benchmark plays.
struct BenchPath {
    FrameRange frames;
    std::function<Frame(std::int64_t)> frame_at;
    std::string description;
};

/// The shot has settled on its first frame, and must outlive the path.
BenchPath choose_path(Shot& shot, const BenchCommand& command);

}  // namespace dapple::cli
