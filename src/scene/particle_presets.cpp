#include <utility>

#include "dapple/effects.h"

namespace dapple {
namespace {

LifeCurve fades_in_and_out() {
    return {0, 1, 1, 1, 1, 1, 0};
}

/// Gravity and the drag that holds a fall to this speed.
std::vector<ParticleForce> falling_at(float speed, float drag) {
    return {{.type = ForceType::gravity, .strength = speed * drag}, {.type = ForceType::drag, .strength = drag}};
}

ParticleEffect rain() {
    return {.name = "rain",
            .count = 150'000,
            .life = 0.75F,
            .step = 0.15F,
            .spawn = {.shape = SpawnShape::box,
                      .position = {0, 5, 0},
                      .size = {30, 16, 30},
                      .velocity = {0, -9, 0},
                      .spread = 0.6F,
                      .follows_camera = true,
                      .from_sky = true},
            .forces = falling_at(9, 1.09F),
            .collision = Collision::die,
            .size = 0.0035F,
            .opacity = 0.55F,
            .color = {1, 1, 1},
            .anisotropy = 0.55F,
            .streak = 0.022F,
            .opacity_over_life = fades_in_and_out()};
}

ParticleEffect snow() {
    ParticleEffect effect{.name = "snow",
                          .count = 200'000,
                          .life = 4,
                          .step = 0.2F,
                          .variation = 0.5F,
                          .spawn = {.shape = SpawnShape::box,
                                    .position = {0, 4, 0},
                                    .size = {30, 14, 30},
                                    .velocity = {0, -1, 0},
                                    .spread = 0.3F,
                                    .follows_camera = true,
                                    .from_sky = true},
                          .forces = falling_at(1, 3),
                          .collision = Collision::stick,
                          .size = 0.016F,
                          .color = {1, 1, 1},
                          .streak = 0.01F,
                          .opacity_over_life = fades_in_and_out()};
    effect.forces.push_back({.type = ForceType::noise, .strength = 1.2F, .size = 1.5F});
    return effect;
}

ParticleEffect spores() {
    return {.name = "spores",
            .count = 4000,
            .life = 8,
            .step = 0.2F,
            .variation = 0.5F,
            .spawn = {.shape = SpawnShape::box, .size = {12, 4, 12}, .spread = 0.1F},
            .forces = {{.type = ForceType::noise, .strength = 0.12F, .size = 1.5F},
                       {.type = ForceType::drag, .strength = 0.02F}},
            .collision = Collision::stick,
            .size = 0.012F,
            .color = {0.9F, 0.85F, 0.6F},
            .anisotropy = 0.6F,
            .opacity_over_life = fades_in_and_out()};
}

ParticleEffect sparks() {
    return {.name = "sparks",
            .count = 600,
            .life = 1.6F,
            .step = 1.0F / 30,
            .variation = 0.6F,
            .spawn = {.size = {0.05F, 0.05F, 0.05F}, .velocity = {0, 3.5F, 0}, .spread = 2.8F},
            .forces = falling_at(14, 0.7F),
            .collision = Collision::bounce,
            .size = 0.006F,
            .color = {0, 0, 0},
            .glow = {60000, 60000, 60000},
            .streak = 0.025F,
            .opacity_over_life = {1, 1, 1, 0},
            .glow_over_life = {{1, 0.6F, 0.25F}, {0.6F, 0.22F, 0.04F}, {0.25F, 0.05F, 0.004F}, {0.05F, 0.005F, 0}}};
}

ParticleEffect smoke() {
    return {.name = "smoke",
            .count = 220,
            .life = 7,
            .step = 0.1F,
            .spawn = {.size = {0.3F, 0.1F, 0.3F}, .velocity = {0, 1.2F, 0}, .spread = 0.25F},
            .forces = {{.type = ForceType::gravity, .strength = 0.5F, .direction = {0, 1, 0}, .over_life = {1, 0.4F}},
                       {.type = ForceType::drag, .strength = 0.4F},
                       {.type = ForceType::noise, .strength = 0.8F, .size = 1.4F}},
            .collision = Collision::bounce,
            .bounciness = 0,
            .size = 1.5F,
            .opacity = 0.4F,
            .color = {0.55F, 0.55F, 0.58F},
            .anisotropy = 0.2F,
            .puffiness = 1,
            .size_over_life = {0.15F, 0.5F, 0.8F, 1},
            .opacity_over_life = {0, 1, 0.7F, 0.45F, 0.3F, 0.2F, 0.12F, 0.06F, 0}};
}

}  // namespace

ParticleEffect particle_preset(ParticlePreset preset) {
    switch (preset) {
        case ParticlePreset::rain:
            return rain();
        case ParticlePreset::snow:
            return snow();
        case ParticlePreset::spores:
            return spores();
        case ParticlePreset::sparks:
            return sparks();
        case ParticlePreset::smoke:
            return smoke();
    }
    std::unreachable();
}

}  // namespace dapple
