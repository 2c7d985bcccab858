#include "gpu/recorder.h"

#include <algorithm>

namespace dapple::gpu {
namespace {

constexpr std::size_t most_kept_frames = 256;
constexpr std::size_t most_spans = 4096;  // A path-traced frame may have millions of passes

template <typename Entry>
Entry& entry_named(std::vector<Entry>& entries, std::string_view name) {
    const auto known = std::ranges::find(entries, name, &Entry::name);
    return known != entries.end() ? *known : entries.emplace_back(std::string(name));
}

}  // namespace

void Recorder::Record::add(const Span& span, double own_milliseconds) {
    const bool is_task = span.track == Track::task;
    entry_named(is_task ? statistics.tasks : statistics.passes, span.name).milliseconds += own_milliseconds;
    statistics.milliseconds += is_task || span.track == Track::second_queue ? 0 : own_milliseconds;
    if (spans.size() < most_spans) {
        spans.push_back(span);
    }
}

FrameStatistics Recorder::Record::complete() const {
    FrameStatistics result = statistics;
    result.timeline.reserve(spans.size());
    for (const Span& span : spans) {
        result.timeline.push_back({std::string(span.name), span.track, span.start, span.milliseconds});
    }
    return result;
}

double Recorder::now() const {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - epoch).count();
}

Recorder::Record* Recorder::find(std::uint64_t frame) {
    const auto found = std::ranges::find(running, frame, [](const Record& record) { return record.statistics.frame; });
    return found != running.end() ? &*found : nullptr;
}

void Recorder::begin_frame() {
    if (is_open) {
        running.pop_back();
    }
    running.emplace_back().statistics.frame = ++frames_begun;
    is_open = true;
}

void Recorder::close_frame(FrameStatistics facts) {
    FrameStatistics& measured = running.back().statistics;
    facts.frame = measured.frame;
    facts.passes = std::move(measured.passes);
    facts.milliseconds = measured.milliseconds;
    facts.tasks = std::move(measured.tasks);
    measured = std::move(facts);
    is_open = false;
}

void Recorder::finish_frame(std::uint64_t number) {
    while (!running.empty() && running.front().statistics.frame <= number) {
        const Record& record = finished.emplace_back(std::move(running.front()));
        running.pop_front();
        if (!record.statistics.converging) {
            newest_time = {record.statistics.frame, record.statistics.milliseconds, record.built_pipelines};
        }
        if (finished.size() > most_kept_frames) {
            finished.pop_front();
        }
    }
}

void Recorder::add_pass(std::uint64_t frame, std::string_view name, Track track, double start, double milliseconds) {
    if (Record* record = find(frame)) {
        record->add({name, track, start, milliseconds}, milliseconds);
    }
}

void Recorder::add_rays(std::uint64_t frame, std::string_view name, std::uint64_t rays) {
    if (Record* record = find(frame)) {
        entry_named(record->statistics.rays, name).rays += rays;
    }
}

void Recorder::note_pipeline_build() {
    if (is_open) {
        running.back().built_pipelines = true;
    }
}

void Recorder::begin_task() {
    tasks.push_back({.start = now()});
}

void Recorder::end_task(std::string_view name, Track track) {
    const RunningTask task = tasks.back();
    tasks.pop_back();
    const double milliseconds = now() - task.start;
    if (!tasks.empty()) {
        tasks.back().inside += milliseconds;
    }
    if (is_open && !name.empty()) {
        running.back().add({name, track, task.start, milliseconds}, milliseconds - task.inside);
    }
}

std::vector<PassTime> Recorder::open_pass_times() const {
    return is_open ? running.back().statistics.passes : newest_statistics().passes;
}

FrameStatistics Recorder::newest_statistics() const {
    return finished.empty() ? FrameStatistics() : finished.back().complete();
}

std::vector<FrameStatistics> Recorder::take_finished() {
    std::vector<FrameStatistics> frames;
    for (const Record& record : finished) {
        if (record.statistics.frame > taken_until) {
            frames.push_back(record.complete());
            taken_until = record.statistics.frame;
        }
    }
    return frames;
}

}  // namespace dapple::gpu
