#include "session/files.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

namespace dapple::viewer {

bool ends_in(const std::filesystem::path& file, std::initializer_list<std::string_view> extensions) {
    std::string extension = file.extension().string();
    std::ranges::transform(extension, extension.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return std::ranges::contains(extensions, extension);
}

bool is_taken(const std::filesystem::path& file) {
    std::error_code unreadable;
    return std::filesystem::exists(std::filesystem::symlink_status(file, unreadable));
}

std::filesystem::path free_name(const std::filesystem::path& name, std::string_view extension) {
    for (int number = 1;; ++number) {
        std::filesystem::path file =
            fmt::format("{}{}{}", name.string(), number == 1 ? "" : fmt::format("-{}", number), extension);
        if (!is_taken(file)) {
            return file;
        }
    }
}

std::string text_in(const std::filesystem::path& file) {
    std::ifstream stream(file, std::ios::binary);
    return {std::istreambuf_iterator<char>(stream), {}};
}

bool is_same_file(const std::filesystem::path& one, const std::filesystem::path& other) {
    std::error_code missing;
    return one == other || std::filesystem::equivalent(one, other, missing);
}

}  // namespace dapple::viewer
