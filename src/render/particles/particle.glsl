#ifndef DAPPLE_RENDER_PARTICLES_PARTICLE_GLSL
#define DAPPLE_RENDER_PARTICLES_PARTICLE_GLSL

#include "render/particles/passes.h"
#include "shading/random.glsl"
#include "shading/sampling.glsl"

// The slot and the step of one of some turns.
uvec2 turn_of(EffectTable effect, Turns turns, uint index) {
    const uint slot = turns.first_slot + index;
    return slot < effect.count ? uvec2(slot, turns.first_step) : uvec2(slot - effect.count, turns.first_step + 1u);
}

struct Life {
    uint key;    // Of this one of the slot's particles
    uint steps;  // Since its birth
    float span;  // In steps
    float size;
};

Life life_of(EffectTable effect, uint slot, uint step) {
    const uint slot_key = scramble(slot, effect.seed);
    const uint steps = step + ((effect.flags & EFFECT_BURSTS) != 0u ? 0u : slot_key % effect.steps_in_life);
    const uint key = scramble(slot_key + steps / effect.steps_in_life * 0x9E3779B9u);
    const vec2 shares = 1.0 - effect.variation * vec2(key & 0xFFFFu, key >> 16u) / 65536.0;
    return Life(key, steps % effect.steps_in_life, effect.life * shares.x / effect.step, shares.y);
}

// From 0 at birth to 1 at death, a share of the way through a step.
float age_of(EffectTable effect, Life life, float share) {
    return (float(life.steps) - ((effect.flags & EFFECT_FROM_SKY) != 0u ? 1.0 : 0.0) + share) / life.span;
}

vec4 curve_at(EffectTable effect, uint curve, float age) {
    const float place = clamp(age, 0.0, 0.99999) * float(CURVE_SAMPLES - 1u);
    const uint first = curve * CURVE_SAMPLES + uint(place);
    return mix(effect.curves.at[first], effect.curves.at[first + 1u], fract(place));
}

// The share of its present step that a slot's particle has behind it.
float share_of_step(EffectTable effect, ParticleClock clock, uint slot) {
    return clamp(clock.phase - float(slot) / float(effect.count) + (slot < clock.next_slot ? 0.0 : 1.0), 0.0, 1.0);
}

vec3 position_of(EffectTable effect, Particle particle, float share) {
    return particle.position + particle.velocity * (effect.step * min(share, particle.flown));
}

// Sums are whole numbers, so that their order does not matter. Light is counted in a unit that is fine beside the
// pixel's own, and coarse enough for the brightest particles not to overflow.
const float DEPTH_UNITS = 65536.0;

float light_unit(vec3 behind, uint brightest) {
    return max(max(luminance(behind), uintBitsToFloat(brightest) / 256.0), 1e-20) / 4096.0;
}

#endif
