#include "video.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <span>

#include "base/log.h"
#include "io/names.h"

namespace dapple::cli {
namespace {

// Most players need even sides and 4:2:0, and guess the colours unless they are named.
constexpr const char* to_playable =
    "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_int,"
    "format=yuv420p,setparams=color_primaries=bt709:color_trc=iec61966-2-1:colorspace=bt709";

/// ffmpeg would read a name with a colon as a protocol, and one that starts with a dash as an option.
std::string as_plain_file(const std::filesystem::path& file) {
    return "file:" + file.string();
}

}  // namespace

bool is_video(const std::filesystem::path& file) {
    return std::ranges::contains(std::array{".mp4", ".mov", ".mkv", ".webm"}, extension_of(file));
}

Video::Video(std::filesystem::path target) : file(std::move(target)) {
    std::string pattern = file.parent_path() / ".dapple-video-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) {
        fail("cannot write {}: {}", file.string(), std::generic_category().message(errno));
    }
    scratch = pattern;
}

Video::~Video() {
    if (encoder != 0) {
        kill(encoder, SIGKILL);
        wait_for_encoder();
    }
    std::error_code ignored;
    std::filesystem::remove_all(scratch, ignored);
}

std::filesystem::path Video::partial_file() const {
    return scratch / ("video" + extension_of(file));
}

void Video::start(Size size, double frames_per_second) {
    std::vector<std::string> words{"ffmpeg", "-loglevel", "error", "-f", "rawvideo", "-pixel_format", "rgba"};
    words.append_range(std::array<std::string, 6>{"-video_size", fmt::format("{}x{}", size.width, size.height),
                                                  "-framerate", fmt::to_string(frames_per_second), "-i", "pipe:0"});
    if (std::filesystem::exists(sound_file())) {
        words.append_range(std::array<std::string, 2>{"-i", as_plain_file(sound_file())});
    }
    words.append_range(std::array{"-vf", to_playable, "-crf", "18"});
    words.push_back(as_plain_file(partial_file()));
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });

    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
        fail("cannot start ffmpeg: {}", std::generic_category().message(errno));
    }
    std::signal(SIGPIPE, SIG_IGN);  // If ffmpeg fails, add() reports it
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    const int problem = posix_spawnp(&encoder, "ffmpeg", &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[0]);
    if (problem != 0) {
        close(ends[1]);
        encoder = 0;
        fail("cannot start ffmpeg, which writes video and must be on the PATH: {}",
             std::generic_category().message(problem));
    }
    input = ends[1];
}

void Video::add(const DisplayImage& picture) {
    for (std::span<const std::byte> rest = std::as_bytes(std::span(picture.pixels)); !rest.empty();) {
        const ssize_t written = write(input, rest.data(), rest.size());
        if (written < 0 && errno != EINTR) {
            fail("cannot write {}: ffmpeg has stopped", file.string());
        }
        rest = rest.subspan(std::max<ssize_t>(written, 0));
    }
}

bool Video::wait_for_encoder() {
    close(std::exchange(input, -1));
    int status = 0;
    return waitpid(std::exchange(encoder, 0), &status, 0) > 0 && WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

void Video::finish() {
    if (!wait_for_encoder()) {
        fail("cannot write {}: ffmpeg has failed", file.string());
    }
    std::filesystem::rename(partial_file(), file);
}

}  // namespace dapple::cli
