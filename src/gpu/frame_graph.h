#pragma once

#include <cstring>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/scope.h"
#include "dapple/statistics.h"
#include "dapple/types.h"
#include "gpu/buffer.h"
#include "gpu/device.h"
#include "gpu/shader.h"

namespace dapple::gpu {

struct Commands;
class Pipelines;

inline constexpr std::size_t largest_parameters = 2048;

/// The threads of a pass over a list: `count`, or, if `counter` is set, as many as it holds when the pass runs.
struct Threads {
    std::size_t count = 0;
    Buffer<uint> counter;
    uint group_size = GROUP_SIZE;
    uint least = 0;  ///< A counter above 0 starts at least this many
};

/// The length of a list with an entry for each thread of a pass over pixels, whole tiles included.
inline std::size_t tiled_count(Size size) {
    return std::size_t{round_up(size.width, TILE_SIDE)} * round_up(size.height, TILE_SIDE);
}

/// What memory is counted as in a frame's statistics.
enum class MemoryKind { geometry, materials, ray_tracing, lights, history, transient };

struct FrameTime {
    std::uint64_t number = 0;
    double milliseconds = 0;       ///< All passes, those on the host included
    bool built_pipelines = false;  ///< Then its time is no guide: lavapipe generates their code in the passes
};

/// A word that passes add to atomically.
struct Tally {
    Buffer<uint> words;
    uint index = 0;
};

/// Collects passes and runs them in order. Barriers, the reuse of memory and a timer for each pass follow from what
/// the passes read() and write(), which they must do in the arguments of the call that adds them.
/// Pass names are not copied: use literals.
class FrameGraph {
public:
    explicit FrameGraph(Device& device);
    FrameGraph(const FrameGraph&) = delete;
    FrameGraph& operator=(const FrameGraph&) = delete;
    ~FrameGraph();

    [[nodiscard]] Device& device() const;

    /// FEATURES for the passes added from now on.
    void set_features(uint features);
    [[nodiscard]] uint features() const;

    /// For passes that do not depend on them, until the end of the scope: one pipeline then serves every scene.
    ScopeEnd without_features();

    /// Passes that are added until the end of the scope run on the device's second queue, if it has one, beside the
    /// later passes that do not depend on them. They cannot draw.
    ScopeEnd aside();

    /// A barrier after every pass, and new memory filled with NaN. A correct frame gives the identical picture.
    void set_strict(bool strict);

    /// Undefined contents, in memory that is shared with other short-lived buffers.
    template <typename T>
    Buffer<T> transient(std::size_t count) {
        return {allocate(count * sizeof(T), true), count};
    }

    /// The next frame frees none of that memory, however little of it this one uses.
    void keep_transients();

    /// Undefined contents, in memory of its own.
    template <typename T>
    Buffer<T> persistent(std::size_t count) {
        return {allocate(count * sizeof(T), false), count};
    }

    /// A transient buffer with every 32-bit word set.
    template <typename T>
    Buffer<T> filled(std::size_t count, uint word = 0) {
        Buffer<T> buffer = transient<T>(count);
        fill(buffer, word);
        return buffer;
    }

    template <typename T>
    void fill(const Buffer<T>& buffer, uint word) {
        fill_range(*buffer.range, word);
    }

    /// A persistent buffer that holds a copy of the values.
    template <typename T>
    Buffer<T> upload(std::span<const T> values) {
        return {upload_bytes(std::as_bytes(values)), values.size()};
    }
    template <typename T>
    Buffer<T> upload(const std::vector<T>& values) {
        return upload(std::span<const T>(values));
    }

    /// Overwrites entries from `first` on, after the passes added so far.
    template <typename T>
    void update(const Buffer<T>& buffer, std::span<const T> values, std::size_t first = 0) {
        update_range(*buffer.range, first * sizeof(T), std::as_bytes(values));
    }

    /// Runs all passes so far and waits for them.
    template <typename T, typename As = T>
    std::vector<As> download(const Buffer<T>& buffer) {
        static_assert(sizeof(As) == sizeof(T));
        std::vector<As> values(buffer.count);
        download_range(*buffer.range, std::as_writable_bytes(std::span(values)));
        return values;
    }

    /// Never waits. Once the passes so far have run, a later call on this graph hands the values to `receive`.
    template <typename T, typename Receive>
    void download_later(const Buffer<T>& buffer, const Receive& receive) {
        download_range_later(*buffer.range, [receive, count = buffer.count](const std::byte* bytes) {
            receive(std::span(reinterpret_cast<const T*>(bytes), count));
        });
    }

    /// A shader that includes gpu/pixel_pass.glsl.
    template <typename Parameters>
    void compute(std::string_view name, Program program, Size pixels, const Parameters& parameters) {
        dispatch(name, program, {divide_up(pixels.width, TILE_SIDE), divide_up(pixels.height, TILE_SIDE), 1},
                 bytes_of(parameters));
    }

    /// A shader that includes gpu/list_pass.glsl.
    template <typename Parameters>
    void compute(std::string_view name, Program program, const Threads& threads, const Parameters& parameters) {
        dispatch_list(name, program, threads, bytes_of(parameters));
    }

    /// Has a pipeline built with the others, for a pass that only later frames will add.
    void prepare(Program program);

    /// Work for the host, on the spans that on_host() gave. The device is idle while it runs.
    void host(std::string_view name, std::function<void()> work);

    /// For gpu/ alone: a pass that records Vulkan commands. What the function captures lives until they have run.
    void record(std::string_view name, std::function<void(const Commands&)> commands,
                std::span<const std::byte> parameters = {});
    [[nodiscard]] Pipelines& pipelines() const;
    [[nodiscard]] std::size_t pipeline_count() const;

    /// Builds the pipelines that the passes so far lack, all in parallel, and then starts the passes.
    void submit();
    void wait();

    /// After a failure: drops the passes that have not been started.
    void abandon();

    /// Calls `work` to learn which pipelines its passes need, and returns whether all are built. If not, it starts
    /// building them on other threads. Meanwhile buffers have no memory, no pass is kept, and downloads give zeros, so
    /// `work` must change only what is thrown away afterwards.
    bool rehearse(const std::function<void()>& work);
    [[nodiscard]] bool is_rehearsing() const;
    std::size_t pending_pipelines();
    void wait_for_pipelines();

    /// Passes and tasks are timed from here until end_frame(), which submits them and adds the times and the memory
    /// in use to the `facts`.
    void begin_frame();
    void end_frame(FrameStatistics facts = {});
    [[nodiscard]] std::uint64_t frame_number() const;

    /// These two never wait. The first leaves out frames that are `converging`, and the second gives each frame once.
    std::optional<FrameTime> newest_finished_frame();
    std::vector<FrameStatistics> take_finished_frames();

    /// These two wait: for the last frame that was ended, and for the passes since begin_frame().
    FrameStatistics statistics();
    std::vector<PassTime> pass_times();

    /// Times work on this thread, until the end of the scope.
    ScopeEnd time_task(std::string_view name);

    /// What persistent memory counts as until the end of the scope. Outside any it is history.
    ScopeEnd count_memory_as(MemoryKind kind);

    /// For gpu/ alone: counts memory that is not a buffer, while the result lives.
    std::shared_ptr<void> charge_memory(std::uint64_t bytes);

    /// Where to add up the rays of this name. Its buffer is empty unless they are being counted.
    Tally ray_tally(std::string_view name);
    void set_counting_rays(bool counting);

    template <typename Parameters>
    static std::span<const std::byte> bytes_of(const Parameters& parameters) {
        static_assert(sizeof(Parameters) <= largest_parameters && std::is_trivially_copyable_v<Parameters>);
        return std::as_bytes(std::span(&parameters, 1));
    }

private:
    friend void declare(const Range& range, Access access);

    std::shared_ptr<const Range> allocate(std::uint64_t bytes, bool transient);
    std::shared_ptr<const Range> upload_bytes(std::span<const std::byte> bytes);
    void fill_range(const Range& range, uint word);
    void update_range(const Range& range, std::uint64_t offset, std::span<const std::byte> bytes);
    void download_range(const Range& range, std::span<std::byte> bytes);
    void download_range_later(const Range& range, std::function<void(const std::byte*)> receive);
    void dispatch(std::string_view name, Program program, uvec3 groups, std::span<const std::byte> parameters);
    Buffer<uvec3> groups_of(std::string_view name, const Threads& threads);
    void dispatch_list(std::string_view name, Program program, const Threads& threads,
                       std::span<const std::byte> parameters);

    struct State;
    std::unique_ptr<State> state;
};

}  // namespace dapple::gpu

namespace dapple {
using gpu::Buffer;
using gpu::FrameGraph;
using gpu::MemoryKind;
using gpu::Threads;
}  // namespace dapple
