#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "dapple/statistics.h"
#include "gpu/memory.h"
#include "gpu/pipelines.h"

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
    std::uint64_t frame = 0;
};

/// Turns passes into command buffers with the barriers that they need, runs them, and times them.
class Executor {
public:
    Executor(Vulkan& owner, Pipelines& shared_pipelines);
    Executor(const Executor&) = delete;
    Executor& operator=(const Executor&) = delete;
    ~Executor();

    void run(std::vector<Pass> passes, bool strict);
    void wait();

    /// Only this frame's passes are timed.
    std::uint64_t frame = 0;
    std::vector<PassTime> times;

private:
    struct Batch;

    void submit(std::span<Pass> passes, bool strict);
    void reserve(Batch& batch, std::span<const Pass> passes);
    void retire(Batch& batch);
    void add_time(const Pass& pass, double milliseconds);

    Vulkan* vulkan;
    Pipelines* pipelines;
    VkSemaphore timeline = VK_NULL_HANDLE;
    std::uint64_t submitted = 0;
    std::vector<Batch> batches;
};

}  // namespace dapple::gpu
