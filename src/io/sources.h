#pragma once

#include <filesystem>
#include <vector>

namespace dapple {

/// Collects the files that readers find while it lives. They read on many threads, so it hears all of them, and two
/// scenes that load at once each get the other's files too.
class SourceRecorder {
public:
    SourceRecorder();
    SourceRecorder(const SourceRecorder&) = delete;
    SourceRecorder& operator=(const SourceRecorder&) = delete;
    ~SourceRecorder();

    /// Tells every living recorder.
    static void record(const std::filesystem::path& file);

    /// Each once, in order of their names.
    [[nodiscard]] std::vector<std::filesystem::path> files() const;

private:
    std::vector<std::filesystem::path> recorded;
};

}  // namespace dapple
