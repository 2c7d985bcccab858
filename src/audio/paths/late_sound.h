#pragma once

#include <span>

#include "audio/paths/air.h"
#include "audio/trace/passes.h"

namespace dapple::audio {

/// What the paths say of one source's reverberation, averaged over the last few tracings.
class LateSound {
public:
    /// Each row has SUM_COUNT columns.
    void learn(std::span<const vec4> rows, uint bounces, const Air& air);

    vec4 energy{0};
    vec4 decay_times{1};
    vec3 direction{0};  ///< In the world; shorter as the sound comes from more sides
    double onset = 0;   ///< The length of its first paths

private:
    void average_in(const std::array<vec4, SUM_COUNT>& latest);

    std::array<vec4, SUM_COUNT> sums{};
    int tracings = 0;
    float missed_paths = 0;  ///< That were to be expected in the tracings since the last one that brought much
};

}  // namespace dapple::audio
