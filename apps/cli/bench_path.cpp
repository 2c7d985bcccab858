#include "bench_path.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace dapple::cli {
namespace {

constexpr std::int64_t most_frames = 600;
constexpr std::int64_t swaying_frames = 120;
constexpr int reference_frames = 3;  // A path-traced picture already averages many samples
constexpr double widest_sway = 10 * std::numbers::pi / 180;
constexpr double full_turn = 2 * std::numbers::pi;

bool camera_moves(const Shot& shot, double from, double to) {
    constexpr int looks = 61;  // A prime, so that they are unlikely to keep step with a loop
    for (int look = 1; look <= looks; ++look) {
        if (shot.frame_at(std::lerp(from, to, static_cast<double>(look) / looks)).viewpoint.world_from_camera !=
            shot.frame_at(from).viewpoint.world_from_camera) {
            return true;
        }
    }
    return false;
}

struct Sway {
    Double3 center;
    double angle = widest_sway;
};

/// About what the camera looks at, and no more than half way to a wall beside it. Failing that, about the camera.
Sway sway_for(Renderer& renderer, const Viewpoint& viewpoint) {
    const Matrix4& placed = viewpoint.world_from_camera;
    const Double3 position{placed[12], placed[13], placed[14]};
    const std::optional<SurfaceHit> target = renderer.pick({0.5F, 0.5F});
    if (!target) {
        return {position};
    }
    const std::array<WorldRay, 2> sideways{
        {{position, {placed[0], placed[1], placed[2]}}, {position, {-placed[0], -placed[1], -placed[2]}}}};
    double angle = widest_sway;
    for (const std::optional<SurfaceHit>& wall : renderer.cast(sideways)) {
        angle = wall ? std::min(angle, wall->distance / 2 / target->distance) : angle;
    }
    return angle > widest_sway / 5 ? Sway{target->point, angle} : Sway{position};
}

}  // namespace

BenchPath choose_path(Shot& shot, const BenchCommand& command) {
    const double start = shot.start_time();
    if (const std::optional<FrameRange>& frames = command.shot.frames) {
        const bool moves = camera_moves(shot, start, shot.time_of(frames->last));
        return {*frames, [&shot](std::int64_t number) { return shot.frame_at(shot.time_of(number)); },
                fmt::format("Frames {} to {}, {}", frames->first, frames->last,
                            moves ? "along the camera's path" : "from a camera that stands still")};
    }
    if (command.count || shot.settings().mode == Mode::reference) {
        return {{0, command.count.value_or(reference_frames) - 1},
                [&shot, start](std::int64_t /*number*/) { return shot.frame_at(start); },
                fmt::format("A still at {:g} s", start)};
    }

    const auto playing = [&shot, start](std::int64_t number) { return shot.frame_at(start + shot.time_of(number)); };
    const std::optional<double>& turn = command.shot.camera.turntable_seconds;
    const double end = turn ? start + *turn : duration(shot.loaded_scene());
    if (end > start && camera_moves(shot, start, end)) {
        const auto last = static_cast<std::int64_t>(
            std::min(std::ceil((end - start) * command.shot.frames_per_second), double{most_frames - 1}));
        return {{0, last},
                playing,
                fmt::format("{}, from {:g} s to {:.4g} s{}", turn ? "A turntable" : "The scene's camera path", start,
                            start + shot.time_of(last),
                            start + shot.time_of(last + 1) < end ? fmt::format(" of {:g} s", end) : "")};
    }
    const Sway sway = sway_for(shot.renderer(), shot.frame_at(start).viewpoint);
    return {
        {0, swaying_frames - 1},
        [playing, sway](std::int64_t number) {
            Frame frame = playing(number);
            const double angle = sway.angle * std::sin(full_turn * static_cast<double>(number) / swaying_frames);
            frame.viewpoint = viewpoint_of(Turntable{frame.viewpoint, sway.center, full_turn}, angle);
            return frame;
        },
        fmt::format("The camera has no path, so it sways {:.0f} degrees to either side", sway.angle * 360 / full_turn)};
}

}  // namespace dapple::cli
