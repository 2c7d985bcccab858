#pragma once

#include <optional>
#include <vector>

#include "geometry/geometry.h"
#include "trace/ray.h"

namespace dapple {

/// Tests every ray against every triangle of the posed scene, in doubles. It takes only the numbering of instances
/// from the geometry.
class BruteForce {
public:
    struct Crossing {
        uint instance = 0;
        uint triangle = 0;
        double distance = 0;
        double tolerance = 0;   ///< Of the distance
        bool doubtful = false;  ///< Rounding to floats may decide whether it is met
        bool front = false;
        double cosine = 0;
        dvec3 weights{0};
    };

    BruteForce(const Geometry& source, double time);

    /// What the ray meets when it asks for the closest hit or occlusion, nearest first.
    [[nodiscard]] std::vector<Crossing> hits(const Ray& ray) const;

    /// Nothing if rounding may decide it. Solids must be closed and convex.
    [[nodiscard]] std::optional<dvec3> transmittance(const Ray& ray) const;

    struct Face {
        dmat3 corners;  ///< Counter-clockwise from the front unless mirrored
        bool mirrored = false;
        uint instance = 0;
        uint triangle = 0;
    };
    std::vector<Face> faces;

private:
    [[nodiscard]] const Material& material_of(uint instance) const;
    [[nodiscard]] std::vector<Crossing> line_crossings(const Ray& ray) const;
    [[nodiscard]] dvec4 texture_at(Crossing& crossing, TextureSlot slot) const;
    [[nodiscard]] dvec4 color_at(Crossing& crossing) const;
    [[nodiscard]] dvec3 glass_share(Crossing& crossing) const;

    const Geometry& geometry;
};

}  // namespace dapple
