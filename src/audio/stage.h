#pragma once

#include "audio/trace/survey.h"
#include "dapple/renderer.h"
#include "scene/pose.h"

namespace dapple {

/// All that sound uses of a renderer.
struct SoundStage {
    explicit SoundStage(Renderer& owner);

    /// Throws if the renderer has been given another scene.
    [[nodiscard]] const Pose& pose(double time) const;

    /// Brings the world to the frame's time, unless the renderer has just drawn that. Null if there is no world.
    [[nodiscard]] const Geometry* world_for(const Frame& frame, const Settings& settings) const;

    /// Starts the rays. Null while their pipelines are being built in the background.
    [[nodiscard]] std::shared_ptr<const audio::SoundAnswer> send(std::span<const AcousticSurface> surfaces,
                                                                 const audio::SoundQuestion& question) const;

    /// Fills in the answers that the device has finished.
    void poll() const;
    void wait() const;

    /// The work's passes and time count as a frame of the renderer's statistics.
    void run_as_frame(const std::function<void()>& work) const;

    Renderer::State& state;
    const Scene& scene;
    std::size_t node_count;  ///< At first. Another scene may come to lie at the same address
};

}  // namespace dapple
