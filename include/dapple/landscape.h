#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "dapple/scene.h"

// Terrain, and the rules that place things on it, as plain data. docs/worlds.md describes it, and
// landscape_generators.h makes its parts. A place on the map is x, z.
namespace dapple {

using MapPoint = std::array<double, 2>;

/// A square of samples, centred on the origin, in rows of rising z. The outer ones lie on its edges.
struct HeightField {
    double size = 0;  ///< Metres along a side
    std::uint32_t side = 0;
    std::vector<float> heights;
    std::vector<float> moisture;        ///< From 0 on ridges to 1 where rain gathers. May be empty
    std::vector<float> water_distance;  ///< From the nearest river's edge; below 0 within it. May be empty
    std::vector<float> water_level;     ///< Of that river's surface. Empty if `water_distance` is
};

/// Values between two ends. Over `fade` across each end it goes from none to all.
struct Interval {
    float least = -std::numeric_limits<float>::infinity();
    float most = std::numeric_limits<float>::infinity();
    float fade = 0;

    bool operator==(const Interval&) const = default;
};

/// Where something thrives. All of its conditions multiply.
struct Habitat {
    Interval height;
    Interval slope;  ///< Radians
    Interval water_distance;
    Interval moisture;
    float patch_size = 0;  ///< Metres across the patches that noise picks out; 0 for everywhere
    float patch_share = 1;
    std::uint32_t patch_seed = 0;
    bool inverted = false;  ///< Everywhere else

    bool operator==(const Habitat&) const = default;
};

/// A material that covers the layers before it, within all of its habitats. Its textures are projected, in metres.
struct SurfaceLayer {
    Index material = 0;
    std::vector<Habitat> habitats;
    float from_distance = 0;  ///< Only on terrain that is about this far from the camera, such as a painted canopy

    bool operator==(const SurfaceLayer&) const = default;
};

inline constexpr std::size_t most_surface_layers = 8;

struct Terrain {
    std::shared_ptr<const HeightField> field;
    float roughness = 1;  ///< Scales the bumps and crags that are finer than the field
    float spacing = 0.5;  ///< Metres between vertices near the camera, at most
    std::vector<SurfaceLayer> layers;

    bool operator==(const Terrain&) const = default;
};

/// A plant or a rock. Its meshes stand on their origin.
struct Species {
    std::string name;
    std::vector<Index> meshes;  ///< Of the scene: the variants
    float range = 0;            ///< Metres up to which it is seen. 0 goes by its size; infinity makes a landmark
    float sway = 0;             ///< The share of its height that it leans by in a wind of strength 1
    float yield = 0;            ///< Likewise, when a pusher stands on it
    float color_variation = 0;
    std::vector<SurfaceLayer> layers;  ///< If any, they replace the meshes' materials. Only slope and patches count

    bool operator==(const Species&) const = default;
};

/// How far from the plants of an earlier rule.
struct RuleDistance {
    Index rule = none;
    float metres = 0;

    bool operator==(const RuleDistance&) const = default;
};

struct PlacementRule {
    Index species = none;
    float density = 0;  ///< For each square metre, before the conditions below thin them
    float spacing = 0;  ///< The least distance between two of them
    std::vector<Habitat> habitats;
    std::vector<RuleDistance> avoids;
    std::vector<RuleDistance> parents;  ///< If any, they thin out with the distance from the nearest one
    Float2 scale{0.8F, 1.2F};
    float alignment = 0;  ///< 0 stands upright, and 1 square to the ground
    float tilt = 0;       ///< Radians at most, in any direction
    float sink = 0;       ///< Metres into the ground, times its scale
    Index host = none;    ///< A species whose objects they grow on, in place of the terrain
    std::uint32_t seed = 0;

    bool operator==(const PlacementRule&) const = default;
};

/// Rules place nothing within `radius` of a point, or of a path through several.
struct ExclusionZone {
    std::vector<MapPoint> path;
    float radius = 0;
    std::vector<Index> species;  ///< Empty for all

    bool operator==(const ExclusionZone&) const = default;
};

/// One of a species, placed by hand.
struct LandscapeObject {
    Index species = none;
    Index variant = 0;
    Double3 position{0, 0, 0};
    bool on_ground = true;  ///< Then its y is counted from the ground
    float turn = 0;         ///< About +Y
    float scale = 1;

    bool operator==(const LandscapeObject&) const = default;
};

/// A round patch of shaped terrain with its objects, in its own coordinates.
struct LevelTemplate {
    std::string name;
    float radius = 0;
    float blend = 0;  ///< Metres outside the radius over which it gives way to the terrain
    std::uint32_t side = 1;
    std::vector<float> heights{0};  ///< A square of samples across its diameter
    bool clears = true;             ///< Rules place nothing within the radius
    std::vector<LandscapeObject> objects;

    bool operator==(const LevelTemplate&) const = default;
};

/// A template at a node's position and heading. It blends again whenever that node moves.
struct TemplateSite {
    Index level_template = none;
    Index node = none;

    bool operator==(const TemplateSite&) const = default;
};

struct LandscapeWind {
    float strength = 0;    ///< 1 is a fresh breeze
    Float2 toward{1, 0};   ///< On the map; unit length
    float gust_size = 30;  ///< Metres

    bool operator==(const LandscapeWind&) const = default;
};

/// A node that plants bend away from, and that touches materials with a deformation.
struct Pusher {
    Index node = none;
    float radius = 0.6F;

    bool operator==(const Pusher&) const = default;
};

inline constexpr std::size_t most_pushers = 8;

/// Takes one plant or object out of the landscape.
struct PlacedRemoval {
    std::uint64_t id = 0;  ///< PlacedThing::id
    double from_time = -std::numeric_limits<double>::infinity();

    bool operator==(const PlacedRemoval&) const = default;
};

struct Landscape {
    std::optional<Terrain> terrain;  ///< Without it, only the wind and the pushers have any effect
    std::vector<Species> species;
    std::vector<PlacementRule> rules;
    std::vector<ExclusionZone> exclusions;
    std::vector<LandscapeObject> objects;
    std::vector<LevelTemplate> templates;
    std::vector<TemplateSite> sites;
    std::vector<PlacedRemoval> removals;
    LandscapeWind wind;
    std::vector<Pusher> pushers;
    std::uint32_t seed = 0;
};

struct PlacedThing {
    std::uint64_t id = 0;  ///< The same in every run, for as long as its rule stays as it is
    Index species = none;
    Index mesh = none;
    Matrix4 world_from_mesh = identity_matrix;
    float height = 0;  ///< Metres, as placed
    float radius = 0;
};

/// Answers questions about a scene's landscape on the host, without a renderer, from any thread.
class LandscapeSurvey {
public:
    /// As it is at that time. The scene must have a terrain. Nothing of the scene needs to outlive this.
    explicit LandscapeSurvey(const Scene& scene, double time = 0);

    [[nodiscard]] double height_at(const MapPoint& place) const;

    /// The river's surface, where it is above the ground.
    [[nodiscard]] std::optional<double> water_at(const MapPoint& place) const;

    /// Everything that stands within `radius` on the map, nearest first. It is placed anew in each call.
    [[nodiscard]] std::vector<PlacedThing> things_near(const MapPoint& place, double radius) const;

    /// For each species, how many the whole landscape has: exactly, or estimated from a share of its sectors.
    [[nodiscard]] std::vector<double> count(double share = 1) const;

private:
    struct State;
    std::shared_ptr<const State> state;
};

}  // namespace dapple
