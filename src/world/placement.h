#pragma once

#include <glm/gtc/quaternion.hpp>

#include "world/terrain/ground.h"

namespace dapple::land {

/// One plant or rock at its place.
struct Thing {
    std::uint64_t id = 0;
    dvec3 position{0};
    glm::quat rotation{1, 0, 0, 0};
    vec2 scale{1};  ///< Across and up
    Index species = none;
    uint variant = 0;
    uint random = 0;  ///< For whatever else varies

    [[nodiscard]] dmat4 world_from_mesh() const;
};

/// Says what stands where. The answer for a place does not depend on the region that is asked about, or on what was
/// asked before, and any number of threads may ask.
class Placer {
public:
    /// Only this call reads the scene. What has been removed by that time is left out.
    Placer(const Scene& scene, Ground land, double time);

    /// Those from the region's lower corner up to, but not on, its upper one, of the species that are flagged.
    [[nodiscard]] std::vector<Thing> place(const MapBounds& region, const std::vector<bool>& species) const;

    /// How far a change of the ground can alter what stands beside it.
    [[nodiscard]] double influence() const;

    /// Where the thing with this id can stand.
    [[nodiscard]] MapBounds whereabouts(std::uint64_t id) const;

    Ground ground;
    std::vector<Thing> fixed;            ///< Placed by hand, or growing on those, by rising x
    std::vector<std::uint64_t> removed;  ///< Rising

private:
    [[nodiscard]] std::vector<double> margins(const std::vector<bool>& species) const;
    [[nodiscard]] std::vector<Thing> apply(Index rule, const MapBounds& region,
                                           std::span<const std::vector<Thing>> earlier) const;
    void grow_on(const Scene& scene, Index rule, const Thing& host, uint host_number);
};

/// The ids of all that has been removed by that time, rising.
std::vector<std::uint64_t> removed_by(const Landscape& landscape, double time);

}  // namespace dapple::land
