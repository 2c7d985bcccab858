#pragma once

#include <sys/types.h>

#include <filesystem>

#include "dapple/image.h"

namespace dapple::cli {

bool is_video(const std::filesystem::path& file);

/// Feeds pictures to ffmpeg. The file appears under its name only when finish() has succeeded.
class Video {
public:
    explicit Video(std::filesystem::path target);
    Video(const Video&) = delete;
    Video& operator=(const Video&) = delete;
    ~Video();

    /// Where to write the video's sound, if it has any, before start().
    [[nodiscard]] std::filesystem::path sound_file() const { return scratch / "sound.wav"; }

    void start(Size size, double frames_per_second);
    void add(const DisplayImage& picture);
    void finish();

private:
    [[nodiscard]] std::filesystem::path partial_file() const;

    /// Returns whether it succeeded.
    bool wait_for_encoder();

    std::filesystem::path file;
    std::filesystem::path scratch;  ///< A folder beside the file
    pid_t encoder = 0;
    int input = -1;
};

}  // namespace dapple::cli
