// Lights a particle as a hit is lit: by one light sample and one probe, each with a ray to check that it is visible.
#include "gpu/list_pass.glsl"
#include "render/particles/particle.glsl"
#include "render/probes/probes.glsl"
#include "render/view.glsl"

PARAMETERS(ParticlesLight);

// The mean radiance that is scattered along a line of sight, given the mean irradiance ahead and behind, over pi.
vec3 scattered(vec3 ahead, vec3 behind) {
    return mix(behind, ahead, clamp(0.5 + 0.75 * pass.effect.anisotropy, 0.0, 1.0));
}

// Beyond the probes, a particle is taken to be in the open.
vec3 open_light(vec3 forward) {
    vec3 sum = vec3(0.0);
    [[dont_unroll]] for (int index = 0; index < 6; ++index) {
        const vec3 direction = direction_at_height(1.0 - (float(index) + 0.5) / 3.0, float(index) * 0.382).xzy;
        const vec3 radiance = environment_without_peaks(pass.world.lights.environment, direction);
        sum += radiance * max(1.0 + 2.0 * pass.effect.anisotropy * dot(direction, forward), 0.0);
    }
    return sum / 6.0;
}

void aim(uint index, uint slot) {
    const Particle particle = pass.particles.at[slot];
    ParticleLight light = ParticleLight(vec3(0.0), 0.0, vec3(0.0), 0.0);
    Ray to_light = SKIPPED_RAY;
    Ray to_probe = SKIPPED_RAY;
    if (particle.state >= PARTICLE_FLYING) {
        const vec3 point = position_of(pass.effect, particle, share_of_step(pass.effect, pass.clock, slot));
        const vec3 forward =
            is_orthographic(pass.view) ? pass.view.axes[2] : robust_normalize(point - pass.view.origin);
        const uint key = scramble(slot, pass.key);
        const vec3 choices = white_noise(key);
        if (HAS(DISTANT_LIGHTS | LOCAL_LIGHTS)) {
            const LightSample chosen =
                sample_lights(pass.world, Receiver(point, vec3(0.0)), 0u, white_noise(key + 1u), choices.z);
            light.direct =
                chosen.light * chosen.peak_share * phase(pass.effect.anisotropy, dot(forward, chosen.direction));
            to_light = Ray(point, light.direct != vec3(0.0) ? chosen.reach : 0.0, chosen.direction, MASK_ALL);
        }
        light.direct_samples = 1.0;

        const ProbeChoice probe = choose_probe(pass.probes, point, vec3(0.0), choices.xy);
        if (probe.slot == ABSENT || !IS_SET(pass.asked_at)) {
            light.ambient = open_light(forward);
        } else {
            const vec3 offset = probe.position - point;
            to_probe = Ray(point, max(length(offset), 1e-9), robust_normalize(offset), MASK_SOLID);
            light.ambient = scattered(probe_irradiance(pass.probes.faces, probe.slot, forward),
                                      probe_irradiance(pass.probes.faces, probe.slot, -forward));
            light.ambient_samples = probe.holds_light ? float(probe.slot) : -float(probe.slot + 1u);
        }
    }
    pass.unshadowed.at[index] = light;
    pass.rays.at[index] = to_light;
    pass.rays.at[pass.turns.count + index] = to_probe;
}

void resolve(uint index, uint slot) {
    const ParticleLight fresh = pass.unshadowed.at[index];
    float brightness = 0.0;
    if (fresh.direct_samples > 0.0) {
        ParticleLight light = pass.lights.at[slot];
        light.direct_samples = min(light.direct_samples + 1.0, pass.most_samples);
        light.direct = mix(light.direct, fresh.direct * unpack_transmittance(pass.transmittance.at[index]),
                           1.0 / light.direct_samples);

        const bool has_probe = pass.rays.at[pass.turns.count + index].reach > 0.0;
        const bool sees_probe = has_probe && pass.transmittance.at[pass.turns.count + index] != 0u;
        const float probe = fresh.ambient_samples;
        if (sees_probe) {
            pass.asked_at.at[uint(probe < 0.0 ? -probe - 1.0 : probe)] = pass.round;
        }
        // Otherwise it keeps what it had, or what the slot's last particle had.
        if (!has_probe || (sees_probe && probe >= 0.0)) {
            light.ambient_samples = min(light.ambient_samples + 1.0, pass.most_samples);
            light.ambient = mix(light.ambient, fresh.ambient, 1.0 / light.ambient_samples);
        }
        pass.lights.at[slot] = light;
        brightness = largest(light.direct + light.ambient);
    }
    brightness = subgroupMax(brightness);
    if (subgroupElect()) {
        atomicMax(pass.brightest.at[0], floatBitsToUint(brightness));
    }
}

void main() {
    if (thread_index() >= pass.turns.count) {
        return;
    }
    const uint slot = turn_of(pass.effect, pass.turns, thread_index()).x;
    if (VARIANT == PARTICLES_RESOLVE_LIGHT) {
        resolve(thread_index(), slot);
    } else {
        aim(thread_index(), slot);
    }
}
