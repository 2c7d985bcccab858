#include "render/particles/swarm.h"

#include <algorithm>

#include "render_shaders.h"

namespace dapple {
namespace {

/// Bounds the memory of the rays.
constexpr std::int64_t most_turns_at_once = 1 << 20;

/// So many are lit in every frame, whether or not they have stepped.
constexpr std::int64_t least_lit = 1 << 13;
constexpr float moving_light_samples = 6;
constexpr float resting_light_samples = 64;

/// A slot's random numbers repeat after this many lives, which keeps the count of steps within 32 bits.
constexpr std::int64_t lives_until_repeat = 1 << 20;

/// A stream without a start has been running since this many seconds before the scene's time 0.
constexpr double long_ago = 1e5;

template <typename Value, typename Point>
Value sample_curve(const std::vector<Point>& points, uint sample) {
    if (points.empty()) {
        return Value(1);
    }
    const float place = static_cast<float>(sample * (points.size() - 1)) / (CURVE_SAMPLES - 1);
    const auto first = static_cast<std::size_t>(place);
    return glm::mix(std::bit_cast<Value>(points[first]),
                    std::bit_cast<Value>(points[std::min(first + 1, points.size() - 1)]), glm::fract(place));
}

std::vector<vec4> curves_of(const ParticleEffect& effect) {
    std::vector<vec4> rows((CURVE_FORCES + effect.forces.size() + 1) * CURVE_SAMPLES);
    for (uint sample = 0; sample < CURVE_SAMPLES; ++sample) {
        rows[CURVE_COLOR * CURVE_SAMPLES + sample] = {
            to_glm(effect.color) * sample_curve<vec3>(effect.color_over_life, sample),
            effect.size * sample_curve<float>(effect.size_over_life, sample)};
        rows[CURVE_GLOW * CURVE_SAMPLES + sample] = {
            to_glm(effect.glow) * sample_curve<vec3>(effect.glow_over_life, sample),
            effect.opacity * sample_curve<float>(effect.opacity_over_life, sample)};
        for (std::size_t index = 0; index < effect.forces.size(); ++index) {
            const ParticleForce& force = effect.forces[index];
            rows[(CURVE_FORCES + index) * CURVE_SAMPLES + sample].x =
                force.strength * sample_curve<float>(force.over_life, sample);
        }
    }
    return rows;
}

std::vector<ForceNode> forces_of(const ParticleEffect& effect) {
    std::vector<ForceNode> nodes;
    nodes.reserve(effect.forces.size());
    for (const ParticleForce& force : effect.forces) {
        nodes.push_back({glm::normalize(dvec3(to_glm(force.direction))), static_cast<uint>(force.type),
                         to_glm(force.center), force.size});
    }
    nodes.emplace_back();  // lavapipe loads one past the last
    return nodes;
}

}  // namespace

Swarm::Swarm(FrameGraph& graph, ParticleEffect source)
    : effect(std::move(source)),
      particles(graph.persistent<Particle>(effect.count)),
      lights(graph.persistent<ParticleLight>(effect.count)),
      curves(graph.upload(curves_of(effect))),
      forces(graph.upload(forces_of(effect))),
      steps_in_life(static_cast<uint>(std::ceil(effect.life / effect.step)) + (effect.spawn.from_sky ? 1 : 0)),
      epoch(std::isinf(effect.spawn.start) && effect.spawn.burst ? 0 : std::max(effect.spawn.start, -long_ago)) {
    graph.fill(lights, 0);
}

EffectTable read(const Swarm& swarm) {
    const ParticleEffect& effect = swarm.effect;
    const ParticleSpawn& spawn = effect.spawn;
    return {.curves = read(swarm.curves),
            .forces = read(swarm.forces),
            .force_count = static_cast<uint>(effect.forces.size()),
            .count = effect.count,
            .flags = (spawn.shape == SpawnShape::box ? EFFECT_IN_BOX : 0) | (spawn.from_sky ? EFFECT_FROM_SKY : 0) |
                     (spawn.burst ? EFFECT_BURSTS : 0),
            .seed = effect.seed,
            .steps_in_life = swarm.steps_in_life,
            .collision = static_cast<uint>(effect.collision),
            .step = effect.step,
            .life = effect.life,
            .variation = effect.variation,
            .bounciness = effect.bounciness,
            .anisotropy = effect.anisotropy,
            .streak = effect.streak,
            .puffiness = effect.puffiness};
}

Turns Swarm::turns_from(std::int64_t first, uint count) const {
    return {static_cast<uint>(first % effect.count),
            static_cast<uint>(first / effect.count % (lives_until_repeat * steps_in_life)), count};
}

double Swarm::time_of(std::int64_t turn) const {
    return epoch + static_cast<double>(turn) / effect.count * effect.step;
}

vec3 Swarm::center_at(const Context& frame, double time, const vec3& wind) const {
    const Geometry& geometry = frame.world.geometry;
    const dvec3 position = to_glm(effect.spawn.position);
    if (effect.spawn.follows_camera) {
        return frame.view.origin + vec3(position) - wind * (0.4F * effect.life);  // Upwind, so that they pass it
    }
    const Index node = effect.spawn.node;
    return (node == none ? position : dvec3(world_from_node_at(geometry.scene, node, time) * dvec4(position, 1))) -
           geometry.origin;
}

void Swarm::take_turns(const Context& frame, std::int64_t first, uint count, const vec3& wind) {
    FrameGraph& graph = frame.graph;
    const ParticleSpawn& spawn = effect.spawn;
    const double last_birth = spawn.burst ? effect.count : (spawn.stop - epoch) / effect.step * effect.count;
    const Turns turns = turns_from(first, count);
    RayQueue queue;
    if (effect.collision != Collision::pass) {
        queue.rays = graph.transient<Ray>(count);
    }
    graph.compute("particles.step", shaders::particles_step, Threads{count},
                  ParticlesStep{.effect = read(*this),
                                .particles = write(particles),
                                .lights = write(lights),
                                .rays = write(queue.rays),
                                .turns = turns,
                                .births = static_cast<uint>(
                                    std::clamp<double>(last_birth - static_cast<double>(first), 0, count)),
                                .first_center = center_at(frame, time_of(first), wind),
                                .last_center = center_at(frame, time_of(first + count), wind),
                                .size = to_glm(spawn.size),
                                .velocity = to_glm(spawn.velocity) + (spawn.from_sky ? wind : vec3(0)),
                                .spread = spawn.spread,
                                .wind = wind});
    if (queue.rays) {
        const Buffer<Hit> hits = frame.world.tracer->closest(graph, "particles.trace", queue);
        graph.compute("particles.step", shaders::particles_collide, Threads{count},
                      ParticlesCollide{read(frame.world.geometry), read(*this), read(queue.rays), read(hits),
                                       write(particles), turns});
    }
}

void Swarm::advance(const Context& frame, double time, const vec3& wind) {
    const double steps = (time - epoch) / effect.step;
    const double last_birth = effect.spawn.burst ? epoch : effect.spawn.stop;
    constexpr double most_turns = 9e18;
    is_alive =
        steps >= 0 && time < last_birth + (steps_in_life + 1.0) * effect.step && steps * effect.count < most_turns;
    if (!is_alive) {
        next_turn = -1;
        return;
    }
    const double phase = glm::fract(steps);
    const std::int64_t end = static_cast<std::int64_t>(steps) * effect.count +
                             std::min<std::int64_t>(static_cast<std::int64_t>(phase * effect.count) + 1, effect.count);
    const std::int64_t earliest = std::max<std::int64_t>(end - std::int64_t{steps_in_life} * effect.count, 0);
    if (next_turn < earliest || next_turn > end) {
        frame.graph.fill(particles, PARTICLE_DEAD);
        next_turn = earliest;
    }
    unlit_turns = end - next_turn;
    while (next_turn < end) {
        const std::int64_t count = std::min<std::int64_t>({end - next_turn, effect.count, most_turns_at_once});
        take_turns(frame, next_turn, static_cast<uint>(count), wind);
        next_turn += count;
    }
    const Turns last = turns_from(end - 1, 0);
    clock = {last.first_slot + 1, last.first_step, static_cast<float>(phase)};
}

void Swarm::light(const Context& frame, const Probes& probes, const Buffer<uint>& brightest) {
    FrameGraph& graph = frame.graph;
    const bool is_resting = unlit_turns == 0;
    // A resting swarm goes round in eight frames.
    const std::int64_t wanted = is_resting ? effect.count / 8 : unlit_turns;
    const std::int64_t lit = std::min<std::int64_t>(std::max(wanted, least_lit), effect.count);
    resting_turns = is_resting ? resting_turns + lit : 0;
    const std::int64_t end = next_turn + effect.count + resting_turns;
    const Buffer<ProbeGrid> no_grid = probes.asked_at ? Buffer<ProbeGrid>() : graph.filled<ProbeGrid>(1);
    const Buffer<uint> no_updates = probes.asked_at ? Buffer<uint>() : graph.filled<uint>(CASCADES);
    for (std::int64_t first = end - lit; first < end; first += most_turns_at_once) {
        const auto count = static_cast<uint>(std::min(end - first, most_turns_at_once));
        const RayQueue queue{graph.transient<Ray>(2 * std::size_t{count})};
        const Buffer<ParticleLight> unshadowed = graph.transient<ParticleLight>(count);
        const auto add_pass = [&](uint variant, const Buffer<uint>& transmittance) {
            graph.compute(
                "particles.light", {shaders::particles_light, variant}, Threads{count},
                ParticlesLight{
                    .world = read(frame.world),
                    .probes = no_grid ? ProbeTable{read(no_grid), read(no_updates), {}, 1} : read(probes),
                    .effect = read(*this),
                    .particles = read(particles),
                    .rays = write(queue.rays),
                    .unshadowed = write(unshadowed),
                    .transmittance = read(transmittance),
                    .asked_at = write(probes.asked_at),
                    .lights = write(lights),
                    .brightest = write(brightest),
                    .view = frame.view,
                    .turns = turns_from(first, count),
                    .clock = clock,
                    .key = frame.moment.frame + frame.moment.seed,
                    .round = probes.round,
                    .most_samples = is_resting && !frame.changing ? resting_light_samples : moving_light_samples});
        };
        add_pass(0, {});
        add_pass(PARTICLES_RESOLVE_LIGHT, frame.tracer.transmittance(graph, "particles.shadows", queue));
    }
}

}  // namespace dapple
