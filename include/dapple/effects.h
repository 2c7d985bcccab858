#pragma once

#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "dapple/types.h"

// Particles, ruin and things that break. Lengths are in metres, and times in seconds of the scene's own time.
namespace dapple {

struct Scene;

inline constexpr double forever = std::numeric_limits<double>::infinity();

/// Factors, evenly spaced from a particle's birth to its death and blended linearly. Without any, the factor is 1.
using LifeCurve = std::vector<float>;
inline constexpr std::size_t most_curve_points = 16;

enum class SpawnShape { box, sphere };

struct ParticleSpawn {
    SpawnShape shape = SpawnShape::sphere;
    Double3 position{0, 0, 0};  ///< In the world, or from what it follows
    Float3 size{0, 0, 0};
    Float3 velocity{0, 0, 0};
    float spread = 0;   ///< A random velocity of up to this speed is added
    Index node = none;  ///< That it follows
    bool follows_camera = false;
    bool from_sky = false;  ///< Only where the way that the particle came is clear. It needs a collision
    bool burst = false;     ///< All at once at `start`, instead of in a steady stream
    double start = -forever;
    double stop = forever;

    bool operator==(const ParticleSpawn&) const = default;
};

enum class ForceType {
    gravity,    ///< Along `direction`
    drag,       ///< Toward the wind's velocity. Its strength is a rate per second
    noise,      ///< Swirls of about `size`
    vortex,     ///< About the axis `direction` through `center`, fading beyond `size`
    attractor,  ///< Toward `center`, fading beyond `size`
};

struct ParticleForce {
    ForceType type = ForceType::gravity;
    float strength = 9.81F;  ///< An acceleration
    Float3 direction{0, -1, 0};
    Float3 center{0, 0, 0};  ///< From the spawn's position
    float size = 1;
    LifeCurve over_life;

    bool operator==(const ParticleForce&) const = default;
};
inline constexpr std::size_t most_forces = 16;

enum class Collision { pass, die, stick, bounce };

struct ParticleEffect {
    std::string name;
    std::uint32_t count = 1000;  ///< The most that are alive at once
    float life = 2;
    float step = 0.05F;      ///< Between a particle's updates, in which it flies straight
    float variation = 0.3F;  ///< The share by which its life and size may be less
    std::uint32_t seed = 0;

    ParticleSpawn spawn;
    std::vector<ParticleForce> forces;
    Collision collision = Collision::pass;
    float bounciness = 0.4F;

    float size = 0.05F;
    float opacity = 1;
    Float3 color{0.8F, 0.8F, 0.8F};  ///< The share of light that it scatters
    Float3 glow{0, 0, 0};            ///< Nits
    float anisotropy = 0;
    float streak = 0;     ///< It is drawn out along the way that it goes in this time
    float puffiness = 0;  ///< From a round spot to a ragged puff
    LifeCurve size_over_life;
    LifeCurve opacity_over_life;
    std::vector<Float3> color_over_life;
    std::vector<Float3> glow_over_life;

    bool operator==(const ParticleEffect&) const = default;
};
inline constexpr std::uint32_t most_particles = 16'000'000;  ///< Of all effects together
inline constexpr float most_steps_in_life = 1000;

enum class ParticlePreset { rain, snow, spores, sparks, smoke };
ParticleEffect particle_preset(ParticlePreset preset);

/// Where materials show their Material::ruined look: on a node and all below it, or else within a sphere.
struct Ruin {
    Index node = none;
    Double3 center{0, 0, 0};
    float radius = 1;
    float raggedness = 0.3F;  ///< The share of the radius over which its edge breaks into patches
    double start = -forever;
    double seconds = 0;  ///< That the sphere takes to spread from its centre
};
inline constexpr std::size_t most_ruined_regions = 64;

/// A node and all below it, or every plant of one of the landscape's species.
struct Breakable {
    Index node = none;
    Index species = none;
    std::uint32_t pieces = 12;
    Index inside = none;  ///< The material of cut faces. Default: that of the surface
};

/// Breaks the nearest breakable thing within its radius.
struct Blow {
    double time = 0;
    Double3 point{0, 0, 0};
    Float3 velocity{0, 0, 0};  ///< That the pieces at the point are given
    float radius = 1;
};

struct Wreckage;

struct Destruction {
    std::vector<Breakable> breakables;
    std::vector<Blow> blows;
    std::uint32_t most_pieces = 256;  ///< At once. The oldest wreck vanishes to make room
    std::uint32_t seed = 0;
    std::shared_ptr<const Wreckage> wreckage;  ///< prepare_destruction() sets it
};

struct Effects {
    std::vector<ParticleEffect> particles;
    std::vector<Ruin> ruins;
    Destruction destruction;
};

/// Cuts up what can break, adds the pieces to the scene, and plays the blows into an animation. Call it once on a scene
/// that is made in code; load_scene() has done so.
void prepare_destruction(Scene& scene);

}  // namespace dapple
