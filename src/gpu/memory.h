#pragma once

#include <memory>
#include <vector>

#include "gpu/buffer.h"
#include "gpu/vulkan.h"

namespace dapple::gpu {

enum class Placement { device, upload, download };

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
};

/// A block that holds these bytes, to copy from.
std::shared_ptr<Block> stage(Vulkan& vulkan, std::span<const std::byte> bytes);

Range range_of(FrameGraph& graph, const std::shared_ptr<Block>& block, std::uint64_t offset, std::uint64_t size);

/// Large blocks that short-lived buffers take turns in.
class TransientPool {
public:
    std::shared_ptr<const Range> allocate(FrameGraph& graph, Vulkan& vulkan, std::uint64_t bytes);

    /// Frees the blocks that nothing has used since the last call.
    void trim();

private:
    struct Arena;
    std::vector<std::shared_ptr<Arena>> arenas;
};

}  // namespace dapple::gpu
