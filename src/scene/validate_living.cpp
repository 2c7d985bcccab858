#include "scene/validate_living.h"

#include <algorithm>
#include <cmath>

#include "dapple/landscape.h"
#include "scene/context.h"

namespace dapple {
namespace {

template <typename Value>
void require_within(std::string_view what, const Value& value, double least, double most) {
    if constexpr (std::ranges::range<Value>) {
        for (const auto& part : value) {
            require_within(what, part, least, most);
        }
    } else if (!(value >= static_cast<Value>(least) && value <= static_cast<Value>(most))) {
        fail("{} must be from {} to {}, not {}", what, least, most, value);
    }
}

void require_listed(std::string_view what, Index index, std::size_t count) {
    if (index != none && (index < 0 || std::cmp_greater_equal(index, count))) {
        fail("{} is {}, but the scene has {}", what, index, count);
    }
}

template <typename Curve>
void require_curve(std::string_view what, const Curve& curve) {
    require_within("the number of a curve's points", curve.size(), 0, most_curve_points);
    require_within(what, curve, 0, 1e4);
}

void check_fog(const Fog& fog) {
    require_within("the fog's density", fog.density, 0, 1000);
    require_within("the fog's height", fog.height, -1e9, 1e9);
    require_within("the fog's falloff", fog.falloff, 1e-3, 1e6);
    require_within("the fog's albedo", fog.albedo, 0, 1);
    require_within("the fog's anisotropy", fog.anisotropy, -0.95, 0.95);
    require_within("the number of fog volumes", fog.volumes.size(), 0, most_fog_volumes);
    for (const FogVolume& volume : fog.volumes) {
        require_within("a fog volume's centre", volume.center, -1e9, 1e9);
        require_within("a fog volume's size", volume.size, 1e-3, 1e6);
        require_within("a fog volume's turn", volume.turn, -1e6, 1e6);
        require_within("a fog volume's density", volume.density, 0, 1000);
        require_within("a fog volume's albedo", volume.albedo, 0, 1);
    }
}

void check_force(const ParticleForce& force) {
    require_within("a force's strength", force.strength, force.type == ForceType::drag ? 0 : -1e4, 1e4);
    require_within("a force's direction", force.direction, -1e4, 1e4);
    if (force.direction == Float3{}) {
        fail("a force's direction must not be zero");
    }
    require_within("a force's centre", force.center, -1e6, 1e6);
    require_within("a force's size", force.size, 1e-3, 1e6);
    require_curve("a force's curve", force.over_life);
}

void check_spawn(const ParticleSpawn& spawn, const Scene& scene) {
    require_within("its position", spawn.position, -1e9, 1e9);
    require_within("the size of its spawn", spawn.size, 0, 1e6);
    require_within("its velocity", spawn.velocity, -1e4, 1e4);
    require_within("its spread", spawn.spread, 0, 1e4);
    require_listed("the node that it follows", spawn.node, scene.nodes.size());
    require_within("its start", spawn.start, -forever, 1e9);
    require_within("its stop", spawn.stop, spawn.start, forever);
}

void check_destruction(const Destruction& destruction, const Scene& scene) {
    require_within("the most pieces", destruction.most_pieces, 2, 4096);
    require_within("the number of breakables", destruction.breakables.size(), 0, 4096);
    require_within("the number of blows", destruction.blows.size(), 0, 4096);
    for (const Breakable& breakable : destruction.breakables) {
        if ((breakable.node == none) == (breakable.species == none)) {
            fail("a breakable must name either a node or a species");
        }
        require_listed("a breakable's node", breakable.node, scene.nodes.size());
        require_listed("a breakable's species", breakable.species,
                       scene.landscape ? scene.landscape->species.size() : 0);
        require_listed("a breakable's inside material", breakable.inside, scene.materials.size());
        require_within("a breakable's pieces", breakable.pieces, 2, std::min(256U, destruction.most_pieces));
    }
    for (const Blow& blow : destruction.blows) {
        validate(blow);
    }
}

}  // namespace

void validate(const Weather& weather) {
    require_within("the haze", weather.atmosphere.haze, 0, 50);
    require_within("the altitude", weather.atmosphere.altitude, 1, 5e4);
    require_within("the ground's colour", weather.atmosphere.ground_color, 0, 1);
    if (const std::optional<TimeOfDay>& clock = weather.time_of_day) {
        require_within("the hour", clock->hour, 0, 24);
        require_within("the hours per second", clock->hours_per_second, -1000, 1000);
        require_within("the latitude in radians", clock->latitude, -1.5708, 1.5708);
        require_within("the day", clock->day, 0, 366);
    }
    require_within("the wind", weather.wind, -1000, 1000);
    require_within("the rain", weather.rain, 0, 1);
    require_within("the snow", weather.snow, 0, 1);
    check_fog(weather.fog);
    require_within("the clouds' coverage", weather.clouds.coverage, 0, 1);
    require_within("the clouds' base", weather.clouds.base, -1e9, 1e9);
    require_within("the clouds' thickness", weather.clouds.thickness, 1, 2e4);
    require_within("the clouds' size", weather.clouds.size, 1, 1e5);
    require_within("the clouds' density", weather.clouds.density, 1e-6, 10);
}

void validate(const ParticleEffect& effect, const Scene& scene) {
    require_within("its count", effect.count, 1, most_particles);
    require_within("its life", effect.life, 1e-3, 1e4);
    require_within("its step", effect.step, 1e-3, 10);
    if (effect.life > most_steps_in_life * effect.step) {
        fail("a life of {} s is over {} steps of {} s: give a longer step", effect.life, most_steps_in_life,
             effect.step);
    }
    require_within("its variation", effect.variation, 0, 1);
    check_spawn(effect.spawn, scene);
    if (effect.spawn.from_sky && effect.collision == Collision::pass) {
        fail("particles from the sky must collide");
    }
    require_within("the number of its forces", effect.forces.size(), 0, most_forces);
    std::ranges::for_each(effect.forces, check_force);
    require_within("its bounciness", effect.bounciness, 0, 1);
    require_within("its size", effect.size, 1e-6, 1e4);
    require_within("its opacity", effect.opacity, 0, 1);
    require_within("its colour", effect.color, 0, 1);
    require_within("its glow", effect.glow, 0, 1e12);
    require_within("its anisotropy", effect.anisotropy, -0.95, 0.95);
    require_within("its streak", effect.streak, 0, 10);
    require_within("its puffiness", effect.puffiness, 0, 1);
    require_curve("its size over life", effect.size_over_life);
    require_curve("its opacity over life", effect.opacity_over_life);
    require_curve("its colour over life", effect.color_over_life);
    require_curve("its glow over life", effect.glow_over_life);
}

void validate(const Blow& blow) {
    require_within("a blow's time", blow.time, 0, 1e9);
    require_within("a blow's point", blow.point, -1e9, 1e9);
    require_within("a blow's velocity", blow.velocity, -1000, 1000);
    require_within("a blow's radius", blow.radius, 1e-6, 1000);
}

void validate(const Effects& effects, const Scene& scene) {
    double count = 0;
    for (const ParticleEffect& effect : effects.particles) {
        concerning(fmt::format("the particle effect '{}'", effect.name), [&] { validate(effect, scene); });
        count += effect.count;
    }
    require_within("the number of effects", effects.particles.size(), 0, 1024);
    require_within("the number of all particles", count, 0, most_particles);
    for (const Ruin& ruin : effects.ruins) {
        require_listed("a ruin's node", ruin.node, scene.nodes.size());
        require_within("a ruin's centre", ruin.center, -1e9, 1e9);
        require_within("a ruin's radius", ruin.radius, 0, 1e9);
        require_within("a ruin's raggedness", ruin.raggedness, 0, 1);
        require_within("a ruin's start", ruin.start, -forever, forever);
        require_within("a ruin's seconds", ruin.seconds, 0, 1e9);
    }
    require_within("the number of ruined regions", std::ranges::count(effects.ruins, none, &Ruin::node), 0,
                   most_ruined_regions);
    check_destruction(effects.destruction, scene);
}

void validate_living(const Material& material, const Scene& scene) {
    require_within("its waves' height", material.waves.height, 0, 100);
    require_within("its waves' length", material.waves.length, 1e-3, 1e4);
    require_within("its flow", material.waves.flow, -1000, 1000);
    require_within("its shore", material.waves.shore, 0, 1e3);
    require_listed("its ruined material", material.ruined, scene.materials.size());
}

void validate_living(const Scene& scene) {
    for (const Material& material : scene.materials) {
        concerning(fmt::format("material \"{}\"", material.name), [&] { validate_living(material, scene); });
    }
    if (scene.weather) {
        validate(*scene.weather);
    }
    if (scene.effects) {
        validate(*scene.effects, scene);
    }
}

}  // namespace dapple
