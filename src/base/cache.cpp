#include "base/cache.h"

#include <xxhash.h>

#include <cstring>

#include "base/files.h"
#include "base/system.h"
#include "dapple/error.h"

// An entry is its bytes followed by their checksum.
namespace dapple {

std::optional<std::vector<std::uint8_t>> read_cache(std::string_view name) {
    std::vector<std::uint8_t> bytes;
    try {
        bytes = read_file(cache_folder() / name);
    } catch (const Error&) {
        return std::nullopt;
    }
    XXH64_hash_t checksum = 0;
    if (bytes.size() < sizeof checksum) {
        return std::nullopt;
    }
    const std::size_t size = bytes.size() - sizeof checksum;
    std::memcpy(&checksum, bytes.data() + size, sizeof checksum);
    bytes.resize(size);
    return checksum == XXH3_64bits(bytes.data(), size) ? std::optional(std::move(bytes)) : std::nullopt;
}

void write_cache(std::string_view name, std::vector<std::uint8_t> bytes) {
    const std::size_t size = bytes.size();
    const XXH64_hash_t checksum = XXH3_64bits(bytes.data(), size);
    bytes.resize(size + sizeof checksum);
    std::memcpy(bytes.data() + size, &checksum, sizeof checksum);
    std::error_code ignored;
    std::filesystem::create_directories(cache_folder(), ignored);
    try {
        write_file(cache_folder() / name, bytes);
    } catch (const Error&) {
        return;
    }
}

}  // namespace dapple
