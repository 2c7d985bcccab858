// Ends a particle's last step or gives birth to it, applies the forces, and aims a ray along its next step.
#include "gpu/list_pass.glsl"
#include "render/particles/particle.glsl"
#include "shading/hit.glsl"

PARAMETERS(ParticlesStep);

const float FRICTION = 0.2;

vec3 in_ball(vec3 u) {
    return direction_at_height(1.0 - 2.0 * u.x, u.y) * pow(u.z, 1.0 / 3.0);
}

// Two sizes of the Arnold-Beltrami-Childress flow, which has no divergence, so particles do not gather in it.
vec3 swirl_at(vec3 place, float seconds) {
    const vec3 coarse = place * 2.0 + seconds * vec3(0.31, 0.43, 0.37);
    const vec3 fine = place.yzx * 4.7 - seconds * vec3(0.83, 0.61, 0.71);
    return 0.55 * (sin(coarse.zxy) + cos(coarse.yzx)) + 0.35 * (sin(fine.zxy) + cos(fine.yzx)).zxy;
}

// The change in velocity over a time, with drag solved exactly, so that long steps stay stable.
vec3 accelerated(Particle particle, vec3 center, float age, float seconds, float duration) {
    EffectTable effect = pass.effect;
    vec3 push = vec3(0.0);
    float drag = 0.0;
    for (uint index = 0u; index < effect.force_count; ++index) {
        const ForceNode force = effect.forces.at[index];
        const float strength = curve_at(effect, CURVE_FORCES + index, age).x;
        vec3 offset = (particle.position - center - force.center) / force.size;
        if (force.type == FORCE_GRAVITY) {
            push += force.direction * strength;
        } else if (force.type == FORCE_DRAG) {
            drag += strength;
        } else if (force.type == FORCE_NOISE) {
            push += swirl_at(particle.position / force.size, seconds) * strength;
        } else {
            offset = force.type == FORCE_VORTEX ? cross(force.direction, offset) : -offset;
            push += offset * (2.0 * strength / (1.0 + dot(offset, offset)));
        }
    }
    const float effective = drag * duration < 1e-3 ? duration : (1.0 - exp(-drag * duration)) / drag;
    return particle.velocity + (push + (pass.wind - particle.velocity) * drag) * effective;
}

float clearance_at(vec3 point) {
    return 1e-4 + 8.0 * RELATIVE_ROUNDING * largest(abs(point));
}

void main() {
    if (thread_index() >= pass.turns.count) {
        return;
    }
    EffectTable effect = pass.effect;
    const uvec2 turn = turn_of(effect, pass.turns, thread_index());
    const Life life = life_of(effect, turn.x, turn.y);
    const vec3 center = mix(pass.first_center, pass.last_center, float(thread_index()) / float(pass.turns.count));
    const float age = age_of(effect, life, 0.0);
    const bool from_sky = (effect.flags & EFFECT_FROM_SKY) != 0u;

    Particle particle = pass.particles.at[turn.x];
    bool is_stuck = false;
    if (life.steps == 0u) {
        const vec3 u = white_noise(life.key + 1u);
        const vec3 offset = (effect.flags & EFFECT_IN_BOX) != 0u ? u - 0.5 : 0.5 * in_ball(u);
        const uint state = from_sky ? PARTICLE_WAITING : PARTICLE_FLYING;
        particle = Particle(center + offset * pass.size, 0.0,
                            pass.velocity + in_ball(white_noise(life.key + 2u)) * pass.spread,
                            thread_index() < pass.births ? state : PARTICLE_DEAD);
        pass.lights.at[turn.x].direct_samples = 0.0;
        pass.lights.at[turn.x].ambient_samples = 0.0;
    } else if (particle.state != PARTICLE_DEAD) {
        particle.position = position_of(effect, particle, 1.0);
        const bool has_landed = particle.state >= PARTICLE_LANDS;
        is_stuck = has_landed && effect.collision == COLLISION_STICK;
        if (has_landed && !is_stuck) {
            const vec3 normal = unpack_direction(particle.state);
            const vec3 into = normal * dot(particle.velocity, normal);
            particle.position += normal * clearance_at(particle.position);
            particle.velocity = (particle.velocity - into) * (1.0 - FRICTION) - into * effect.bounciness;
        }
        const bool dies = age >= 1.0 || (has_landed && effect.collision == COLLISION_DIE);
        particle.state = dies ? PARTICLE_DEAD : (is_stuck ? particle.state : PARTICLE_FLYING);
    }

    Ray ray = SKIPPED_RAY;
    particle.flown = 0.0;
    if (particle.state == PARTICLE_WAITING) {
        ray = Ray(particle.position, UNLIMITED_REACH, robust_normalize(-particle.velocity), MASK_ALL);
    } else if (particle.state == PARTICLE_FLYING) {
        // The velocity is that of the step's middle, so the first step gets half of the forces.
        const float duration = effect.step * (age <= 0.0 ? 0.5 : 1.0);
        particle.velocity = accelerated(particle, center, age, float(turn.y & 0xFFFFu) * effect.step, duration);
        particle.flown = 1.0;
        const float reach = length(particle.velocity) * effect.step;
        ray = Ray(particle.position, reach + 2.0 * clearance_at(particle.position) + 1e-3 * reach,
                  robust_normalize(particle.velocity), MASK_ALL);
    }
    pass.particles.at[turn.x] = particle;
    if (IS_SET(pass.rays)) {
        pass.rays.at[thread_index()] = ray;
    }
}
