#include "gpu/schedule.h"

#include <algorithm>

namespace dapple::gpu {
namespace {

/// Longer runs are loops whose every pass depends on the last, and comparing them all would take long.
constexpr std::size_t most_reordered = 16;

}  // namespace

bool conflicts(const Use& a, const Use& b) {
    return (a.access == Access::write || b.access == Access::write) && a.block == b.block && a.begin < b.end &&
           b.begin < a.end;
}

bool Pass::conflicts_with(std::span<const Use> others) const {
    return std::ranges::find_first_of(uses, others, conflicts) != uses.end();
}

std::vector<Stretch> stretches_of(std::span<Pass> passes, bool has_second_queue) {
    std::vector<Stretch> stretches(1);
    std::vector<Use> unfinished;  // By passes aside
    bool is_running = false;
    for (Pass& pass : passes) {
        const bool aside = pass.aside && has_second_queue;
        const bool joins = !aside && is_running && pass.conflicts_with(unfinished);
        if (joins || aside != stretches.back().aside) {
            stretches.push_back({.aside = aside, .waits = aside || joins});
        }
        if (joins) {
            unfinished.clear();
            is_running = false;
        } else if (aside) {
            unfinished.append_range(pass.uses);
            is_running = true;
        }
        std::span<Pass>& own = stretches.back().passes;
        own = {own.empty() ? &pass : own.data(), own.size() + 1};
    }
    if (is_running) {
        stretches.push_back({.waits = true});
    }
    return stretches;
}

void gather_independent(std::span<Pass> passes) {
    if (passes.size() > most_reordered || !std::ranges::all_of(passes, &Pass::movable)) {
        return;
    }
    std::vector<int> waves;
    for (std::size_t index = 0; index < passes.size(); ++index) {
        int wave = 0;
        for (std::size_t earlier = 0; earlier < index; ++earlier) {
            wave = passes[index].conflicts_with(passes[earlier].uses) ? std::max(wave, waves[earlier] + 1) : wave;
        }
        const auto place = std::ranges::upper_bound(waves, wave);
        std::ranges::rotate(passes.subspan(0, index + 1).subspan(static_cast<std::size_t>(place - waves.begin())),
                            passes.begin() + static_cast<std::ptrdiff_t>(index));
        waves.insert(place, wave);
    }
}

}  // namespace dapple::gpu
