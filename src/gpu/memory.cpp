#include "gpu/memory.h"

#include <algorithm>
#include <cstring>

#include "base/log.h"

namespace dapple::gpu {
namespace {

constexpr std::uint64_t alignment = 256;  // Enough for acceleration structures, and keeps cache lines apart
constexpr std::uint64_t arena_bytes = 32U << 20U;
constexpr int most_idle_frames = 2;  // Real-time and converging frames take turns, and need different amounts

}  // namespace

std::shared_ptr<void> MemoryLedger::charge(MemoryKind kind, std::uint64_t bytes) {
    std::uint64_t& total = totals->at(static_cast<std::size_t>(kind));
    total += bytes;
    return {&total, [kept = totals, bytes](std::uint64_t* charged) { *charged -= bytes; }};
}

void MemoryLedger::report(const Device& device, FrameStatistics& statistics) const {
    constexpr std::array names{"geometry", "materials", "ray tracing", "lights", "history", "transient"};
    static_assert(names.size() == Totals().size());
    std::uint64_t counted = 0;
    for (std::size_t kind = 0; kind < names.size(); ++kind) {
        statistics.memory.push_back({names.at(kind), totals->at(kind)});
        counted += totals->at(kind);
    }
    statistics.device_bytes = std::max(device.allocated_bytes(), counted);
    statistics.memory.push_back({"transfers and padding", statistics.device_bytes - counted});

    const VkPhysicalDeviceMemoryProperties* properties = nullptr;
    vmaGetMemoryProperties(device.vulkan().allocator, &properties);
    std::array<VmaBudget, VK_MAX_MEMORY_HEAPS> heaps{};
    vmaGetHeapBudgets(device.vulkan().allocator, heaps.data());
    for (std::uint32_t heap = 0; heap < properties->memoryHeapCount; ++heap) {
        if ((properties->memoryHeaps[heap].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0) {
            statistics.budget_bytes += heaps.at(heap).budget;
        }
    }
}

Block::Block(Vulkan& owner, std::uint64_t bytes, Placement placement) : vulkan(&owner), size(bytes) {
    const Capabilities& can = owner.physical.capabilities;
    if (bytes > can.largest_buffer) {
        fail("this needs a buffer of {} MiB, and {} allows {} MiB", bytes >> 20U, owner.physical.info.name,
             can.largest_buffer >> 20U);
    }
    VkBufferUsageFlags usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                               VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                               VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    if (can.ray_queries || can.ray_pipelines) {
        usage |= VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR |
                 VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR;
    }
    if (can.ray_pipelines) {
        usage |= VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR;
    }
    const auto info = owner.shared(VkBufferCreateInfo{
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = std::max(bytes, alignment), .usage = usage});
    VmaAllocationCreateInfo request{.usage = VMA_MEMORY_USAGE_AUTO_PREFER_DEVICE};
    if (placement != Placement::device || can.host_memory) {
        request = {.flags = VMA_ALLOCATION_CREATE_MAPPED_BIT,
                   .usage = VMA_MEMORY_USAGE_AUTO_PREFER_HOST,
                   .requiredFlags = VK_MEMORY_PROPERTY_HOST_COHERENT_BIT};
        request.flags |= placement == Placement::upload ? VMA_ALLOCATION_CREATE_HOST_ACCESS_SEQUENTIAL_WRITE_BIT
                                                        : VMA_ALLOCATION_CREATE_HOST_ACCESS_RANDOM_BIT;
    }
    VmaAllocationInfo result;
    check(vmaCreateBufferWithAlignment(owner.allocator, &info, &request, alignment, &buffer, &allocation, &result),
          "allocate a buffer");
    host = static_cast<std::byte*>(result.pMappedData);
    const VkBufferDeviceAddressInfo which{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = buffer};
    address = vkGetBufferDeviceAddress(owner.device, &which);
}

Block::~Block() {
    vmaDestroyBuffer(vulkan->allocator, buffer, allocation);
}

std::shared_ptr<Block> stage(Vulkan& vulkan, std::span<const std::byte> bytes) {
    auto block = std::make_shared<Block>(vulkan, bytes.size(), Placement::upload);
    std::ranges::copy(bytes, block->host);
    return block;
}

Range range_of(FrameGraph& graph, const std::shared_ptr<Block>& block, std::uint64_t offset, std::uint64_t size) {
    return {.graph = &graph,
            .block = block,
            .offset = offset,
            .size = size,
            .address = block->address + offset,
            .host = block->host != nullptr ? block->host + offset : nullptr};
}

struct TransientPool::Arena {
    Arena(Vulkan& vulkan, std::uint64_t bytes) : block(std::make_shared<Block>(vulkan, bytes, Placement::device)) {
        const VmaVirtualBlockCreateInfo info{.size = bytes};
        check(vmaCreateVirtualBlock(&info, &free_space), "create a memory arena");
    }
    Arena(const Arena&) = delete;
    Arena& operator=(const Arena&) = delete;
    ~Arena() { vmaDestroyVirtualBlock(free_space); }

    std::shared_ptr<Block> block;
    VmaVirtualBlock free_space = nullptr;
    int idle_frames = 0;
};

std::shared_ptr<const Range> TransientPool::allocate(FrameGraph& graph, MemoryLedger& ledger, std::uint64_t bytes) {
    const VmaVirtualAllocationCreateInfo request{.size = round_up(std::max<std::uint64_t>(bytes, 1), alignment),
                                                 .flags = VMA_VIRTUAL_ALLOCATION_CREATE_STRATEGY_MIN_OFFSET_BIT};
    for (std::size_t index = 0;; ++index) {
        if (index == arenas.size()) {
            const std::uint64_t size = std::max(request.size, arena_bytes);
            arenas.push_back(std::make_shared<Arena>(graph.device().vulkan(), size));
            arenas.back()->block->charge = ledger.charge(MemoryKind::transient, size);
        }
        const std::shared_ptr<Arena> arena = arenas[index];
        VmaVirtualAllocation allocation = nullptr;
        VkDeviceSize offset = 0;
        if (vmaVirtualAllocate(arena->free_space, &request, &allocation, &offset) == VK_SUCCESS) {
            arena->idle_frames = 0;
            return {new Range(range_of(graph, arena->block, offset, bytes)), [arena, allocation](const Range* range) {
                        vmaVirtualFree(arena->free_space, allocation);
                        delete range;
                    }};
        }
    }
}

void TransientPool::trim(bool all_are_in_use) {
    if (all_are_in_use) {
        std::ranges::for_each(arenas, [](const auto& arena) { arena->idle_frames = 0; });
    }
    std::erase_if(arenas,
                  [](const auto& arena) { return arena.use_count() == 1 && ++arena->idle_frames > most_idle_frames; });
}

}  // namespace dapple::gpu
