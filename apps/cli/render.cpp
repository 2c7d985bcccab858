#include <fmt/format.h>

#include <cmath>
#include <future>

#include "commands.h"
#include "output_files.h"
#include "progress.h"
#include "shot.h"

namespace dapple::cli {
namespace {

/// Encodes a picture while the next is being rendered. At most one is in hand, which bounds the memory.
class PictureWriter {
public:
    template <typename Picture>
    void write(std::filesystem::path file, Picture picture) {
        finish();
        pending = std::async(std::launch::async,
                             [file = std::move(file), picture = std::move(picture)] { write_image(file, picture); });
    }

    /// Throws what the last write threw.
    void finish() {
        if (pending.valid()) {
            pending.get();
        }
    }

private:
    std::future<void> pending;
};

FrameRange frames_of(const ShotOptions& options) {
    const std::int64_t still = std::llround(options.time * options.frames_per_second);
    return options.frames.value_or(FrameRange{still, still});
}

ImageKind checked_output(const RenderCommand& command, FrameRange frames) {
    if (frames.first != frames.last && !has_frame_number(command.output)) {
        throw UsageError(fmt::format("--frames needs a run of # in the output's name, as in {}####{}",
                                     command.output.stem().string(), command.output.extension().string()));
    }
    ImageKind kind{};
    try {
        kind = image_kind(command.output);
    } catch (const Error& error) {
        throw UsageError(error.what());
    }
    const auto& source = command.shot.environment.source;
    const auto* map = source ? std::get_if<std::filesystem::path>(&*source) : nullptr;
    if (std::error_code absent; map != nullptr && std::filesystem::equivalent(*map, command.output, absent)) {
        throw UsageError(fmt::format("the output would replace the environment map {}", map->string()));
    }
    check_writable(numbered(command.output, frames.first));
    return kind;
}

}  // namespace

void run(const RenderCommand& command) {
    const Stopwatch stopwatch;
    const FrameRange frames = frames_of(command.shot);
    const ImageKind kind = checked_output(command, frames);
    ShotOptions options = command.shot;
    if (kind == ImageKind::radiance) {
        options.settings.changes.emplace_back("camera.reference_shutter", "false");  // These files hold no motion blur
    }
    Shot shot(std::move(options));

    PictureWriter writer;
    const auto save = [&](std::int64_t number, PictureKind picture = PictureKind::frame) {
        if (kind == ImageKind::radiance) {
            writer.write(numbered(command.output, number), shot.renderer().radiance(picture));
        } else {
            writer.write(numbered(command.output, number), shot.renderer().display(picture));
        }
    };

    ProgressBar bar("Rendering");
    const auto total = static_cast<double>(shot.settling_frames() + frames.last - frames.first);
    shot.settle([&](double done) { bar.show(done / total); });
    save(frames.first);
    const bool generates = shot.settings().frame_generation && shot.settings().mode == Mode::realtime;
    for (std::int64_t number = frames.first + 1; number <= frames.last; ++number) {
        const bool skips = generates && number < frames.last;
        number += skips ? 1 : 0;
        const double done = total - static_cast<double>(frames.last - number + 1);
        Frame frame = shot.frame_at(shot.time_of(number));
        frame.interval *= skips ? 2 : 1;
        shot.renderer().render(frame, shot.settings(), [&](double share) { bar.show((done + share) / total); });
        if (skips) {
            save(number - 1, PictureKind::between);
        }
        save(number);
        bar.show((done + 1) / total);
    }
    writer.finish();

    std::string written = numbered(command.output, frames.first).string();
    if (frames.last != frames.first) {
        written += " to " + numbered(command.output, frames.last).string();
    }
    say(Severity::note, fmt::format("Wrote {} in {:.1f} s", written, stopwatch.seconds()));
}

}  // namespace dapple::cli
