#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "dapple/image.h"
#include "dapple/scene.h"
#include "dapple/settings.h"

namespace dapple {

enum class DeviceType { discrete_gpu, integrated_gpu, other_gpu, cpu };

struct DeviceInfo {
    std::string name;
    std::string driver;
    DeviceType type = DeviceType::cpu;
    std::uint64_t memory_bytes = 0;
    std::vector<TracerKind> tracers;  ///< Those that run on it, the default first
    std::string missing;              ///< Why Dapple cannot use it; empty if it can
};

std::vector<DeviceInfo> list_devices();

struct DeviceOptions {
    std::string device = "auto";  ///< auto, gpu, cpu, or an index into list_devices()
    bool validation = false;      ///< Load Vulkan's validation layer. What it reports is thrown as an Error
};

/// What camera rays see in place of the environment, which still lights the scene.
struct Background {
    Float3 radiance{0, 0, 0};
    bool transparent = false;
};

struct Frame {
    Size size;
    Viewpoint viewpoint;
    double time = 0;  ///< Seconds into the scene's playing animations
    std::optional<Background> background;
    bool cut = false;  ///< Forget all earlier frames
};

struct PassTime {
    std::string name;
    double milliseconds = 0;
};

struct FrameStatistics {
    std::vector<PassTime> passes;  ///< In order of first use; passes of one name are summed
    double milliseconds = 0;       ///< All passes
    std::uint64_t device_bytes = 0;
};

struct TracerSpeed {
    TracerKind tracer = TracerKind::compute;
    double camera_rays_per_second = 0;
    double diffuse_rays_per_second = 0;
    double shadow_rays_per_second = 0;
};

/// Called now and then during a long frame with the share that is done. It may throw to abandon the frame.
using Progress = std::function<void(double)>;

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
