#pragma once

#include <limits>
#include <memory>
#include <vector>

#include "gpu/pipelines.h"
#include "gpu/recorder.h"
#include "gpu/schedule.h"

namespace dapple::gpu {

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

    /// A queue, and the count of the stretches that it has been given and has finished.
    struct Lane {
        VkQueue queue = VK_NULL_HANDLE;
        std::uint32_t family = 0;
        VkSemaphore timeline = VK_NULL_HANDLE;
        std::uint64_t stretches = 0;
    };

    void submit(std::span<Pass> passes, bool strict);
    VkCommandBuffer begin_commands(Batch& batch, bool aside);
    void start(VkCommandBuffer commands, const Stretch& stretch);
    void reserve(Batch& batch, std::span<const Pass> passes);
    void retire(Batch& batch);
    void report_times(const Batch& batch);

    Vulkan* vulkan;
    Pipelines* pipelines;
    Recorder* recorder;
    double clock_offset = -std::numeric_limits<double>::infinity();  ///< From the device's clock to the recorder's
    std::vector<Lane> lanes;                                         ///< The main queue, and the second if there is one
    std::uint64_t submitted = 0;
    std::vector<Batch> batches;
};

}  // namespace dapple::gpu
