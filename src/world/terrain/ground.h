#pragma once

#include <span>

#include "base/math.h"
#include "dapple/landscape.h"

namespace dapple::land {

using MapBounds = BoundsOf<dvec2>;

inline dvec2 on_map(const dvec3& point) {
    return {point.x, point.z};
}

inline double distance_to(const MapBounds& bounds, dvec2 place) {
    return glm::distance(place, glm::clamp(place, bounds.lower, bounds.upper));
}

/// What habitats are judged by.
struct Spot {
    vec3 position{0};
    vec3 normal{0, 1, 0};
    float water_distance = infinity;
    float moisture = 0.5F;
};

/// From 0 to 1.
float suitability(std::span<const Habitat> habitats, const Spot& spot);

/// The share of the surface that each layer shows, in a byte each. `distance` is from the camera.
uvec2 layer_shares(std::span<const SurfaceLayer> layers, const Spot& spot, float distance);

/// A template where its node has put it.
struct Stamp {
    Index level_template = none;
    dvec3 position{0};
    double turn = 0;

    /// From the template's coordinates to the world's.
    [[nodiscard]] dvec3 place(const dvec3& point) const;
    bool operator==(const Stamp&) const = default;
};

Stamp stamp_at(const TemplateSite& site, const dmat4& world_from_node);

/// The terrain with its templates blended in: one height for each place, at whatever level of detail it is drawn.
class Ground {
public:
    Ground(std::shared_ptr<const Landscape> source, std::vector<Stamp> placed);

    [[nodiscard]] MapBounds bounds() const { return {dvec2(-field->size / 2), dvec2(field->size / 2)}; }
    [[nodiscard]] float height(dvec2 place) const { return surface(place).x; }

    /// Its normal leaves out the bumps that are finer than the field.
    [[nodiscard]] Spot spot(dvec2 place) const;

    /// The same for a height and a normal that are known.
    [[nodiscard]] Spot spot(dvec2 place, float height, vec3 normal) const;

    [[nodiscard]] std::optional<float> water_level(dvec2 place) const;

    /// Whether a template keeps rules away.
    [[nodiscard]] bool is_cleared(dvec2 place) const;

    /// All that the stamp changes.
    [[nodiscard]] MapBounds reach_of(const Stamp& stamp) const;

    std::shared_ptr<const Landscape> landscape;
    std::vector<Stamp> stamps;

private:
    [[nodiscard]] vec2 in_cells(dvec2 place) const;
    [[nodiscard]] float read(const std::vector<float>& plane, dvec2 place, float otherwise) const;
    [[nodiscard]] vec3 surface(dvec2 place) const;
    [[nodiscard]] float bumps(dvec2 place, float steepness) const;

    const HeightField* field;
    float cells_per_metre;
};

}  // namespace dapple::land
