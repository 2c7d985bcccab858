#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <vector>

#include "gpu/memory.h"
#include "gpu/pipelines.h"
#include "gpu/recorder.h"

namespace dapple::gpu {

struct Use {
    std::shared_ptr<Block> block;
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    Access access = Access::read;
};

/// Has either commands or host work.
struct Pass {
    std::string_view name;
    std::vector<Use> uses;
    std::vector<std::byte> parameters;
    std::function<void(const Commands&)> commands;
    std::function<void()> host_work;
    std::function<void()> finished;  ///< Called some time after the commands have run
    std::uint64_t frame = 0;         ///< That it is timed for, or 0
};

/// Turns passes into command buffers with the barriers that they need, runs them, and times them.
class Executor {
public:
    Executor(Vulkan& owner, Pipelines& shared_pipelines, Recorder& times);
    Executor(const Executor&) = delete;
    Executor& operator=(const Executor&) = delete;
    ~Executor();

    void run(std::vector<Pass> passes, bool strict);
    void wait();

    /// Takes the results of the passes that have run, without waiting for others.
    void poll();

private:
    struct Batch;

    void submit(std::span<Pass> passes, bool strict);
    void reserve(Batch& batch, std::span<const Pass> passes);
    void retire(Batch& batch);
    void report_times(const Batch& batch);

    Vulkan* vulkan;
    Pipelines* pipelines;
    Recorder* recorder;
    double clock_offset = -std::numeric_limits<double>::infinity();  ///< From the device's clock to the recorder's
    VkSemaphore timeline = VK_NULL_HANDLE;
    std::uint64_t submitted = 0;
    std::vector<Batch> batches;
};

}  // namespace dapple::gpu
