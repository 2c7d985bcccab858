#include "audio/paths/hearing.h"

#include <algorithm>

namespace dapple::audio {
namespace {

dvec3 unit_or_zero(const dvec3& vector) {
    return vector / std::max(glm::length(vector), 1e-9);
}

/// A point on the half of the unit sphere that faces along `axis`. Seen from there, they cover the disc evenly.
dvec3 sight_point(uint index, const dvec3& axis) {
    constexpr double golden_angle = 2.39996323;
    const dvec3 side = unit_or_zero(glm::cross(axis, std::abs(axis.y) < 0.999 ? dvec3(0, 1, 0) : dvec3(1, 0, 0)));
    const double share = static_cast<double>(index) / SIGHT_RAYS;
    const double angle = golden_angle * index;
    return std::sqrt(share) * (std::cos(angle) * side + std::sin(angle) * glm::cross(axis, side)) +
           std::sqrt(1 - share) * axis;
}

}  // namespace

void Hearing::ask_for_sight(Tracing& tracing, const dvec3& source, float source_radius) {
    SoundQuestion& question = tracing.question;
    is_asked = true;
    number = question.sources.size();
    center = source;
    radius = source_radius;
    question.sources.emplace_back(center - question.origin, radius);
    const dvec3 axis = unit_or_zero(tracing.listener - center);
    const double size = std::min<double>(radius, glm::distance(tracing.listener, center));
    // Off the floor that it may lie on, toward the listener's side.
    const dvec3 middle = center + 0.1 * size * axis;
    first_inner_ray = question.touching.size();
    for (uint index = 0; index < SIGHT_RAYS; ++index) {
        const dvec3 point = center + size * sight_point(index, axis);
        question.piercing.add(tracing.listener, size < radius ? tracing.listener : point);
        question.touching.add(middle, point);
    }
}

void Hearing::ask_for_ways(Tracing& tracing) {
    if (tracing.settings.sound_diffraction) {
        detour.ask(tracing.question);
    }
    tried.clear();
    for (std::size_t index = 0; index < tracing.mirrors.size(); ++index) {
        if (const auto attempt =
                try_mirror(tracing.mirrors[index], tracing.listener, center, radius, tracing.question.touching)) {
            tried.emplace_back(*attempt).mirror = index;
        }
    }
}

// The part of its sphere that is beyond a floor or wall gives no sound. But if nearly all of it is, that is its own
// body.
void Hearing::learn_sight(const SoundAnswer& answer) {
    const std::span<const Touch> inner = answer.touched().subspan(first_inner_ray, SIGHT_RAYS);
    const std::span<const Touch> outer = answer.pierced().subspan(number * SIGHT_RAYS, SIGHT_RAYS);
    const bool is_enclosed = std::ranges::count_if(inner, has_met) >= SIGHT_RAYS * 3 / 4;
    float count = 0;
    visibility = 0;
    direct_gains = vec4(0);
    for (uint index = 0; index < SIGHT_RAYS; ++index) {
        if (is_enclosed || !has_met(inner[index]) || !has_met(outer[index])) {
            ++count;
            visibility += has_met(outer[index]) ? 0 : 1;
            direct_gains += glm::sqrt(outer[index].transmitted);
        }
    }
    visibility /= count;
    direct_gains /= count;
}

void Hearing::learn_reflections(const Tracing& tracing, std::span<const AcousticSurface> surfaces, const Air& air) {
    constexpr double same_image = 0.15;  // Metres apart, as from two faces of a surface that is nearly flat
    constexpr float first_order_favour = 16;
    constexpr float sitting_favour = 2;  // Or two equal reflections would take turns
    std::vector<Reflection> found;
    std::vector<dvec3> images;
    for (const TriedMirror& attempt : tried) {
        const Mirror& mirror = tracing.mirrors[attempt.mirror];
        const std::optional<vec4> energy = mirrored_energy(mirror, attempt, tracing.answer->touched(), surfaces);
        const dvec3 image = mirror.image_of(tracing.listener);
        if (!energy ||
            std::ranges::any_of(images, [&](const dvec3& other) { return glm::distance(other, image) < same_image; })) {
            continue;
        }
        const bool sits =
            std::ranges::any_of(reflections, [&](const Reflection& old) { return old.mirror.name == mirror.name; });
        const float favour = (mirror.order == 1 ? first_order_favour : 1) * (sits ? sitting_favour : 1);
        found.push_back(
            {mirror, *energy, attempt.length, favour * (energy->y + energy->z) / (attempt.length * attempt.length)});
        images.push_back(image);
    }
    std::ranges::stable_sort(found, std::greater(), &Reflection::rank);
    spare_energy = vec4(0);
    for (; std::ssize(found) > tracing.settings.sound_reflections; found.pop_back()) {
        const vec4 gains = air.gains_after(found.back().length, radius);
        spare_energy += found.back().energy * gains * gains;
    }
    reflections = std::move(found);
}

// It is noisy, and gliding after it would make the reverberation waver. So it moves only in large steps.
void Hearing::learn_onset(const dvec3& listener, const Air& air) {
    constexpr double least_step = 0.006;
    constexpr double longest_lag = 1;
    const double lag = std::clamp(
        (late.onset - glm::distance(listener, center)) / air.speed - Reverberator::swelling_seconds, 0.0, longest_lag);
    if (!known || std::abs(lag - late_lag) > least_step + 0.25 * late_lag) {
        late_lag = lag;
    }
}

void Hearing::learn(const Tracing& tracing, std::span<const AcousticSurface> surfaces, const Air& air) {
    if (!std::exchange(is_asked, false)) {  // It has been reset since
        return;
    }
    const SoundAnswer& answer = *tracing.answer;
    learn_sight(answer);
    learn_reflections(tracing, surfaces, air);
    const std::size_t sum_count = answer.sums.size() / tracing.question.sources.size();
    late.learn(std::span(answer.sums).subspan(number * sum_count, sum_count), tracing.question.paths.bounces, air);
    learn_onset(tracing.listener, air);
    if (answer.routes.empty()) {
        detour = {};
    } else {
        const std::size_t first = number * ROUTES_A_SOURCE;
        detour.learn(std::span(answer.routes).subspan(first),
                     std::span(answer.openings).subspan(first * 2 * GROUP_SIZE), tracing.question.origin,
                     tracing.listener, center, air);
    }
    known = true;
}

void Hearing::cue(const Trail& trail, const Listener& listener, const Air& air, const Settings& settings,
                  Cue& cue) const {
    const auto arrive = [&](std::uint64_t name, const Flight& flight, const vec4& gains, const dvec3& direction) {
        constexpr double fastest_rate = 0.75;
        cue.arrivals.push_back({name, flight.seconds, std::clamp(flight.rate, -3.0, fastest_rate),
                                gains * air.gains_after(flight.seconds * air.speed, radius),
                                listener.head_from_world * direction});
    };
    const Flight straight = trail.flight_to(listener, air.speed);
    // From inside the source, it is all around.
    const dvec3 to_source = straight.from - listener.position;
    arrive(Arrival::direct, straight, direct_gains, to_source / std::max<double>(glm::length(to_source), radius));

    if (const std::vector<dvec3>& bends = detour.bends(); !bends.empty()) {
        const dvec3 direction = unit_or_zero(bends.front() - listener.position);
        const Flight flight = trail.flight_to({bends.back()}, air.speed, length_through(listener.position, bends),
                                              -glm::dot(direction, listener.velocity));
        // Near the shadow's edge the two arrive together, so this gives only what the direct sound lacks.
        const vec4 gains = detour.gains((flight.seconds - straight.seconds) * air.speed, air);
        arrive(Arrival::diffracted, flight, glm::max(gains - direct_gains, 0.0F), direction);
    }
    for (const Reflection& reflection : reflections) {
        const Mirror& mirror = reflection.mirror;
        const Mover image{mirror.image_of(listener.position), mirror.image_of_vector(listener.velocity)};
        const Flight flight = trail.flight_to(image, air.speed);
        arrive(Arrival::first_reflection + mirror.name, flight, glm::sqrt(reflection.energy),
               mirror.vector_of_image(unit_or_zero(flight.from - image.position)));
    }
    if (settings.sound_reverberation) {
        Arrival& arrival = cue.arrivals.emplace_back(Arrival(cue.arrivals.front()));
        arrival.name = Arrival::reverberant;
        arrival.delay += late_lag;
        arrival.gains = glm::sqrt(late.energy + spare_energy);
    }
    cue.decay_times = late.decay_times;
    cue.late_direction = listener.head_from_world * dvec3(late.direction);
}

HeardSource Hearing::report(const Trail& trail, const Listener& listener, const Air& air,
                            const Settings& settings) const {
    Cue played;
    cue(trail, listener, air, settings, played);
    const auto gains_of = [&](Arrival::Name name) {
        const auto found = std::ranges::find(played.arrivals, name, &Arrival::name);
        return to_array(found != played.arrivals.end() ? found->gains : vec4(0));
    };
    HeardSource heard{.position = to_array(trail.now().position),
                      .visibility = visibility,
                      .direct = gains_of(Arrival::direct),
                      .diffracted = gains_of(Arrival::diffracted),
                      .reflections = static_cast<int>(reflections.size()),
                      .reverberant = gains_of(Arrival::reverberant),
                      .reverberation_time = to_array(late.decay_times)};
    for (const dvec3& bend : detour.bends()) {
        heard.bends.push_back(to_array(bend));
    }
    return heard;
}

}  // namespace dapple::audio
