#pragma once

#include "gpu/executor.h"

namespace dapple::gpu {

struct FrameGraph::State {
    explicit State(Device& owner)
        : device(&owner), pipelines(owner.vulkan()), executor(owner.vulkan(), pipelines, recorder) {}

    Pass& add(std::string_view name) {
        return passes.emplace_back(
            Pass{.name = name, .uses = std::exchange(declared, {}), .frame = recorder.open_frame()});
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
    std::vector<Use> declared;
    std::vector<Pass> passes;
    std::shared_ptr<Block> stand_in;  ///< For every buffer of a rehearsal
    uint features = 0;
    bool strict = false;
    bool keeps_transients = false;

    MemoryKind memory_kind = MemoryKind::history;
    bool counting_rays = false;
    Buffer<uint> tallies;
    std::vector<std::string_view> tally_names;
};

}  // namespace dapple::gpu
