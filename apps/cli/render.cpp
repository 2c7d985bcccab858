#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <deque>
#include <future>
#include <ranges>
#include <thread>

#include "commands.h"
#include "dapple/sound.h"
#include "dapple/view_file.h"
#include "io/sources.h"
#include "output_files.h"
#include "progress.h"
#include "sequence.h"
#include "stamps.h"
#include "video.h"

namespace dapple::cli {
namespace {

/// Encodes pictures while the next is being rendered. Only so many are in hand, which bounds the memory.
class PictureWriter {
public:
    explicit PictureWriter(std::size_t at_once) : most(std::max<std::size_t>(at_once, 1)) {}

    template <typename Work>
    void start(Work work) {
        wait_until(most - 1);
        pending.push_back(std::async(std::launch::async, std::move(work)));
    }

    /// Throws what a write threw.
    void wait_until(std::size_t left) {
        for (; pending.size() > left; pending.pop_front()) {
            pending.front().get();
        }
    }

private:
    std::size_t most;
    std::deque<std::future<void>> pending;
};

FrameRange frames_of(const ShotOptions& options) {
    const std::int64_t still = std::llround(options.time * options.frames_per_second);
    return options.frames.value_or(FrameRange{still, still});
}

void require_frame_number(const RenderCommand& command, std::string_view option) {
    if (!has_frame_number(command.output)) {
        throw UsageError(fmt::format("{} needs a run of # in the output's name, as in {}####{}", option,
                                     command.output.stem().string(), command.output.extension().string()));
    }
}

void check_video(const RenderCommand& command) {
    const bool is_transparent = command.shot.background && command.shot.background->transparent;
    if (command.outputs.has_data() || is_transparent || command.views || command.skip_existing) {
        throw UsageError("a video holds no data, alpha or views, and cannot be continued: write numbered pictures");
    }
    check_writable(command.output);
}

ImageKind check_pictures(const RenderCommand& command) {
    const FrameRange frames = frames_of(command.shot);
    if (frames.first != frames.last || command.views) {
        require_frame_number(command, command.views ? "--views" : "--frames");
    }
    if (command.views && command.outputs.motion) {
        throw UsageError("unrelated views have no motion");
    }
    ImageKind kind{};
    try {
        kind = image_kind(command.output);
    } catch (const Error& error) {
        throw UsageError(fmt::format("{}, and a video's in .mp4, .mov, .mkv or .webm", error.what()));
    }
    const auto& source = command.shot.environment.source;
    const auto* map = source ? std::get_if<std::filesystem::path>(&*source) : nullptr;
    if (std::error_code absent; map != nullptr && std::filesystem::equivalent(*map, command.output, absent)) {
        throw UsageError(fmt::format("the output would replace the environment map {}", map->string()));
    }
    std::ranges::for_each(output_files(numbered(command.output, frames.first), command.outputs.has_data()),
                          check_writable);
    return kind;
}

/// Checks all that needs no scene, and adds what the options imply.
RenderCommand completed(RenderCommand command) {
    ShotOptions& shot = command.shot;
    command.skip_existing = command.skip_existing || command.list_missing;
    if (!command.outputs.shadow_catchers.empty()) {
        if (shot.background && !shot.background->transparent) {
            throw UsageError("--shadow-catcher needs a transparent background");
        }
        shot.background = Background{.transparent = true};
    }
    if (command.denoise) {
        shot.settings.changes.emplace_back("reference.denoise", "true");
    }
    if (is_video(command.output)) {
        check_video(command);
        command.outputs.display = true;
    } else if (check_pictures(command) == ImageKind::display) {
        command.outputs.display = true;
    } else {
        command.outputs.radiance = true;
        shot.settings.changes.emplace_back("camera.reference_shutter", "false");  // These files hold no motion blur
    }
    return command;
}

FrameRange whole_animation(const ShotOptions& options, const Scene& scene) {
    const double seconds = options.camera.turntable_seconds.value_or(duration(scene));
    if (seconds <= 0) {
        throw UsageError("nothing moves in the scene: give the video's length with --frames, or add --turntable");
    }
    // A turntable's last frame would repeat its first.
    const std::int64_t last =
        std::llround(seconds * options.frames_per_second) - (options.camera.turntable_seconds ? 1 : 0);
    return {0, std::max<std::int64_t>(last, 0)};
}

std::vector<std::int64_t> numbers_in(FrameRange range) {
    return std::views::iota(range.first, range.last + 1) | std::ranges::to<std::vector>();
}

std::string write_video(Shot& shot, const RenderCommand& command) {
    const FrameRange frames = *command.shot.frames;
    Video video(command.output);
    if (shot.settings().sound_plays && has_sound(shot.loaded_scene())) {
        ProgressBar bar("Listening");
        const SoundTake take{.listener = [&](double time) { return shot.frame_at(time).viewpoint; },
                             .start = shot.time_of(frames.first),
                             .seconds = shot.time_of(frames.last + 1 - frames.first)};
        write_sound(video.sound_file(),
                    record_sound(shot.renderer(), take, shot.settings(), [&](double share) { bar.show(share); }));
    }
    video.start(shot.frame_at(0).size, command.shot.frames_per_second);
    PictureWriter writer(1);
    ProgressBar bar("Rendering");
    render_sequence(
        shot, command, numbers_in(frames), [&](double share) { bar.show(share); },
        [&](std::int64_t /*number*/, Outputs outputs) {
            writer.start([&video, picture = std::move(outputs.display)] { video.add(picture); });
        });
    writer.wait_until(0);
    video.finish();
    return command.output.string();
}

void render_views(Shot& shot, const RenderCommand& command, std::vector<ViewRequest> views,
                  std::span<const std::int64_t> numbers, const Progress& progress, const PictureReceiver& receive) {
    // Those of all views, so that the ray-tracing world is the same however the list is split.
    for (const ViewRequest& view : views) {
        shot.renderer().make_movable(view.transforms | std::views::keys | std::ranges::to<std::vector>());
    }
    std::vector<ViewRequest> chosen;
    chosen.reserve(numbers.size());
    for (const std::int64_t number : numbers) {
        chosen.push_back(std::move(views[number]));
    }
    shot.renderer().render_views(chosen, shot.settings(), command.outputs, [&](std::size_t index, Outputs outputs) {
        receive(numbers[index], std::move(outputs));
        progress(static_cast<double>(index + 1) / static_cast<double>(numbers.size()));
    });
}

/// Returns what it wrote, for a message.
std::string write_pictures(Shot& shot, const RenderCommand& command, std::span<const std::filesystem::path> sources) {
    FrameRange range = frames_of(command.shot);
    std::vector<ViewRequest> views;
    std::vector<std::string> view_texts;
    if (command.views) {
        views = read_views(*command.views, shot.loaded_scene(), shot.frame_at(command.shot.time), &view_texts);
        range = command.shot.frames.value_or(FrameRange{0, std::ssize(views) - 1});
        if (range.last >= std::ssize(views)) {
            throw Error(fmt::format("{}: there is no view {}; the last is {}", command.views->string(), range.last,
                                    views.size() - 1));
        }
    }
    const std::string common = command.skip_existing ? recipe_of(command, shot.settings(), sources) : "";
    const auto recipe = [&](std::int64_t number) {
        return common + (command.views ? view_texts[number] : fmt::to_string(number));
    };
    const auto files = [&](std::int64_t number) {
        return output_files(numbered(command.output, number), command.outputs.has_data());
    };
    std::vector<std::int64_t> numbers = numbers_in(range);
    if (command.skip_existing) {
        const std::size_t kept =
            std::erase_if(numbers, [&](std::int64_t number) { return has_stamp(files(number), recipe(number)); });
        say(Severity::note, fmt::format("{} of {} pictures are up to date", kept, kept + numbers.size()));
    }
    if (command.list_missing || numbers.empty()) {
        std::ranges::for_each(numbers, [](std::int64_t number) { fmt::print("{}\n", number); });
        return "";
    }

    PictureWriter writer(command.views ? std::thread::hardware_concurrency() : 1);
    const auto save = [&](std::int64_t number, Outputs outputs) {
        writer.start([&, number, finished = std::move(outputs)] {
            write_outputs(files(number).front(), finished);
            if (command.skip_existing) {
                write_stamp(files(number), recipe(number));
            }
            if (command.list_finished) {
                fmt::print("{}\n", number);
                std::fflush(stdout);
            }
        });
    };
    ProgressBar bar("Rendering");
    const Progress show = [&](double share) { bar.show(share); };
    if (command.views) {
        render_views(shot, command, std::move(views), numbers, show, save);
    } else {
        render_sequence(shot, command, numbers, show, save);
    }
    writer.wait_until(0);
    const std::string first = files(numbers.front()).front().string();
    return numbers.size() > 1 ? first + " to " + files(numbers.back()).front().string() : first;
}

}  // namespace

void run(const RenderCommand& asked) {
    const Stopwatch stopwatch;
    RenderCommand command = completed(asked);
    const SourceRecorder sources;
    SourceRecorder::record(command.shot.scene.file);
    std::shared_ptr<Scene> scene = load_shot_scene(command.shot);
    if (is_video(command.output) && !command.shot.frames) {
        command.shot.frames = whole_animation(command.shot, *scene);
    }
    // A camera that frames the scene does so at the first picture. Chunks and views must all agree on which that is.
    ShotOptions options = command.shot;
    if (command.views || (command.skip_existing && options.frames)) {
        options.frames.reset();
    }
    Shot shot(std::move(options), std::move(scene));
    if (command.denoise && shot.settings().mode != Mode::reference) {
        throw UsageError("--denoise finishes the path tracer's picture: add --mode reference");
    }
    const std::string written =
        is_video(command.output) ? write_video(shot, command) : write_pictures(shot, command, sources.files());
    if (!written.empty()) {
        say(Severity::note, fmt::format("Wrote {} in {:.1f} s", written, stopwatch.seconds()));
    }
}

}  // namespace dapple::cli
