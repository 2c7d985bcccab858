#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "gpu/memory.h"

namespace dapple::gpu {

struct Use {
    std::shared_ptr<Block> block;
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    Access access = Access::read;
};

/// Whether they must happen in order.
bool conflicts(const Use& a, const Use& b);

/// Has either commands or host work.
struct Pass {
    std::string_view name;
    std::vector<Use> uses;
    std::vector<std::byte> parameters;
    std::function<void(const Commands&)> commands;
    std::function<void()> host_work;
    std::function<void()> finished;  ///< Called some time after the commands have run
    std::uint64_t frame = 0;         ///< That it is timed for, or 0
    bool aside = false;              ///< It may run on the second queue
    bool movable = false;            ///< It depends on nothing but its uses

    [[nodiscard]] bool conflicts_with(std::span<const Use> others) const;
};

/// Passes that one queue runs from one command buffer.
struct Stretch {
    std::span<Pass> passes;
    bool aside = false;
    bool waits = false;  ///< For all that the other queue has been given so far
};

/// Passes aside wait for all before them, and the first later pass that conflicts with one waits for them in turn.
/// The first and the last stretch are on the main queue, even if they are empty, and the last ends after all others.
std::vector<Stretch> stretches_of(std::span<Pass> passes, bool has_second_queue);

/// Reorders passes so that those that do not depend on each other follow one another, and need no barrier between
/// them. Then the last long rays of one queue run beside the rays of the next.
void gather_independent(std::span<Pass> passes);

}  // namespace dapple::gpu
