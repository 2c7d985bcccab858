// A particle flies in straight steps, each of which is traced before it is flown, so none can pass through a surface.
// The particles of an effect start their steps one after another, evenly over a step's time. A frame thus traces only
// those whose turn has come, and where a particle is does not depend on the frame rate.
#ifndef DAPPLE_RENDER_PARTICLES_PASSES_H
#define DAPPLE_RENDER_PARTICLES_PASSES_H

#include "render/probes/probe_table.h"
#include "render/view.h"
#include "render/volumetric/volume_table.h"
#include "shading/world.h"
#include "trace/ray.h"

SHARED_BEGIN

// Particle::state: one of these, or the normal of what the step ends on, by pack_direction() with bit 2 set.
const uint PARTICLE_DEAD = 0u;
const uint PARTICLE_WAITING = 1u;  // For the ray that says whether it could have come from the sky
const uint PARTICLE_FLYING = 2u;
const uint PARTICLE_LANDS = 4u;

struct Particle {
    vec3 position;  // At the start of its step
    float flown;    // The share of the step before it lands
    vec3 velocity;
    uint state;
};
BUFFER_OF(Particle, 16);

// Mean radiance toward the camera, if the particle were white.
struct ParticleLight {
    vec3 direct;
    float direct_samples;
    vec3 ambient;
    float ambient_samples;
};
BUFFER_OF(ParticleLight, 16);

// As ForceType and Collision.
const uint FORCE_GRAVITY = 0u;
const uint FORCE_DRAG = 1u;
const uint FORCE_NOISE = 2u;
const uint FORCE_VORTEX = 3u;
const uint COLLISION_DIE = 1u;
const uint COLLISION_STICK = 2u;

struct ForceNode {
    vec3 direction;
    uint type;
    vec3 center;
    float size;
};
BUFFER_OF(ForceNode, 16);

// Rows of EffectTable::curves: the colour and the size, the glow and the opacity, and then each force's strength.
const uint CURVE_SAMPLES = 61u;
const uint CURVE_COLOR = 0u;
const uint CURVE_GLOW = 1u;
const uint CURVE_FORCES = 2u;

const uint EFFECT_IN_BOX = 1u;
const uint EFFECT_FROM_SKY = 2u;
const uint EFFECT_BURSTS = 4u;

struct EffectTable {
    IN(vec4) curves;
    IN(ForceNode) forces;
    uint force_count;
    uint count;
    uint flags;
    uint seed;
    uint steps_in_life;  // After which a slot's next particle is born
    uint collision;
    float step;
    float life;
    float variation;
    float bounciness;
    float anisotropy;
    float streak;
    float puffiness;
    uint unused;
};

// Turns go round the slots, and each round is a step.
struct Turns {
    uint first_slot;
    uint first_step;
    uint count;
};

struct ParticlesStep {
    EffectTable effect;
    OUT(Particle) particles;
    OUT(ParticleLight) lights;
    OUT(Ray) rays;  // Null if they do not collide
    Turns turns;
    uint births;        // In the first so many turns
    vec3 first_center;  // Of the spawn, in the first turn and after the last
    vec3 last_center;
    vec3 size;
    vec3 velocity;
    float spread;
    vec3 wind;
};

struct ParticlesCollide {
    GeometryTable geometry;
    EffectTable effect;
    IN(Ray) rays;
    IN(Hit) hits;
    OUT(Particle) particles;
    Turns turns;
};

// Where time stands: the next turn, and the share of a step since slot 0 started its last.
struct ParticleClock {
    uint next_slot;
    uint next_step;
    float phase;
};

const uint PARTICLES_RESOLVE_LIGHT = 1u;  // A VARIANT

struct ParticlesLight {
    WorldTables world;
    ProbeTable probes;
    EffectTable effect;
    IN(Particle) particles;
    OUT(Ray) rays;                  // Toward a light for each particle, and then toward a probe for each
    OUT(ParticleLight) unshadowed;  // `ambient_samples` holds a probe's slot, or -1 - slot if it has no light yet
    IN(uint) transmittance;
    OUT(uint) asked_at;
    OUT(ParticleLight) lights;
    OUT(uint) brightest;
    View view;
    Turns turns;
    ParticleClock clock;
    uint key;
    uint round;
    float most_samples;
};

// A VARIANT: a group of threads draws a band of a large particle, where otherwise one thread draws a small one.
const uint PARTICLES_IN_BANDS = 1u;

struct ParticlesDraw {
    MediaTable media;
    VolumeTable volume;
    EffectTable effect;
    IN(Particle) particles;
    IN(ParticleLight) lights;
    IN(Hit) camera_hits;
    IN(vec4) picture;
    IN(uint) brightest;
    OUT(uint) sums;  // For each pixel: light times optical depth in three words, and optical depth
    OUT(uint) band_count;
    OUT(uvec2) bands;  // A slot and a first row
    View view;         // At the picture's size
    uvec2 rendered_size;
    ParticleClock clock;
    uint most_bands;
};

struct ParticlesBlend {
    IN(uvec4) sums;
    IN(uint) brightest;
    OUT(vec4) picture;
    uvec2 size;
};

SHARED_END

#endif
