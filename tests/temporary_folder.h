#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <string_view>

#include "base/files.h"
#include "base/system.h"

namespace dapple {

/// An empty folder that is removed with all that it holds.
class TemporaryFolder {
public:
    TemporaryFolder() {
        static int serial = 0;
        folder = std::filesystem::temp_directory_path() / fmt::format("dapple-test-{}-{}", process_id(), serial++);
        std::filesystem::remove_all(folder);
        std::filesystem::create_directory(folder);
    }
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(folder, ignored);
    }

    [[nodiscard]] const std::filesystem::path& path() const { return folder; }
    std::filesystem::path operator/(std::string_view name) const { return folder / name; }

    std::filesystem::path write(std::string_view name, std::string_view content) const {
        std::filesystem::create_directories((folder / name).parent_path());
        write_file(folder / name, {reinterpret_cast<const std::uint8_t*>(content.data()), content.size()});
        return folder / name;
    }

private:
    std::filesystem::path folder;
};

}  // namespace dapple
