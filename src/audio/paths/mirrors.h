#pragma once

#include <map>
#include <vector>

#include "audio/trace/survey.h"

// Early reflections, by the method of images. Paths find the planes, and rays check each reflection in them.
namespace dapple::audio {

struct MirrorPlane {
    dvec3 normal{0};
    double offset = 0;

    [[nodiscard]] double height_of(const dvec3& point) const { return glm::dot(normal, point) - offset; }
    [[nodiscard]] dvec3 image_of(const dvec3& point) const { return point - 2 * height_of(point) * normal; }
    [[nodiscard]] dvec3 turned(const dvec3& vector) const { return glm::reflect(vector, normal); }
};

/// One plane or two, in order from the listener.
struct Mirror {
    std::uint64_t name = 0;  ///< The same for those that make the same image
    int order = 1;
    std::array<MirrorPlane, 2> planes;

    [[nodiscard]] dvec3 image_of(const dvec3& listener) const;
    [[nodiscard]] dvec3 image_of_vector(const dvec3& vector) const;
    [[nodiscard]] dvec3 vector_of_image(const dvec3& vector) const;
};

/// A reflection that the planes allow, while its rays are under way.
struct TriedMirror {
    std::size_t mirror = 0;
    std::size_t first_ray = 0;
    /// For each plane, the distance at which a ray should meet it, and by how much it may miss that.
    std::array<vec2, 2> expected{};
    float length = 0;
};

/// Nothing, if the planes cannot reflect one point to the other. It leaves `mirror` for the caller to fill.
std::optional<TriedMirror> try_mirror(const Mirror& mirror, const dvec3& listener, const dvec3& source, float radius,
                                      Feelers& feelers);

/// The share of the energy that is mirrored all the way, or nothing if a surface is missing or the way is blocked.
std::optional<vec4> mirrored_energy(const Mirror& mirror, const TriedMirror& tried, std::span<const Touch> touches,
                                    std::span<const AcousticSurface> surfaces);

/// Remembers the planes, and the pairs of them, that most paths meet.
class MirrorFinder {
public:
    void learn(std::span<const vec4> facets, const dvec3& listener);

    [[nodiscard]] std::vector<Mirror> mirrors() const;

private:
    struct Known {
        std::uint32_t name = 0;
        MirrorPlane plane;
        float weight = 0;  ///< Paths that have met it, the older ones counting less
    };
    using Pair = std::pair<std::uint32_t, std::uint32_t>;

    std::uint32_t note(const MirrorPlane& plane, float paths, const dvec3& listener);

    std::vector<Known> planes;  ///< Heaviest first
    std::vector<std::pair<Pair, float>> pairs;
    std::uint32_t last_name = 0;
};

}  // namespace dapple::audio
