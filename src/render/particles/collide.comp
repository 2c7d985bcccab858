// Shortens the steps that would end beyond a surface.
#include "gpu/list_pass.glsl"
#include "render/particles/particle.glsl"
#include "shading/hit.glsl"

PARAMETERS(ParticlesCollide);

void main() {
    const uint index = thread_index();
    if (index >= pass.turns.count || pass.hits.at[index].instance == ABSENT) {
        return;
    }
    const uint slot = turn_of(pass.effect, pass.turns, index).x;
    const Particle particle = pass.particles.at[slot];
    if (particle.state == PARTICLE_WAITING) {
        pass.particles.at[slot].state = PARTICLE_DEAD;
        return;
    }
    const Ray ray = pass.rays.at[index];
    const Hit hit = pass.hits.at[index];
    const Triangle triangle = triangle_of(pass.geometry, hit.instance, hit.triangle);
    const float approach = dot(triangle.front, ray.direction);
    const float short_by = (1e-4 + 4.0 * triangle.rounding) / max(abs(approach), 1e-3);
    const float reach = max(length(particle.velocity) * pass.effect.step, 1e-20);
    pass.particles.at[slot].flown = clamp((hit.distance - short_by) / reach, 0.0, 1.0);
    pass.particles.at[slot].state = pack_direction(approach < 0.0 ? triangle.front : -triangle.front) | PARTICLE_LANDS;
}
