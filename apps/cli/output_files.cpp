#include "output_files.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "dapple/error.h"

namespace dapple::cli {

bool has_frame_number(const std::filesystem::path& pattern) {
    return pattern.filename().string().contains('#');
}

std::filesystem::path numbered(const std::filesystem::path& pattern, std::int64_t frame_number) {
    std::string name = pattern.filename().string();
    for (std::size_t start = name.find('#'); start != std::string::npos; start = name.find('#')) {
        const std::size_t width = std::min(name.find_first_not_of('#', start), name.size()) - start;
        name.replace(start, width, fmt::format("{:0{}}", frame_number, width));
    }
    return pattern.parent_path() / name;
}

void check_writable(const std::filesystem::path& file) {
    const auto refuse = [&](std::string_view cause) {
        throw Error(fmt::format("cannot write {}: {}", file.string(), cause));
    };
    const std::filesystem::path folder = file.has_parent_path() ? file.parent_path() : ".";
    std::error_code problem;
    if (!std::filesystem::is_directory(folder, problem)) {
        refuse(fmt::format("there is no folder {}", folder.string()));
    }
    if (access(folder.c_str(), W_OK | X_OK) != 0) {
        refuse(std::generic_category().message(errno));
    }
    const std::filesystem::file_status status = std::filesystem::status(file, problem);
    if (!std::filesystem::status_known(status)) {
        refuse(problem.message());
    }
    if (std::filesystem::exists(status) && !std::filesystem::is_regular_file(status)) {
        refuse("it is a folder or a device, not a file");
    }
}

}  // namespace dapple::cli
