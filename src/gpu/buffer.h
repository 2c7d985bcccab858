#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "gpu/shared.h"

namespace dapple::gpu {

class FrameGraph;
struct Block;

/// Bytes of device memory. They return to the graph with the last handle, and later passes may then reuse them.
struct Range {
    FrameGraph* graph = nullptr;
    std::shared_ptr<Block> block;
    std::uint64_t offset = 0;  ///< Within the block
    std::uint64_t size = 0;
    std::uint64_t address = 0;  ///< A multiple of 256
    std::byte* host = nullptr;  ///< Where the device has Capabilities::host_memory
};

/// A shared handle to an array on the device. It must not outlive its graph. An empty one reads as a null pointer.
template <typename T>
struct Buffer {
    std::shared_ptr<const Range> range;
    std::size_t count = 0;

    explicit operator bool() const { return range != nullptr; }
};

enum class Access { read, write };

/// Declares that the next pass added to the range's graph uses it.
void declare(const Range& range, Access access);

template <typename T>
Input<T> read(const Buffer<T>& buffer) {
    if (!buffer) {
        return {};
    }
    declare(*buffer.range, Access::read);
    return std::bit_cast<Input<T>>(buffer.range->address);
}

/// The pass may read it too.
template <typename T>
Output<T> write(const Buffer<T>& buffer) {
    if (!buffer) {
        return {};
    }
    declare(*buffer.range, Access::write);
    return std::bit_cast<Output<T>>(buffer.range->address);
}

/// For a host pass.
template <typename T>
std::span<T> on_host(const Buffer<T>& buffer, Access access) {
    if (!buffer) {
        return {};
    }
    declare(*buffer.range, access);
    return {reinterpret_cast<T*>(buffer.range->host), buffer.count};
}

}  // namespace dapple::gpu
