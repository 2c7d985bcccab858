#pragma once

#include <optional>

#include "dapple/weather.h"
#include "gpu/frame_graph.h"
#include "shading/lights/light_table.h"

namespace dapple {

/// All that decides what the media are.
struct MediaConditions {
    std::optional<Weather> weather;
    bool is_sky = false;  ///< The environment is
    dvec3 toward_sun{0, 1, 0};
    float intensity = 1;
    dvec3 origin{0};  ///< Of the device's world
    dvec3 camera{0};
    double time = 0;
};

/// The sky, the fog and the clouds on the device. A copy shares their memory until it needs other tables.
class Media {
public:
    /// Makes anew only what the change has put out of date. Returns whether any light has changed.
    bool follow(FrameGraph& graph, const MediaConditions& wanted);

    [[nodiscard]] const MediaConditions& conditions() const { return now; }
    [[nodiscard]] bool has_fog() const { return table.fog.density > 0 || table.fog.body_count > 0; }
    [[nodiscard]] bool has_clouds() const { return static_cast<bool>(cover); }

    uint features = 0;
    std::optional<Sun> sun;  ///< The sun or the moon, under the air but not yet under clouds or fog
    Buffer<vec3> sky_map;    ///< Empty unless the environment is the sky
    Size sky_map_size;
    std::uint64_t changes = 0;  ///< Of `features` and `sun`

    friend MediaTable read(const Media& media);

private:
    void follow_fog(FrameGraph& graph, const Fog& before);
    void follow_air(FrameGraph& graph);
    void place_luminaries();
    void follow_clouds(FrameGraph& graph, const Clouds& before, const vec3& light_before);
    void paint_sky(FrameGraph& graph, bool is_gradual);

    MediaConditions now;
    Weather weather;  ///< The default stands in for none
    MediaTable table{};
    Buffer<FogBody> bodies;
    Buffer<vec4> air_depths;
    Buffer<vec4> glows;
    Buffer<vec4> skylights;
    Buffer<uvec2> cover;
    Buffer<uvec2> billows;
    Buffer<uint> cloud_depths;
    dvec3 painted_from{0};
    uint stale_rows = 0;  ///< Of every few of the sky's map
    uint next_row = 0;
};

}  // namespace dapple
