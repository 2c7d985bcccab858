#include "session/watcher.h"

#include <utility>

namespace dapple::viewer {

Watcher::Stamp Watcher::stamp_of(const std::filesystem::path& file) {
    std::error_code missing;  // Both calls then give a value that no file has
    return {std::filesystem::last_write_time(file, missing), std::filesystem::file_size(file, missing)};
}

void Watcher::watch(std::span<const std::filesystem::path> files) {
    const auto known = std::exchange(watched, {});
    for (const std::filesystem::path& file : files) {
        if (known.contains(file)) {
            watched[file] = known.at(file);
        } else {
            accept(file);
        }
    }
}

void Watcher::accept(const std::filesystem::path& file) {
    const Stamp stamp = stamp_of(file);
    watched[file] = {stamp, stamp};
}

void Watcher::accept_all() {
    for (const auto& [file, stamps] : watched) {
        accept(file);
    }
}

bool Watcher::poll() {
    bool changed = false;
    bool steady = true;
    for (auto& [file, stamps] : watched) {
        const Stamp stamp = stamp_of(file);
        changed |= stamp != stamps.accepted;
        steady &= stamp == std::exchange(stamps.polled, stamp);
    }
    if (changed && steady) {
        accept_all();
    }
    return changed && steady;
}

}  // namespace dapple::viewer
