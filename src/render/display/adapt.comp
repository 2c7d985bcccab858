// Puts the picture's middle tones at middle grey, unless that would burn out much of it.
#include "render/display/passes.h"

layout(local_size_x = 1) in;
PARAMETERS(DisplayAdapt);

const float MIDDLE_GREY = 0.24;            // The brighter half of the picture is metered
const vec2 MIDDLE_TONES = vec2(0.3, 0.9);  // Shares of the pixels, from the darkest
const vec2 HIGHLIGHTS = vec2(0.9, 0.97);
const float BRIGHTEST_HIGHLIGHTS = 1.0;

float overlap(vec2 first, vec2 second) {
    return max(min(first.y, second.y) - max(first.x, second.x), 0.0) / (second.y - second.x);
}

void main() {
    float total = 0.0;
    for (uint bin = 0u; bin < METER_BINS; ++bin) {
        total += float(pass.histogram.at[bin]);
    }
    float middle = 0.0;
    float highlights = 0.0;
    vec2 covered = vec2(0.0);
    for (uint bin = 0u; bin < METER_BINS; ++bin) {
        covered = vec2(covered.y, covered.y + float(pass.histogram.at[bin]) / max(total, 1.0));
        const float stops = float(bin) / METER_BINS_PER_STOP + METER_DARKEST;
        middle += stops * overlap(covered, MIDDLE_TONES);
        highlights += stops * overlap(covered, HIGHLIGHTS);
    }
    const float for_middle = log2(MIDDLE_GREY) - middle;
    const float metered = mix(for_middle, min(for_middle, log2(BRIGHTEST_HIGHLIGHTS) - highlights), 0.6);
    const float target = min(max(total > 0.0 ? -metered : 0.0, pass.least_value), pass.most_value);
    const float value = pass.share >= 1.0 ? target : mix(pass.value.at[0], target, total > 0.0 ? pass.share : 0.0);
    pass.value.at[0] = value;
    pass.factor.at[0] = exp2(pass.added_stops - value);
}
