// What the frame graph measures.
#include <algorithm>

#include "gpu/graph_state.h"

namespace dapple::gpu {
namespace {

constexpr std::size_t most_tallies = 64;

}  // namespace

void FrameGraph::begin_frame() {
    state->recorder.begin_frame();
    state->tallies = {};
    state->tally_names.clear();
    state->transients_aside.trim(state->keeps_transients);
    state->transients.trim(std::exchange(state->keeps_transients, false));
}

void FrameGraph::end_frame(FrameStatistics facts) {
    Recorder& recorder = state->recorder;
    const std::uint64_t number = recorder.open_frame();
    if (const Buffer<uint> tallies = std::exchange(state->tallies, {})) {
        std::array<std::string_view, most_tallies> names{};
        std::ranges::copy(state->tally_names, names.begin());
        download_later(tallies, [&recorder, number, names](std::span<const uint> counts) {
            for (std::size_t index = 0; index < names.size() && !names.at(index).empty(); ++index) {
                recorder.add_rays(number, names.at(index), counts[index]);
            }
        });
    }
    record("", [](const Commands& /*commands*/) {});
    state->passes.back().finished = [&recorder, number] { recorder.finish_frame(number); };
    submit();
    state->ledger.report(*state->device, facts);
    recorder.close_frame(std::move(facts));
}

std::uint64_t FrameGraph::frame_number() const {
    return state->recorder.frames_begun;
}

std::optional<FrameTime> FrameGraph::newest_finished_frame() {
    state->executor.poll();
    return state->recorder.newest_time;
}

std::vector<FrameStatistics> FrameGraph::take_finished_frames() {
    state->executor.poll();
    return state->recorder.take_finished();
}

FrameStatistics FrameGraph::statistics() {
    wait();
    return state->recorder.newest_statistics();
}

std::vector<PassTime> FrameGraph::pass_times() {
    wait();
    return state->recorder.open_pass_times();
}

ScopeEnd FrameGraph::time_task(std::string_view name) {
    state->recorder.begin_task();
    return ScopeEnd([this, shown = is_rehearsing() ? "rehearse" : name] { state->recorder.end_task(shown); });
}

ScopeEnd FrameGraph::count_memory_as(MemoryKind kind) {
    return ScopeEnd([this, earlier = std::exchange(state->memory_kind, kind)] { state->memory_kind = earlier; });
}

std::shared_ptr<void> FrameGraph::charge_memory(std::uint64_t bytes) {
    return state->ledger.charge(state->memory_kind, bytes);
}

void FrameGraph::set_counting_rays(bool counting) {
    state->counting_rays = counting;
}

Tally FrameGraph::ray_tally(std::string_view name) {
    if (is_rehearsing()) {
        return {state->counting_rays ? transient<uint>(1) : Buffer<uint>()};
    }
    std::vector<std::string_view>& names = state->tally_names;
    const auto index = static_cast<uint>(std::ranges::find(names, name) - names.begin());
    if (!state->counting_rays || state->recorder.open_frame() == 0 || index == most_tallies) {
        return {};
    }
    if (!state->tallies) {
        state->tallies = filled<uint>(most_tallies);
    }
    if (index == names.size()) {
        names.push_back(name);
    }
    return {state->tallies, index};
}

}  // namespace dapple::gpu
