#pragma once

#include <array>
#include <memory>
#include <vector>

#include "gpu/frame_graph.h"
#include "gpu/vulkan.h"

namespace dapple::gpu {

enum class Placement { device, upload, download };

/// The bytes in use of each kind.
class MemoryLedger {
public:
    /// They count while the result lives.
    std::shared_ptr<void> charge(MemoryKind kind, std::uint64_t bytes);

    /// Fills in the statistics of memory.
    void report(const Device& device, FrameStatistics& statistics) const;

private:
    using Totals = std::array<std::uint64_t, static_cast<std::size_t>(MemoryKind::transient) + 1>;
    std::shared_ptr<Totals> totals = std::make_shared<Totals>();
};

/// One Vulkan buffer and its memory. The graph keeps it until the passes that use it have run.
struct Block {
    Block(Vulkan& owner, std::uint64_t bytes, Placement placement);
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;
    ~Block();

    Vulkan* vulkan;
    std::uint64_t size;
    VkBuffer buffer = VK_NULL_HANDLE;
    VmaAllocation allocation = nullptr;
    std::uint64_t address = 0;
    std::byte* host = nullptr;  ///< Coherent, if it is mapped
    std::shared_ptr<void> charge;
};

/// A block that holds these bytes, to copy from.
std::shared_ptr<Block> stage(Vulkan& vulkan, std::span<const std::byte> bytes);

Range range_of(FrameGraph& graph, const std::shared_ptr<Block>& block, std::uint64_t offset, std::uint64_t size);

/// Large blocks that short-lived buffers take turns in.
class TransientPool {
public:
    std::shared_ptr<const Range> allocate(FrameGraph& graph, MemoryLedger& ledger, std::uint64_t bytes);

    /// Call it once a frame. Frees the blocks that the last few frames have not used.
    void trim(bool all_are_in_use);

private:
    struct Arena;
    std::vector<std::shared_ptr<Arena>> arenas;
};

}  // namespace dapple::gpu
