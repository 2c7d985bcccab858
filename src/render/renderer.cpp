#include "dapple/renderer.h"

#include <algorithm>

#include "base/log.h"
#include "render/display/display.h"
#include "render/frame.h"
#include "render/reference/path_tracer.h"
#include "scene/validate.h"
#include "trace/benchmark.h"

namespace dapple {
namespace {

constexpr std::uint32_t longest_side = 16384;

/// Floats resolve a quarter of a millimetre this many metres from the origin.
constexpr double farthest_from_origin = 4096;

void validate(const Frame& frame) {
    if (frame.size.area() == 0 || std::max(frame.size.width, frame.size.height) > longest_side) {
        fail("cannot render {}x{}: each side must be from 1 to {} pixels", frame.size.width, frame.size.height,
             longest_side);
    }
    const Camera& camera = frame.viewpoint.camera;
    const dmat4 placed = to_glm(frame.viewpoint.world_from_camera);
    const bool has_lens = camera.projection == Projection::orthographic
                              ? std::isnormal(camera.half_height)
                              : camera.vertical_fov > 0 && camera.vertical_fov < std::numbers::pi;
    if (!has_lens || !std::isfinite(camera.near + frame.time + glm::length(placed[3])) ||
        !std::isnormal(glm::determinant(dmat3(placed)))) {
        fail("the camera '{}' has no usable place, direction, field of view or time", camera.name);
    }
}

}  // namespace

struct Renderer::State {
    explicit State(const DeviceOptions& options) : device(options) {}

    /// The point of the scene's bounds that is nearest to the camera.
    [[nodiscard]] dvec3 nearest_point(const dvec3& camera) const {
        return bounds.empty() ? camera : glm::clamp(camera, bounds.lower, bounds.upper);
    }

    /// Coordinates stay as authored unless they are large beside the scene itself, or beside a float's precision.
    [[nodiscard]] bool suits(const dvec3& origin, const dvec3& camera) const {
        const double size = bounds.empty() ? 1 : glm::length(bounds.extent());
        return glm::distance(origin, nearest_point(camera)) <=
               std::min(2 * size, std::max(farthest_from_origin, size / 16));
    }

    void build_world(const Pose& pose, const dvec3& camera, const Settings& settings) {
        realtime.reset();
        coarse.reset();
        world.reset();
        graph.set_features(0);
        // As a float, so that subtracting it from nearby vertices is exact.
        const dvec3 origin = suits(dvec3(0), camera) ? dvec3(0) : dvec3(vec3(nearest_point(camera)));
        world = std::make_unique<DeviceScene>(graph, *scene, pose, origin, settings);
        coarse = std::make_unique<CoarseWorld>(*world);
    }

    /// Brings the world to the frame's moment, and returns whether its lighting may have changed.
    bool prepare(const Frame& frame, const Settings& settings) {
        graph.set_strict(settings.strict);
        const dvec3 camera = to_glm(frame.viewpoint.world_from_camera)[3];
        if (frame.time != posed_time) {
            current_pose = pose_at(*scene, frame.time);
            posed_time = frame.time;
            if (glm::distance(camera, nearest_point(camera)) > farthest_from_origin) {
                bounds.grow(posed_bounds(*scene, current_pose));  // The camera may be following something that travels
            }
        }
        const bool is_rounding = world && vec3(world->geometry.origin) == vec3(nearest_point(camera));
        if (!world || !(suits(world->geometry.origin, camera) || is_rounding)) {
            build_world(current_pose, camera, settings);
        }
        last_settings = settings;
        return world->update(graph, current_pose, settings);
    }

    void draw(const Frame& frame, const Settings& settings, const Progress& progress) {
        graph.begin_frame();
        const double seconds = frame.cut ? 0 : frame.time - posed_time;
        const bool changed = prepare(frame, settings);
        picture = {};
        developed = {};
        if (frame.cut || settings.mode == Mode::reference) {
            realtime.reset();
        }
        if (settings.mode == Mode::reference) {
            picture = path_trace(graph, *world, frame, settings, progress);
        } else {
            if (!realtime) {
                realtime = std::make_unique<RealtimeFrame>();
            }
            coarse->update(graph, current_pose, to_glm(frame.viewpoint.world_from_camera)[3], settings);
            picture = realtime->render(graph, *world, *coarse, frame, settings, changed);
        }
        developed = display.develop(graph, picture, frame, settings, seconds);
        graph.submit();
    }

    /// Refuses a bad request with everything intact. If the work itself fails, what is on the device is half written,
    /// so all of it is dropped, and the next frame starts afresh.
    template <typename Work>
    auto attempt(const Frame& frame, const Settings& settings, Work work) {
        if (!scene) {
            fail("the renderer has no scene");
        }
        validate(frame);
        settings.validate();
        try {
            return work();
        } catch (...) {
            graph.abandon();
            picture = {};
            developed = {};
            display = {};
            realtime.reset();
            coarse.reset();
            world.reset();
            throw;
        }
    }

    void require_picture() const {
        if (!picture.pixels) {
            fail("nothing has been rendered yet");
        }
    }

    gpu::Device device;
    FrameGraph graph{device};
    std::shared_ptr<const Scene> scene;
    WorldBounds bounds;
    Pose current_pose;
    double posed_time = 0;
    Settings last_settings;
    std::unique_ptr<DeviceScene> world;
    std::unique_ptr<CoarseWorld> coarse;
    std::unique_ptr<RealtimeFrame> realtime;
    Display display;
    Picture picture;
    Buffer<uint> developed;
};

std::vector<DeviceInfo> list_devices() {
    return gpu::list_devices();
}

Renderer::Renderer(const DeviceOptions& options) : state(std::make_unique<State>(options)) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

const DeviceInfo& Renderer::device() const {
    return state->device.info();
}

void Renderer::set_scene(std::shared_ptr<const Scene> scene, const Settings& settings) {
    if (!scene) {
        fail("the scene is null");
    }
    validate(*scene);
    settings.validate();
    if (state->world) {
        state->graph.wait();
    } else {
        state->graph.abandon();  // An earlier scene may have failed half way
    }
    state->coarse.reset();
    state->world.reset();
    state->scene = std::move(scene);
    state->posed_time = 0;
    state->current_pose = pose_at(*state->scene, 0);
    state->bounds = posed_bounds(*state->scene, state->current_pose);
    state->last_settings = settings;

    const std::vector<Index> cameras = camera_nodes(*state->scene);
    const dvec3 middle = state->bounds.empty() ? dvec3(0) : state->bounds.center();
    state->graph.set_strict(settings.strict);
    state->build_world(state->current_pose,
                       cameras.empty() ? middle : dvec3(state->current_pose.world_from_node[cameras.front()][3]),
                       settings);
    state->graph.submit();
}

void Renderer::render(const Frame& frame, const Settings& settings, const Progress& progress) {
    state->attempt(frame, settings, [&] { state->draw(frame, settings, progress); });
}

RadianceImage Renderer::radiance() {
    state->require_picture();
    return {state->picture.size, state->graph.download<vec4, Float4>(state->picture.pixels)};
}

DisplayImage Renderer::display() {
    state->require_picture();
    return {state->picture.size, state->graph.download<uint, std::array<std::uint8_t, 4>>(state->developed)};
}

FrameStatistics Renderer::statistics() {
    FrameStatistics statistics{.passes = state->graph.pass_times(), .device_bytes = state->device.allocated_bytes()};
    for (const PassTime& pass : statistics.passes) {
        statistics.milliseconds += pass.milliseconds;
    }
    return statistics;
}

std::size_t Renderer::prepare(const std::filesystem::path& folder) {
    if (!state->world) {
        fail("the renderer has no scene");
    }
    return prepare_tracer(state->graph, state->world->geometry, folder);
}

std::vector<TracerSpeed> Renderer::time_tracers(const Frame& frame) {
    return state->attempt(frame, state->last_settings, [&] {
        state->prepare(frame, state->last_settings);
        state->realtime.reset();
        return dapple::time_tracers(state->graph, state->world->geometry, frame.viewpoint, frame.size);
    });
}

}  // namespace dapple
