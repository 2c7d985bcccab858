#pragma once

#include <functional>
#include <memory>

#include "render/coarse/coarse_world.h"
#include "scene/poser.h"

namespace dapple {

struct Blow;
class Streamer;

/// The two worlds that a frame is drawn from.
struct Worlds {
    /// FEATURES for the passes of a frame.
    [[nodiscard]] uint features() const { return detailed->features() | coarse->scene().features(); }
    [[nodiscard]] bool suit(const Settings& settings) const {
        return detailed->suits(settings) && coarse && coarse->suits(settings);
    }

    std::unique_ptr<DeviceScene> detailed;
    std::unique_ptr<CoarseWorld> coarse;
};

/// A scene that plays and is edited, and the worlds on the device that follow it.
///
/// Edits, and settings that need other trees or textures, make a second pair of worlds that shares most of its parts
/// with the first. It takes the first one's place once the caller can draw it.
class LiveScene {
public:
    /// `editable` is the same scene, or null.
    LiveScene(std::shared_ptr<const Scene> source, Scene* editable);

    [[nodiscard]] const Scene& scene() const { return *shared_scene; }
    [[nodiscard]] const Environment& environment() const;

    /// With all edits so far.
    const Pose& pose(double time);
    const Pose& pose() { return pose(poser.time()); }

    /// Throws if the scene is const.
    Scene& edit();

    bool strike(const Blow& blow);  ///< See living/edits.cpp

    // See scene_edits.cpp. Each checks first, and throws with nothing changed.
    void set_transform(Index index, const Double3& translation, const Quaternion& rotation, const Double3& scale);
    void set_transform(Index index, const Matrix4& parent_from_node);
    void set_material(Index index, const Material& material);
    void set_light(Index index, const Light& light);
    void set_environment(Environment environment);
    void set_landscape(std::shared_ptr<const Landscape> landscape);
    void adjust_environment(const Double3& toward_sun, float intensity, float rotation);

    // See content_edits.cpp. So do these.
    void make_movable(std::span<const Index> nodes);
    void set_pose(Index skin, std::span<const Matrix4> parent_from_joint);
    void set_morph_weights(Index node, std::span<const float> weights);
    void set_vertices(FrameGraph& graph, Index mesh, Index primitive, std::span<const Float3> positions,
                      std::span<const Float3> normals);
    void set_image(FrameGraph& graph, Index index, Image image);
    void assign_material(Index mesh, Index primitive, Index material);
    Index add_image(Image image);
    Index add_material(const Material& material);
    Index add_mesh(Mesh mesh);
    Index add_instance(Index mesh, const Matrix4& world_from_mesh, const std::string& name);
    Index add_light(const Light& light, const Matrix4& world_from_light);
    void remove_node(Index node);
    void remove_material(Index index);

    /// Where the first camera stands, or else the middle of the scene.
    [[nodiscard]] dvec3 likely_viewpoint() const;

    /// Builds the worlds anew if there are none, or if the camera has gone too far from their origin. Returns whether
    /// the origin is a new one.
    bool build_near(FrameGraph& graph, const dvec3& camera, const Settings& settings);

    /// Runs a piece of work as a rehearsal, or not at all, and says whether it can be done without waiting.
    using Rehearse = std::function<bool(const std::function<void()>&)>;

    /// Makes the worlds that the edits and settings call for, and takes them into use if `draw` can be done on them.
    void revise(FrameGraph& graph, const dvec3& camera, const Settings& settings, const Rehearse& rehearse,
                const std::function<void(const Worlds&)>& draw);
    [[nodiscard]] bool is_waiting() const { return next.detailed != nullptr; }

    /// Brings the worlds in use to the last pose, and a landscape to the camera and the settings. Unless it `waits`,
    /// the landscape's sectors come when they are ready.
    void update(FrameGraph& graph, const dvec3& camera, const Settings& settings, bool waits = true);

    /// Whether the last update lacked sectors of a landscape.
    [[nodiscard]] bool is_streaming() const;

    /// After a failure.
    void drop_worlds();

    Worlds worlds;
    Settings built_for;
    std::uint64_t changes = 0;  ///< Rises whenever the light may have changed

private:
    /// The scene's lists have changed in a way that worlds cannot follow. The next ones take over what they can.
    void restructure();
    void let_move(Index index);
    [[nodiscard]] bool can_release(std::span<const uint> nodes) const;
    [[nodiscard]] dvec3 nearest_point(const dvec3& camera) const;
    [[nodiscard]] bool is_good_origin(const dvec3& origin, const dvec3& camera) const;

    std::shared_ptr<const Scene> shared_scene;
    Scene* editable_scene;
    Environment fallback_environment;
    std::vector<bool> moving;
    Revision revision;

    Poser poser;
    WorldBounds bounds;
    std::uint64_t bounded_changes = 0;  ///< How many changes the pose had had when `bounds` last grew

    std::unique_ptr<DeviceScene> outgrown;  ///< Only its origin, textures and environment still hold
    std::vector<Index> spare_nodes;         ///< Removed, but still in the worlds, at a scale of zero
    std::vector<Index> spare_materials;

    std::shared_ptr<Streamer> streamer;  ///< If there is a terrain

    Worlds next;
    Revision since_worlds;  ///< All that `next` has over `worlds`
};

}  // namespace dapple
