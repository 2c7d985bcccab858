#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>

#include "base/files.h"
#include "expectations.h"
#include "io/bytes.h"
#include "temporary_folder.h"

namespace dapple {

inline std::filesystem::path test_data(std::string_view name) {
    return std::filesystem::path(DAPPLE_TEST_DATA) / name;
}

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
