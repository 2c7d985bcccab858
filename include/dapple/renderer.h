#pragma once

#include <memory>
#include <vector>

#include "dapple/device.h"
#include "dapple/frame.h"
#include "dapple/image.h"
#include "dapple/scene.h"
#include "dapple/settings.h"
#include "dapple/statistics.h"

namespace dapple {

/// Renders one scene on one device. Use it from one thread at a time.
class Renderer {
public:
    explicit Renderer(const DeviceOptions& options = {});
    Renderer(Renderer&&) noexcept;
    Renderer& operator=(Renderer&&) noexcept;
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;
    ~Renderer();

    [[nodiscard]] const DeviceInfo& device() const;

    /// Uploads the scene, and builds its ray-tracing world and every pipeline that it needs under these settings.
    void set_scene(std::shared_ptr<const Scene> scene, const Settings& settings);

    /// One real-time frame, which builds on those before it, or a whole path-traced picture. May return before the
    /// device has finished.
    void render(const Frame& frame, const Settings& settings, const Progress& progress = {});

    /// These three wait for the last frame.
    RadianceImage radiance();
    DisplayImage display();
    FrameStatistics statistics();

    /// Builds the `compute` tracer's trees for the scene with more effort than loading affords, and saves them in the
    /// folder. Wherever Scene::prepared_folder names it, they are used. Returns how many were large enough to save.
    std::size_t prepare(const std::filesystem::path& folder);

    /// Times each of the device's tracers on the same camera, diffuse and shadow rays.
    std::vector<TracerSpeed> time_tracers(const Frame& frame);

private:
    struct State;
    std::unique_ptr<State> state;
};

}  // namespace dapple
