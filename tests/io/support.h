#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>

#include "base/files.h"
#include "base/system.h"
#include "expectations.h"
#include "io/bytes.h"

namespace dapple {

inline std::filesystem::path test_data(std::string_view name) {
    return std::filesystem::path(DAPPLE_TEST_DATA) / name;
}

/// An empty folder that lasts for one test.
class ScratchFolder {
public:
    ScratchFolder() { std::filesystem::create_directories(path); }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path, ignored);
    }

    std::filesystem::path write(std::string_view name, Bytes bytes) const {
        std::filesystem::create_directories((path / name).parent_path());
        write_file(path / name, bytes);
        return path / name;
    }
    std::filesystem::path write(std::string_view name, std::string_view text) const {
        return write(name, bytes_of(text));
    }

    const std::filesystem::path path =
        std::filesystem::temp_directory_path() / fmt::format("dapple-io-test-{}", process_id());
};

/// Collects warnings and notes while it lives.
struct Messages {
    std::string text;
    LogHandler earlier = set_log_handler([this](Severity, std::string_view message) { text += message; });
    ~Messages() { set_log_handler(earlier); }
};

template <typename Value>
void append(std::vector<std::uint8_t>& bytes, const std::vector<Value>& values) {
    const auto* const start = reinterpret_cast<const std::uint8_t*>(values.data());
    std::copy_n(start, values.size() * sizeof(Value), std::back_inserter(bytes));
}

}  // namespace dapple
