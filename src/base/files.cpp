#include "base/files.h"

#include <atomic>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "base/log.h"
#include "base/system.h"

namespace dapple {

std::vector<std::uint8_t> read_file(const std::filesystem::path& file) {
    std::error_code problem;
    const std::uintmax_t size = std::filesystem::file_size(file, problem);
    if (problem) {
        fail("cannot read {}: {}", file.string(), problem.message());
    }
    std::vector<std::uint8_t> bytes(size);
    std::ifstream stream(file, std::ios::binary);
    if (!stream.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size))) {
        fail("cannot read {}: {}", file.string(), std::generic_category().message(errno));
    }
    return bytes;
}

void write_file(const std::filesystem::path& file, std::span<const std::uint8_t> bytes) {
    static std::atomic<int> serial = 0;
    const std::filesystem::path partial = file.parent_path() / fmt::format(".dapple-{}-{}", process_id(), serial++);
    std::ofstream stream(partial, std::ios::binary);
    stream.write(reinterpret_cast<const char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
    stream.close();
    std::error_code problem;
    if (stream) {
        std::filesystem::rename(partial, file, problem);
    } else {
        problem.assign(errno, std::generic_category());
    }
    if (problem) {
        std::error_code ignored;
        std::filesystem::remove(partial, ignored);
        fail("cannot write {}: {}", file.string(), problem.message());
    }
}

}  // namespace dapple
