#include "io/names.h"

#include <algorithm>
#include <charconv>

#include "base/log.h"
#include "io/sources.h"

namespace dapple {
namespace {

namespace fs = std::filesystem;

std::string lower_case(std::string text) {
    for (char& letter : text) {
        letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    return text;
}

fs::path entry_in_any_case(const fs::path& folder, const fs::path& name) {
    std::error_code problem;
    if (!fs::exists(folder / name, problem)) {
        const std::string wanted = lower_case(name.string());
        for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder, problem)) {
            if (lower_case(entry.path().filename().string()) == wanted) {
                return entry.path();
            }
        }
    }
    return folder / name;
}

}  // namespace

std::string extension_of(const fs::path& file) {
    return lower_case(file.extension().string());
}

std::optional<fs::path> find_file(const fs::path& folder, std::string_view reference) {
    std::string portable(reference);
    std::ranges::replace(portable, '\\', '/');
    // On Windows such a path would open a connection to the server that it names.
    if (portable.starts_with("//")) {
        return std::nullopt;
    }
    fs::path file = folder;
    for (const fs::path& part : fs::path(portable)) {
        file = entry_in_any_case(file, part);
    }
    std::error_code problem;
    if (!fs::is_regular_file(file, problem)) {
        return std::nullopt;
    }
    SourceRecorder::record(file);
    return file;
}

std::optional<fs::path> find_moved_file(const fs::path& model, std::string_view reference) {
    if (reference.size() > 1 && reference.starts_with('"') && reference.ends_with('"')) {
        reference = reference.substr(1, reference.size() - 2);
    }
    const std::string name(reference.substr(reference.find_last_of("/\\") + 1));
    for (const std::string& place : {std::string(reference), name, "textures/" + name, "../textures/" + name,
                                     fmt::format("{}.fbm/{}", model.stem().string(), name)}) {
        if (std::optional<fs::path> file = find_file(model.parent_path(), place)) {
            return file;
        }
    }
    return std::nullopt;
}

std::size_t choose(std::string_view kind, const std::string& wanted, const std::vector<std::string>& names) {
    if (const auto named = std::ranges::find(names, wanted); named != names.end()) {
        return static_cast<std::size_t>(named - names.begin());
    }
    std::size_t index = 0;
    const char* const end = std::to_address(wanted.end());
    const auto [stop, problem] = std::from_chars(wanted.data(), end, index);
    if (problem == std::errc() && stop == end && index < names.size()) {
        return index;
    }
    std::string choices;
    for (std::size_t choice = 0; choice < names.size(); ++choice) {
        choices += fmt::format("{}{} \"{}\"", choice == 0 ? "" : ", ", choice, names[choice]);
    }
    fail("there is no {} \"{}\"; the file has {}", kind, wanted, names.empty() ? "none" : choices);
}

}  // namespace dapple
