#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <span>

namespace dapple::viewer {

/// Notices files that change on disk. It asks for their times, since editors replace files and network drives send
/// no notice.
class Watcher {
public:
    /// Watches these alone. Those that it knew keep what it last saw of them.
    void watch(std::span<const std::filesystem::path> files);

    /// Takes the file as it is now for unchanged, and watches it.
    void accept(const std::filesystem::path& file);
    void accept_all();
    void forget(const std::filesystem::path& file) { watched.erase(file); }

    /// True once for each change, at the first call that finds the files as the call before did: a program that is
    /// still writing one is waited for.
    bool poll();

private:
    struct Stamp {
        std::filesystem::file_time_type time;
        std::uintmax_t size = 0;
        bool operator==(const Stamp&) const = default;
    };
    struct Watched {
        Stamp accepted;
        Stamp polled;
    };

    static Stamp stamp_of(const std::filesystem::path& file);

    std::map<std::filesystem::path, Watched> watched;
};

}  // namespace dapple::viewer
