#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include "base/log.h"

namespace dapple {

static_assert(std::endian::native == std::endian::little, "files are read by copying little-endian numbers");

using Bytes = std::span<const std::uint8_t>;

inline std::string_view as_text(Bytes bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline Bytes bytes_of(std::string_view text) {
    return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

/// Throws if the part is not all there.
inline Bytes slice(Bytes bytes, std::uint64_t offset, std::uint64_t size) {
    if (offset > bytes.size() || size > bytes.size() - offset) {
        fail("it is truncated: {} bytes are needed at byte {}, but it ends at {}", size, offset, bytes.size());
    }
    return bytes.subspan(offset, size);
}

template <typename Value>
Value read_at(Bytes bytes, std::uint64_t offset) {
    Value value{};
    std::memcpy(&value, slice(bytes, offset, sizeof value).data(), sizeof value);
    return value;
}

/// Reads from front to back, and throws at the end.
class ByteReader {
public:
    explicit ByteReader(Bytes bytes, std::uint64_t offset = 0) : bytes_(bytes), offset_(offset) {}

    Bytes take(std::uint64_t size) {
        const Bytes part = slice(bytes_, offset_, size);
        offset_ += size;
        return part;
    }

    template <typename Value>
    Value read() {
        return read_at<Value>(take(sizeof(Value)), 0);
    }

    [[nodiscard]] Bytes rest() const { return slice(bytes_, offset_, bytes_.size() - offset_); }

private:
    Bytes bytes_;
    std::uint64_t offset_;
};

}  // namespace dapple
