#include "audio/stage.h"

#include "base/log.h"
#include "render/renderer_state.h"

namespace dapple {

SoundStage::SoundStage(Renderer& owner)
    : state(*owner.state), scene(state.scene().scene()), node_count(scene.nodes.size()) {}

const Pose& SoundStage::pose(double time) const {
    if (&state.scene().scene() != &scene || scene.nodes.size() < node_count) {
        fail("the renderer has another scene than the one that this sound was made for");
    }
    return state.live->pose(time);
}

// Advancing starts a frame of motion, so a world that pictures keep up to date is left alone.
const Geometry* SoundStage::world_for(const Frame& frame, const Settings& settings) const {
    const std::optional<Frame>& drawn = state.drawing.last_seen;
    const bool is_drawn =
        drawn && drawn->time == frame.time && drawn->viewpoint.world_from_camera == frame.viewpoint.world_from_camera;
    if (!is_drawn && !state.in_background) {
        state.attempt(frame, settings, [&] { state.advance(frame, settings, [](const Worlds& /*worlds*/) {}); });
    }
    return state.live->worlds.detailed ? &state.live->worlds.detailed->geometry : nullptr;
}

std::shared_ptr<const audio::SoundAnswer> SoundStage::send(std::span<const AcousticSurface> surfaces,
                                                           const audio::SoundQuestion& question) const {
    const DeviceScene& world = *state.live->worlds.detailed;
    const auto add_passes = [&] {
        return audio::survey(state.graph, world.geometry, *world.tracer, state.graph.upload(surfaces), question);
    };
    if (!state.can_do(add_passes)) {
        return nullptr;
    }
    std::shared_ptr<const audio::SoundAnswer> answer = add_passes();
    state.graph.submit();
    return answer;
}

void SoundStage::poll() const {
    state.graph.newest_finished_frame();
}

void SoundStage::wait() const {
    state.graph.wait();
}

void SoundStage::run_as_frame(const std::function<void()>& work) const {
    state.graph.begin_frame();
    {
        const ScopeEnd timed = state.graph.time_task("sound");
        work();
    }
    state.graph.end_frame({.converging = true});  // Which keeps it out of the choice of resolution
}

}  // namespace dapple
