#pragma once

#include <chrono>
#include <deque>
#include <optional>
#include <string_view>
#include <vector>

#include "gpu/frame_graph.h"

namespace dapple::gpu {

/// Gathers each frame's times as they arrive, from the caller's thread at once and from the device some frames later.
class Recorder {
public:
    /// Milliseconds since this was made.
    [[nodiscard]] double now() const;

    /// Drops the frame that is open, if any.
    void begin_frame();

    /// Nothing more is added to the open frame, but its passes have yet to report.
    void close_frame(FrameStatistics facts);
    void finish_frame(std::uint64_t number);

    /// 0 between frames.
    [[nodiscard]] std::uint64_t open_frame() const { return is_open ? frames_begun : 0; }

    /// A name is a literal. A frame that is not running is ignored.
    void add_pass(std::uint64_t frame, std::string_view name, Track track, double start, double milliseconds);
    void add_rays(std::uint64_t frame, std::string_view name, std::uint64_t rays);
    void note_pipeline_build();

    /// Tasks nest. A host pass is a task that counts as a pass.
    void begin_task();
    void end_task(std::string_view name, Track track = Track::task);

    [[nodiscard]] std::vector<PassTime> open_pass_times() const;
    [[nodiscard]] FrameStatistics newest_statistics() const;
    std::vector<FrameStatistics> take_finished();

    std::uint64_t frames_begun = 0;
    std::optional<FrameTime> newest_time;

private:
    struct Span {
        std::string_view name;
        Track track = Track::device;
        double start = 0;
        double milliseconds = 0;
    };
    struct Record {
        FrameStatistics statistics;  ///< Without the timeline, whose names become strings only if someone asks
        std::vector<Span> spans;
        bool built_pipelines = false;

        void add(const Span& span, double own_milliseconds);
        [[nodiscard]] FrameStatistics complete() const;
    };
    struct RunningTask {
        double start = 0;
        double inside = 0;  ///< Milliseconds in the tasks that it has called
    };

    Record* find(std::uint64_t frame);

    std::chrono::steady_clock::time_point epoch = std::chrono::steady_clock::now();
    bool is_open = false;
    std::deque<Record> running;
    std::deque<Record> finished;
    std::uint64_t taken_until = 0;
    std::vector<RunningTask> tasks;
};

}  // namespace dapple::gpu
