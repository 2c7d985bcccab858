#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "shading/lights/environment_map.h"
#include "shading/lights/local_lights.h"
#include "shading/weather/media.h"

namespace dapple {

/// Every source of light in the scene, on the device.
class Lights {
public:
    /// The geometry must outlive this. With `same_sky`, that one's environment is shared in place of the scene's.
    Lights(FrameGraph& graph, const Geometry& placed, const Pose& pose, const Lights* same_sky = nullptr);

    /// Call it after Geometry::update(). Returns whether any light has moved.
    bool update(FrameGraph& graph, const Pose& pose);

    /// Follows an edit of the scene's environment. Unless `is_new`, only its intensity and rotation have changed.
    void follow_environment(FrameGraph& graph, bool is_new);

    /// Brings the media to a moment, for these lights and all that share their environment. Returns whether any light
    /// has changed.
    bool follow_weather(FrameGraph& graph, std::optional<Weather> weather, double time, const dvec3& camera);

    [[nodiscard]] const Media& media() const { return *shared_media; }

    /// Takes the environment of other lights.
    void share_environment(FrameGraph& graph, const Lights& other);

    /// Puts a capture in front of the environment. See EnvironmentTable::distant_scene.
    void set_distant_scene(const Buffer<vec4>& faces, uint side);

    [[nodiscard]] std::span<const PointLight> placed_lamps() const { return local.placed_lamps; }
    [[nodiscard]] std::span<const TriangleLight> emitters() const { return local.emitters; }

    uint features = 0;
    std::vector<Sun> placed_suns;  ///< The brightest first
    Environment fallback;          ///< What stands in if the scene has no environment

    friend LightTable read(const Lights& lights);

private:
    void finish_environment(FrameGraph& graph);
    void keep_up_with_media(FrameGraph& graph);

    /// The transforms that decide where the lights are, among those that animation can change.
    [[nodiscard]] std::vector<dmat4> watched_transforms(const Pose& pose) const;
    void aim_lamp_suns(const Pose& pose);
    void upload_suns(FrameGraph& graph);

    const Geometry* geometry;
    LocalLights local;
    std::optional<EnvironmentMap> environment;
    std::shared_ptr<Media> shared_media = std::make_shared<Media>();
    std::uint64_t media_changes = 0;  ///< That the suns and the features are up to
    std::vector<Sun> lamp_suns;
    std::vector<Index> sun_nodes;
    std::vector<Index> watched_nodes;
    std::vector<dmat4> placed_at;

    Buffer<Sun> suns;
    Buffer<vec4> distant_scene;
    uint distant_side = 0;
};

}  // namespace dapple
