#include "sequence.h"

#include <algorithm>
#include <cmath>

namespace dapple::cli {
namespace {

/// Frames after which the light's history is much like that of a sequence that has been playing.
constexpr std::int64_t lighting_lead_in = 16;

/// Time constants after which the exposure lags as it does in such a sequence, to 2% of the lag.
constexpr double exposure_lead_in = 4;

/// Enough for the light meter, which is all that looks at the path tracer's lead-in.
constexpr std::uint32_t metered_rows = 72;

std::int64_t lead_in_of(const RenderCommand& command, const Settings& settings) {
    if (!command.shot.frames) {
        return 0;
    }
    std::int64_t frames = 0;
    if (command.lead_in) {
        frames = *command.lead_in;
    } else if (command.skip_existing && !command.standalone) {
        const bool adapts = command.outputs.display && settings.auto_exposure && settings.iso == 0;
        const double seconds = adapts ? exposure_lead_in * settings.adaptation_seconds : 0;
        frames = std::max<std::int64_t>(settings.mode == Mode::realtime ? lighting_lead_in : 0,
                                        std::llround(seconds * command.shot.frames_per_second));
    }
    return std::max<std::int64_t>(frames, command.outputs.motion ? 1 : 0);
}

/// Stretches that are played without a cut, lead-ins included.
std::vector<FrameRange> runs_of(std::span<const std::int64_t> numbers, std::int64_t lead_in) {
    std::vector<FrameRange> runs;
    for (const std::int64_t number : numbers) {
        const std::int64_t start = std::max<std::int64_t>(number - lead_in, 0);
        if (runs.empty() || start > runs.back().last + 1) {
            runs.push_back({start, number});
        }
        runs.back().last = number;
    }
    return runs;
}

}  // namespace

void render_sequence(Shot& shot, const RenderCommand& command, std::span<const std::int64_t> numbers,
                     const Progress& progress, const PictureReceiver& receive) {
    const Settings& settings = shot.settings();
    const OutputOptions& wanted = command.outputs;
    const bool generates = settings.frame_generation && settings.mode == Mode::realtime && !command.standalone;
    if (generates && command.shot.frames && (wanted.has_data() || !wanted.shadow_catchers.empty())) {
        throw UsageError("generated frames have neither data nor a shadow catcher: turn frame_generation off");
    }
    const auto is_kept = [&](std::int64_t number) { return std::ranges::binary_search(numbers, number); };
    const auto frame_of = [&](std::int64_t number) {
        Frame frame = shot.frame_at(command.shot.frames ? shot.time_of(number) : command.shot.time);
        frame.radiance_only = !wanted.display;
        frame.standalone = command.standalone;
        if (settings.mode == Mode::reference && !is_kept(number) && frame.size.height > metered_rows) {
            frame.size = {std::max(frame.size.width * metered_rows / frame.size.height, 1U), metered_rows};
        }
        return frame;
    };

    Renderer& renderer = shot.renderer();
    const std::vector<FrameRange> runs = runs_of(numbers, lead_in_of(command, settings));
    const int settling = command.standalone ? 1 : shot.settling_frames();
    double total = 0;
    for (const FrameRange& run : runs) {
        total += static_cast<double>(settling + run.last - run.first);
    }
    double done = 0;
    const Progress show = [&](double more) { progress((done + more) / total); };
    for (const FrameRange& run : runs) {
        shot.settle(frame_of(run.first), settings, show);
        done += settling;
        for (std::int64_t number = run.first;;) {
            if (is_kept(number)) {
                receive(number, renderer.outputs(wanted));
            }
            if (number == run.last) {
                break;
            }
            const int step = generates && number + 1 < run.last ? 2 : 1;
            number += step;
            Frame frame = frame_of(number);
            frame.interval *= step;
            renderer.render(frame, settings, show);
            if (step == 2 && is_kept(number - 1)) {
                receive(number - 1,
                        wanted.display
                            ? Outputs{.size = frame.size, .display = renderer.display(PictureKind::between)}
                            : Outputs{.size = frame.size, .radiance = renderer.radiance(PictureKind::between)});
            }
            done += step;
            show(0);
        }
    }
}

}  // namespace dapple::cli
