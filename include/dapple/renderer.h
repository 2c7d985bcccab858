#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "dapple/device.h"
#include "dapple/effects.h"
#include "dapple/frame.h"
#include "dapple/image.h"
#include "dapple/outputs.h"
#include "dapple/query.h"
#include "dapple/scene.h"
#include "dapple/settings.h"
#include "dapple/statistics.h"
#include "dapple/weather.h"

namespace dapple {

class Window;
struct SoundStage;
struct TargetImages;

/// A node's place in its parent.
struct NodeTransform {
    Double3 translation{0, 0, 0};
    Quaternion rotation{0, 0, 0, 1};
    Double3 scale{1, 1, 1};
};

/// What became of a frame. It is always `as_asked` unless pipelines are built in the background.
enum class Drawn {
    as_asked,
    as_before,  ///< From the new viewpoint and time, but without what waits for pipelines, or sectors on their way
    nothing,    ///< The last picture stays, if there is one
};

enum class PictureKind {
    frame,      ///< From render()
    reference,  ///< From converge()
    between,    ///< Half way from the frame before to the last one, while `frame_generation` is on
};

/// A frame of its own, and what is different in the scene for that frame alone.
struct ViewRequest {
    Frame frame;
    std::vector<std::pair<Index, Matrix4>> transforms;  ///< Of nodes, each in its parent
    std::vector<std::pair<Index, Material>> materials;
    std::vector<std::pair<Index, Light>> lights;
    std::optional<Double3> toward_sun;
    std::optional<float> environment_intensity;
    std::optional<float> environment_rotation;
};

/// Takes a view's place in the list, and its results. It must not use the renderer.
using ViewReceiver = std::function<void(std::size_t, Outputs)>;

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

    /// Uploads the scene and builds its ray-tracing world. It is shared, not copied: edits are written into it, so one
    /// that is const cannot be edited, and nothing else may change it while the renderer has it.
    void set_scene(std::shared_ptr<Scene> scene, const Settings& settings);
    void set_scene(std::shared_ptr<const Scene> scene, const Settings& settings);

    /// @name Edits
    /// Each changes the scene at once, and shows from the next frame, which keeps its history. A bad index or value
    /// throws, and changes nothing.
    /// @{

    /// A playing animation overrides the properties that it has channels for, unless the node has a matrix.
    void set_transform(Index node, const NodeTransform& transform);
    void set_transform(Index node, const Matrix4& parent_from_node);
    void set_material(Index index, const Material& material);
    void set_light(Index index, const Light& light);
    void set_environment(Environment environment);

    /// It may use the scene's meshes, materials and nodes. Only the sectors that it changes are placed again.
    void set_landscape(std::shared_ptr<const Landscape> landscape);

    /// These three change one member of environment(), without copying or uploading a map.
    void set_sun(const Double3& toward_sun);
    void set_environment_intensity(float intensity);
    void set_environment_rotation(float radians);

    void set_weather(std::optional<Weather> weather);
    void set_particles(std::vector<ParticleEffect> effects);
    void set_ruins(std::vector<Ruin> ruins);

    /// Returns whether it broke one of the scene's breakables.
    bool strike(const Blow& blow);

    /// Each joint in its parent, in the order of Skin::joints.
    void set_pose(Index skin, std::span<const Matrix4> parent_from_joint);
    void set_morph_weights(Index node, std::span<const float> weights);

    /// Moves a primitive's vertices. Without normals, it keeps those that it has. One that is neither skinned nor
    /// morphed gains an empty morph target, by which the renderer knows that it deforms.
    void set_vertices(Index mesh, Index primitive, std::span<const Float3> positions,
                      std::span<const Float3> normals = {});
    void set_image(Index index, Image image);
    void assign_material(Index mesh, Index primitive, Index material);

    /// Says ahead that these nodes will move, so that the ray-tracing world is built again only once.
    void make_movable(std::span<const Index> nodes);

    /// As the functions of dapple/build.h. No index ever changes, but one that was removed may be given out again.
    Index add_image(Image image);
    Index add_material(const Material& material);
    Index add_mesh(Mesh mesh);
    Index add_instance(Index mesh, const Matrix4& world_from_mesh = identity_matrix, const std::string& name = {});
    Index add_light(const Light& light, const Matrix4& world_from_light = identity_matrix);

    /// Takes away the meshes and lights of a node and of all below it.
    void remove_node(Index node);

    /// Throws while a mesh in the scene uses it.
    void remove_material(Index index);
    /// @}

    /// The scene's own, or else the default that it was given.
    [[nodiscard]] const Environment& environment() const;

    /// At the time of the last frame, with all edits so far.
    Matrix4 world_from_node(Index node);

    /// One real-time frame, which builds on those before it, or a whole path-traced picture. May return before the
    /// device has finished.
    Drawn render(const Frame& frame, const Settings& settings, const Progress& progress = {});

    /// Adds `samples` paths for each pixel to PictureKind::reference, up to `reference.samples`, and returns how many
    /// it has. A fraction traces that share of the rows, over a coarse preview at first. It starts again when the
    /// frame, the settings or the scene have changed, or on a cut. It leaves the real-time frame's history alone, and
    /// takes that frame's exposure if there is one.
    double converge(const Frame& frame, const Settings& settings, double samples = 1);

    /// These two wait for the device.
    RadianceImage radiance(PictureKind kind = PictureKind::frame);
    DisplayImage display(PictureKind kind = PictureKind::frame);

    /// The last frame's pictures, data and labels. Ask before the next edit. Waits for the device.
    Outputs outputs(const OutputOptions& options);

    /// Renders unrelated views, each as Frame::standalone or by the path tracer, and hands them over in order while the
    /// device works on the next. The scene is left as it was, and the real-time frame's history is lost.
    void render_views(std::span<const ViewRequest> views, const Settings& settings, const OutputOptions& options,
                      const ViewReceiver& receive);

    /// Copies the last frame into images of the application's own device, without waiting. See dapple/vulkan.h.
    void copy_to(const TargetImages& target);

    /// What the last frame's camera sees at a place in its picture: from 0, 0 at the top left to 1, 1.
    std::optional<SurfaceHit> pick(Float2 place);

    /// An answer for each ray, in the scene as the last frame showed it. Both sides of a triangle count.
    std::vector<std::optional<SurfaceHit>> cast(std::span<const WorldRay> rays);

    /// Off at first: a frame waits for the pipelines that it needs. When on, they are built on other threads, and
    /// frames go on as before until they are ready.
    void build_pipelines_in_background(bool enabled);

    /// How many are being built. When there are none, the next frame shows what was waiting, or starts on more.
    std::size_t pending_pipelines();
    void wait_for_pipelines();

    /// Of the last frame. Waits for it.
    FrameStatistics statistics();

    /// Of the frames that the device has finished since the last call, oldest first; of the last 256 at most.
    /// Never waits. A call of converge() is a frame of its own.
    std::vector<FrameStatistics> finished_frames();

    /// Fills FrameStatistics::rays, at the cost of a small pass for each queue. Off at first.
    void count_rays(bool enabled);

    /// Builds the `compute` tracer's trees for the scene with more effort than loading affords, and saves them in the
    /// folder. Wherever Scene::prepared_folder names it, they are used. Returns how many were large enough to save.
    std::size_t prepare(const std::filesystem::path& folder);

    /// Times each of the device's tracers on the same camera, diffuse and shadow rays.
    std::vector<TracerSpeed> time_tracers(const Frame& frame);

private:
    friend class Window;
    friend struct SoundStage;
    struct OnDevice;
    [[nodiscard]] OnDevice on_device(PictureKind kind) const;

    struct State;
    std::unique_ptr<State> state;
};

}  // namespace dapple
