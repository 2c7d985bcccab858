#include "render/particles/particles.h"

#include <algorithm>
#include <ranges>

#include "geometry/features.h"
#include "render_shaders.h"

namespace dapple {
namespace {

constexpr uint most_bands = 1U << 19U;

float brightest_glow(const ParticleEffect& effect) {
    float factor = effect.glow_over_life.empty() ? 1 : 0;
    for (const Float3& point : effect.glow_over_life) {
        factor = std::max(factor, std::ranges::max(point));
    }
    return std::ranges::max(effect.glow) * factor;
}

}  // namespace

std::vector<ParticleEffect> particle_effects(const DeviceScene& world, const Settings& settings) {
    const Scene& scene = world.geometry.scene;
    std::vector<ParticleEffect> effects = scene.effects ? scene.effects->particles : std::vector<ParticleEffect>();
    const auto scale = [](ParticleEffect& effect, float share) {
        effect.count = static_cast<uint>(std::min<double>(std::ceil(effect.count * double{share}), most_particles));
    };
    if (const std::optional<Weather>& weather = world.lights.media().conditions().weather) {
        scale(effects.emplace_back(particle_preset(ParticlePreset::rain)), weather->rain);
        scale(effects.emplace_back(particle_preset(ParticlePreset::snow)), weather->snow);
    }
    for (uint index = 0; index < effects.size(); ++index) {
        scale(effects[index], settings.particle_share);
        effects[index].seed += (index + static_cast<uint>(settings.seed) * 1031) * 0x9E3779B9U;
    }
    std::erase_if(effects, [](const ParticleEffect& effect) { return effect.count == 0; });
    return effects;
}

/// Keeps the swarms whose effects are as they were.
void Particles::follow(FrameGraph& graph, std::vector<ParticleEffect> effects) {
    std::vector<Swarm> earlier = std::exchange(swarms, {});
    for (ParticleEffect& effect : effects) {
        const auto same = std::ranges::find(earlier, effect, &Swarm::effect);
        swarms.push_back(same != earlier.end() ? *same : Swarm(graph, std::move(effect)));
    }
}

void Particles::move(const Context& frame, const Probes& probes, double time) {
    FrameGraph& graph = frame.graph;
    follow(graph, frame.settings.view == ViewKind::lit ? particle_effects(frame.world, frame.settings)
                                                       : std::vector<ParticleEffect>());
    const std::optional<Weather>& weather = frame.world.lights.media().conditions().weather;
    float glow = 0;
    for (Swarm& swarm : swarms) {
        swarm.advance(frame, time, weather ? to_glm(weather->wind) : vec3(0));
        glow = std::max(glow, swarm.is_alive ? brightest_glow(swarm.effect) : 0);
    }
    if (std::ranges::none_of(swarms, &Swarm::is_alive)) {
        return;
    }
    brightest_so_far = graph.filled<uint>(1, std::bit_cast<uint>(glow));
    for (Swarm& swarm : swarms | std::views::filter(&Swarm::is_alive)) {
        swarm.light(frame, probes, brightest_so_far);
    }
}

void Particles::start(const Context& frame, const Probes& probes, double time) {
    if (probes.asked_at && !swarms.empty()) {
        const ScopeEnd aside = frame.graph.aside();
        move(frame, probes, time);
    }
}

void Particles::draw(const Context& frame, const Probes& probes, const GBuffer& gbuffer, const MediaVolume& media,
                     double time, const Picture& picture) {
    if (!brightest_so_far) {
        move(frame, probes, time);
    }
    const Buffer<uint> brightest = std::exchange(brightest_so_far, {});
    if (!brightest) {
        return;
    }
    FrameGraph& graph = frame.graph;
    const ScopeEnd plain = graph.without_features();
    const Buffer<uvec4> sums = graph.filled<uvec4>(picture.size.area());
    View view = frame.view;
    view.size = to_glm(picture.size);
    view.jitter = vec2(0);
    graph.set_features(media.sums ? MEDIA : 0);
    for (const Swarm& swarm : swarms | std::views::filter(&Swarm::is_alive)) {
        const Buffer<uint> band_count = graph.filled<uint>(1);
        const Buffer<uvec2> bands = graph.transient<uvec2>(most_bands);
        const auto add_pass = [&](uint variant, const Threads& threads) {
            graph.compute("particles.draw", {shaders::particles_draw, variant}, threads,
                          ParticlesDraw{.media = read(frame.world.lights.media()),
                                        .volume = read(media),
                                        .effect = read(swarm),
                                        .particles = read(swarm.particles),
                                        .lights = read(swarm.lights),
                                        .camera_hits = read(gbuffer.camera_hits),
                                        .picture = read(picture.pixels),
                                        .brightest = read(brightest),
                                        .sums = write(Buffer<uint>{sums.range, 4 * sums.count}),
                                        .band_count = write(band_count),
                                        .bands = write(bands),
                                        .view = view,
                                        .rendered_size = frame.view.size,
                                        .clock = swarm.clock,
                                        .most_bands = most_bands});
        };
        add_pass(0, Threads{swarm.effect.count});
        add_pass(PARTICLES_IN_BANDS, Threads{.counter = band_count, .group_size = 1});
    }
    graph.set_features(0);
    graph.compute("particles.blend", shaders::particles_blend, picture.size,
                  ParticlesBlend{read(sums), read(brightest), write(picture.pixels), to_glm(picture.size)});
}

}  // namespace dapple
