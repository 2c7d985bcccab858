#include <fmt/ranges.h>

#include <algorithm>

#include "commands.h"
#include "dapple/sound.h"
#include "output_files.h"
#include "progress.h"
#include "shot.h"
#include "values.h"

namespace dapple::cli {
namespace {

void check_sound_output(const std::filesystem::path& output) {
    try {
        check_sound_extension(output);
    } catch (const Error& error) {
        throw UsageError(error.what());
    }
    check_writable(output);
}

std::span<const SoundSource> sources_of(const Scene& scene) {
    return scene.soundscape ? std::span(scene.soundscape->sources) : std::span<const SoundSource>();
}

void refuse_to_replace_a_clip(const Scene& scene, const std::filesystem::path& output) {
    for (const SoundSource& source : sources_of(scene)) {
        const auto* file = std::get_if<std::filesystem::path>(&source.clip);
        if (std::error_code absent; file != nullptr && std::filesystem::equivalent(*file, output, absent)) {
            throw UsageError(fmt::format("the output would replace {}, which the scene plays", file->string()));
        }
    }
}

SoundSource clicking_source(const ListenCommand& command, const Scene& scene, const Frame& frame) {
    const std::span<const SoundSource> sources = sources_of(scene);
    if (command.source) {
        if (const auto named = std::ranges::find(sources, *command.source, &SoundSource::name);
            named != sources.end()) {
            return *named;
        }
        if (const auto index = as_index(*command.source); index && *index < sources.size()) {
            return sources[*index];
        }
        throw Error(fmt::format("{}: there is no source of sound '{}' among its {}", command.shot.scene.file.string(),
                                *command.source, sources.size()));
    }
    if (command.source_at || sources.empty()) {
        const Matrix4& camera = frame.viewpoint.world_from_camera;
        const Double3 ahead{camera[12] - camera[8], camera[13] - camera[9], camera[14] - camera[10]};
        return {.position = command.source_at.value_or(ahead)};
    }
    return sources.front();
}

void write_impulse_response(const ListenCommand& command, Shot& shot) {
    const Frame frame = shot.frame_at(shot.start_time());
    const ImpulseResponse response =
        impulse_response(shot.renderer(), frame, clicking_source(command, shot.loaded_scene(), frame), shot.settings(),
                         command.sample_rate);
    write_sound(command.output, response.recording);
    if (std::ranges::any_of(response.recording.samples, [](float sample) { return std::abs(sample) > 1; })) {
        say(Severity::warning, "the response is clipped, since the source is so near: lower sound.volume");
    }
    fmt::print("Reverberation time: {:.2f} s\n", response.reverberation_time);
    for (std::size_t band = 0; band < sound_bands.size(); ++band) {
        fmt::print("{:>7} Hz: {:.2f} s\n", sound_bands[band], response.band_times[band]);
    }
}

double seconds_to_hear(const ListenCommand& command, const Shot& shot) {
    if (const std::optional<FrameRange>& frames = command.shot.frames) {
        return shot.time_of(frames->last + 1 - frames->first);
    }
    constexpr double least_seconds = 5;
    return command.seconds.value_or(
        std::max(duration_with_sound(shot.loaded_scene()) - shot.start_time(), least_seconds));
}

/// The median of the last few hundred, each of which the renderer has counted as a frame.
void report_tracing(std::vector<FrameStatistics> tracings) {
    const auto whole = [](const FrameStatistics& tracing) {
        const auto span = std::ranges::find(tracing.timeline, "sound", &TimeSpan::name);
        return span != tracing.timeline.end() ? span->milliseconds : 0;
    };
    std::ranges::sort(tracings, {}, whole);
    const FrameStatistics& median = tracings.at(tracings.size() / 2);
    std::vector<std::string> passes;
    passes.reserve(median.passes.size());
    for (const PassTime& pass : median.passes) {
        passes.push_back(fmt::format("{} {:.2f}", pass.name.substr(pass.name.find('.') + 1), pass.milliseconds));
    }
    say(Severity::note, fmt::format("The median tracing took {:.2f} ms, with {:.2f} ms of passes: {}", whole(median),
                                    median.milliseconds, fmt::join(passes, ", ")));
}

}  // namespace

void run(const ListenCommand& command) {
    check_sound_output(command.output);
    Shot shot(command.shot);
    refuse_to_replace_a_clip(shot.loaded_scene(), command.output);
    if (command.impulse_response) {
        write_impulse_response(command, shot);
        return;
    }
    if (!has_sound(shot.loaded_scene())) {
        throw Error(
            fmt::format("{}: there is nothing to hear; give a scene file a [sound] table, or use --impulse-response",
                        command.shot.scene.file.string()));
    }
    const Stopwatch stopwatch;
    const SoundTake take{.listener = [&](double time) { return shot.frame_at(time).viewpoint; },
                         .start = shot.start_time(),
                         .seconds = seconds_to_hear(command, shot),
                         .sample_rate = command.sample_rate};
    {
        ProgressBar bar("Listening");
        write_sound(command.output,
                    record_sound(shot.renderer(), take, shot.settings(), [&](double share) { bar.show(share); }));
    }
    report_tracing(shot.renderer().finished_frames());
    say(Severity::note, fmt::format("Wrote {:.1f} s of sound to {} in {:.1f} s", take.seconds, command.output.string(),
                                    stopwatch.seconds()));
}

}  // namespace dapple::cli
