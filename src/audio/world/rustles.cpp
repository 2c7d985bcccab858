#include "audio/world/rustles.h"

#include <algorithm>

#include "audio/clips/filter.h"

namespace dapple::audio {
namespace {

constexpr std::size_t rays_a_walker = 128;
constexpr double walking_speed = 1.4;  // At which a walker in a thicket gives the clip as it is
constexpr double fastest_pace = 3;     // Times that

}  // namespace

Rustles::Rustles(const Soundscape& soundscape, ClipShelf& shelf, Emitters& emitters) {
    for (const SoundWalker& body : soundscape.walkers) {
        const SoundSource source{
            .name = "rustle", .clip = Synthesis{Timbre::leaves}, .volume = body.volume, .radius = body.radius};
        const auto emitter = std::make_shared<Emitter>(source, shelf.clip(source.clip, true));
        emitter->played = std::numbers::phi * static_cast<double>(walkers.size()) * emitter->clip->seconds();
        emitters.push_back(emitter);
        walkers.push_back({body, emitter});
    }
}

void Rustles::place(const Pose& pose, const dvec3& listener) {
    for (const Walker& walker : walkers) {
        const dvec3 half_height(0, walker.body.height / 2, 0);
        walker.emitter->source.position =
            to_array(walker.body.node == none ? listener - half_height
                                              : dvec3(pose.world_from_node[walker.body.node][3]) + half_height);
    }
}

// Each leaf that is struck gives an energy that goes with the square of the speed.
void Rustles::update() {
    for (const Walker& walker : walkers) {
        Emitter& emitter = *walker.emitter;
        const double speed = glm::length(emitter.trail.now().velocity);
        emitter.expected_level = static_cast<float>(std::min(speed / walking_speed, fastest_pace));
        emitter.level = emitter.expected_level * std::sqrt(walker.leafiness);
    }
}

// Level chords of the cylinder, evenly spread over its height, over the way that they face, and across its width.
void Rustles::ask(Tracing& tracing) {
    constexpr double plastic = 1.324717957;
    for (Walker& walker : walkers) {
        walker.first_ray = walker.emitter->voice ? std::optional(tracing.question.touching.size()) : std::nullopt;
        for (std::size_t index = 0; walker.first_ray && index < rays_a_walker; ++index) {
            const double count = static_cast<double>(index) + 0.5;
            const double angle = full_turn * count / plastic;
            const double aside = 2 * glm::fract(count / (plastic * plastic)) - 1;
            const dvec3 along(std::cos(angle), 0, std::sin(angle));
            const dvec3 middle = to_glm(walker.emitter->source.position) +
                                 dvec3(0, (count / rays_a_walker - 0.5) * walker.body.height, 0) +
                                 dvec3(-along.z, 0, along.x) * (aside * walker.body.radius);
            const dvec3 half = along * (std::sqrt(1 - aside * aside) * walker.body.radius);
            tracing.question.touching.add(middle - half, middle + half);
        }
    }
}

void Rustles::learn(const SoundAnswer& answer, std::span<const AcousticSurface> surfaces) {
    const auto is_leaf = [&](const Touch& touch) { return has_met(touch) && surfaces[touch.material].rustles != 0; };
    for (Walker& walker : walkers) {
        const auto touches =
            answer.touched().subspan(walker.first_ray.value_or(0), walker.first_ray ? rays_a_walker : 0);
        walker.leafiness = static_cast<float>(std::ranges::count_if(touches, is_leaf)) / rays_a_walker;
    }
}

}  // namespace dapple::audio
