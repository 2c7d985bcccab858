#pragma once

#include "gpu/executor.h"

namespace dapple::gpu {

struct FrameGraph::State {
    /// The work groups for a counter's threads. They serve every pass until the counter is written again.
    struct GroupCount {
        Use counter;
        uint group_size = 0;
        uint least = 0;
        Buffer<uvec3> groups;
    };

    explicit State(Device& owner)
        : device(&owner), pipelines(owner.vulkan()), executor(owner.vulkan(), pipelines, recorder) {}

    Pass& add(std::string_view name) {
        Pass& pass = passes.emplace_back(
            Pass{.name = name, .uses = std::exchange(declared, {}), .frame = recorder.open_frame(), .aside = aside});
        std::erase_if(group_counts, [&](const GroupCount& known) { return pass.conflicts_with({&known.counter, 1}); });
        return pass;
    }

    void make_last_movable() {
        if (!pipelines.is_rehearsing()) {
            passes.back().movable = true;
        }
    }

    std::shared_ptr<Block> new_block(std::uint64_t bytes) {
        auto block = std::make_shared<Block>(device->vulkan(), bytes, Placement::device);
        block->charge = ledger.charge(memory_kind, bytes);
        return block;
    }

    /// Adds a pass that fills the result.
    std::shared_ptr<Block> copy_to_host(const Range& range);

    Device* device;
    Recorder recorder;
    MemoryLedger ledger;
    Pipelines pipelines;
    Executor executor;
    TransientPool transients;
    TransientPool transients_aside;  ///< Shared memory would make one queue wait for the other
    std::vector<GroupCount> group_counts;
    std::vector<Use> declared;
    std::vector<Pass> passes;
    std::shared_ptr<Block> stand_in;  ///< For every buffer of a rehearsal
    uint features = 0;
    bool strict = false;
    bool aside = false;
    bool keeps_transients = false;

    MemoryKind memory_kind = MemoryKind::history;
    bool counting_rays = false;
    Buffer<uint> tallies;
    std::vector<std::string_view> tally_names;
};

}  // namespace dapple::gpu
