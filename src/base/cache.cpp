#include "base/cache.h"

#include <xxhash.h>

#include <algorithm>
#include <cstring>

#include "base/files.h"
#include "base/system.h"
#include "dapple/error.h"

// An entry is its bytes followed by their checksum.
namespace dapple {
namespace {

// DAPPLE_CACHE may name a folder that holds other files too, and those must never be trimmed.
constexpr std::string_view extension = ".dapple";

std::filesystem::path entry_file(const std::filesystem::path& folder, std::string_view name) {
    return (folder / name).concat(extension);
}

}  // namespace

std::optional<std::vector<std::uint8_t>> read_entry(const std::filesystem::path& folder, std::string_view name) {
    std::vector<std::uint8_t> bytes;
    try {
        bytes = read_file(entry_file(folder, name));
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

void write_entry(const std::filesystem::path& folder, std::string_view name, std::vector<std::uint8_t> bytes) {
    const std::size_t size = bytes.size();
    const XXH64_hash_t checksum = XXH3_64bits(bytes.data(), size);
    bytes.resize(size + sizeof checksum);
    std::memcpy(bytes.data() + size, &checksum, sizeof checksum);
    std::error_code ignored;
    std::filesystem::create_directories(folder, ignored);
    write_file(entry_file(folder, name), bytes);
}

std::vector<std::filesystem::path> list_entries(const std::filesystem::path& folder) {
    std::vector<std::filesystem::path> files;
    std::error_code problem;
    for (std::filesystem::directory_iterator file(folder, problem), end; !problem && file != end;
         file.increment(problem)) {
        std::error_code ignored;
        if (file->path().extension() == extension && file->is_regular_file(ignored)) {
            files.push_back(file->path());
        }
    }
    return files;
}

std::optional<std::vector<std::uint8_t>> read_cache(std::string_view name) {
    std::error_code ignored;
    std::filesystem::last_write_time(entry_file(cache_folder(), name), std::filesystem::file_time_type::clock::now(),
                                     ignored);
    return read_entry(cache_folder(), name);
}

void write_cache(std::string_view name, std::vector<std::uint8_t> bytes) {
    try {
        write_entry(cache_folder(), name, std::move(bytes));
    } catch (const Error&) {
        return;
    }
}

void trim_cache(std::uint64_t most_bytes) {
    std::error_code problem;
    std::vector<std::pair<std::filesystem::file_time_type, std::filesystem::path>> entries;
    for (const std::filesystem::path& file : list_entries(cache_folder())) {
        entries.emplace_back(std::filesystem::last_write_time(file, problem), file);
    }
    std::ranges::sort(entries, std::greater());
    std::uint64_t total = 0;
    for (const auto& [used, file] : entries) {
        const std::uintmax_t size = std::filesystem::file_size(file, problem);
        total += problem ? 0 : size;
        if (total > most_bytes) {
            std::filesystem::remove(file, problem);
        }
    }
}

}  // namespace dapple
