#include "audio/world/whistles.h"

#include <algorithm>

#include "audio/clips/filter.h"

namespace dapple::audio {
namespace {

constexpr double narrowest_gap = 0.002;
constexpr double widest_gap = 0.15;
constexpr double search_radius = 40;
constexpr double gap_spacing = 2.5;  // Nearer ones are taken for parts of the same slit
constexpr double clear_passage = 1.5;
constexpr double clear_upwind = 8;
constexpr double least_wind = 1;
constexpr std::size_t most_points = 512;
constexpr std::size_t most_tries = 2048;
constexpr std::size_t most_gaps = 96;
constexpr std::size_t rays_a_gap = 5;
constexpr float facing_normal = 0.9F;
constexpr float clip_pitch = 700;

/// The part of the wind that runs between the faces.
dvec3 flow_between(const dvec3& across, const dvec3& wind) {
    return wind - across * glm::dot(wind, across);
}

/// From -1 to 1. Waves of unrelated periods never repeat.
double gust_at(double seconds) {
    return 0.5 * std::sin(full_turn * seconds / 9.7) + 0.32 * std::sin(full_turn * seconds / 4.1 + 1) +
           0.18 * std::sin(full_turn * seconds / 1.7 + 2);
}

}  // namespace

// Eddies cross the gap and are set off again by their own sound. The second of those modes (Rossiter 1964) has one
// cycle in the time that the wind takes to go the gap's width. Such a dipole's pressure goes with the speed cubed.
void Whistles::update(double clock, const dvec3& steady_wind) {
    constexpr double usual_speed = 14;  // At which it gives the clip as it is
    constexpr double loudest_speed = 35;
    wind = steady_wind;
    for (const Gap& gap : gaps) {
        if (gap.emitter) {
            const double carried = glm::dot(gap.middle, wind) / std::max(glm::dot(wind, wind), least_wind);
            const double speed =
                glm::length(flow_between(gap.across, wind)) * (1 + soundscape->gusts * gust_at(clock - carried));
            gap.emitter->pitch = static_cast<float>(std::clamp(speed / gap.width / clip_pitch, 0.1, 6.0));
            gap.emitter->level = static_cast<float>(std::pow(std::min(speed, loudest_speed) / usual_speed, 3));
            gap.emitter->expected_level = gap.emitter->level;
        }
    }
}

// Each triangle of an instance is as likely as any other, since the faces of a slit are small.
void Whistles::search(Tracing& tracing, const Geometry& geometry, std::span<const AcousticSurface> surfaces) {
    const auto share = [&] { return static_cast<float>(generator() >> 8U) / 16777216; };
    for (std::size_t tries = 0; tries < most_tries && searched.size() < most_points; ++tries) {
        const std::size_t index = generator() % geometry.placements.size();
        const Instance& instance = geometry.instances[index];
        if (geometry.placements[index].deforms || surfaces[instance.material].rustles != 0 ||
            geometry.triangle_count(index) == 0) {
            continue;
        }
        const Part& part = geometry.parts[geometry.placements[index].part];
        const std::size_t triangle = generator() % geometry.triangle_count(index);
        std::array<vec3, 3> corners{};
        for (std::size_t corner = 0; corner < 3; ++corner) {
            corners[corner] = instance.world_from_mesh *
                              vec4(geometry.rest_positions(part)[part.source->indices[3 * triangle + corner]], 1);
        }
        const float toward_edge = std::sqrt(share());
        const dvec3 point =
            geometry.origin + dvec3(glm::mix(corners[0], glm::mix(corners[1], corners[2], share()), toward_edge));
        const dvec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]) * instance.handedness;
        if (glm::distance(point, tracing.listener) < search_radius && std::isnormal(glm::length(normal))) {
            const dvec3 across = glm::normalize(normal);
            const Gap& gap = searched.emplace_back(point + across * (narrowest_gap / 2), across);
            tracing.question.touching.add(gap.middle, gap.middle + across * widest_gap);
        }
    }
}

// To both faces, out at both ends, and on upwind.
void Whistles::check(const Gap& gap, Feelers& feelers) const {
    const dvec3 flow = flow_between(gap.across, wind);
    const dvec3 passage = flow * (clear_passage / std::max(glm::length(flow), 1e-9));
    feelers.add(gap.middle, gap.middle + gap.across * widest_gap);
    feelers.add(gap.middle, gap.middle - gap.across * widest_gap);
    feelers.add(gap.middle, gap.middle + passage);
    feelers.add(gap.middle, gap.middle - passage);
    feelers.add(gap.middle - passage, gap.middle - passage - wind * (clear_upwind / std::max(glm::length(wind), 1e-9)));
}

void Whistles::ask(Tracing& tracing, const Geometry& geometry, std::span<const AcousticSurface> surfaces) {
    first_ray = tracing.question.touching.size();
    for (const Gap& gap : gaps) {
        check(gap, tracing.question.touching);
    }
    searched.clear();
    if (soundscape->whistles > 0 && glm::length(wind) >= least_wind && !geometry.placements.empty()) {
        search(tracing, geometry, surfaces);
    }
}

void Whistles::note_found(std::span<const Touch> touches, std::span<const AcousticSurface> surfaces) {
    const auto sounding = static_cast<std::ptrdiff_t>(gaps.size());
    for (std::size_t index = 0; index < searched.size() && gaps.size() < most_gaps; ++index) {
        const Touch& touch = touches[index];
        Gap gap = searched[index];
        if (!has_met(touch) || surfaces[touch.material].rustles != 0 ||
            glm::dot(touch.normal, vec3(gap.across)) > -facing_normal) {
            continue;
        }
        gap.middle += gap.across * (touch.distance / 2.0);
        const auto is_near = [&](const Gap& other) { return glm::distance(other.middle, gap.middle) < gap_spacing; };
        if (std::none_of(gaps.begin(), gaps.begin() + sounding, is_near)) {
            gaps.push_back(gap);
        }
    }
}

void Whistles::learn(const Tracing& tracing, std::span<const AcousticSurface> surfaces, ClipShelf& shelf,
                     Emitters& emitters) {
    std::span<const Touch> touches = tracing.answer->touched().subspan(first_ray);
    std::vector<Gap> open;
    for (Gap& gap : gaps) {
        const std::span<const Touch> own = std::exchange(touches, touches.subspan(rays_a_gap));
        gap.width = double{own[0].distance} + own[1].distance;
        const bool is_open = gap.width >= narrowest_gap && gap.width <= widest_gap &&
                             std::ranges::none_of(own.subspan(2, 3), has_met) &&
                             glm::length(flow_between(gap.across, wind)) >= least_wind &&
                             glm::distance(gap.middle, tracing.listener) < search_radius;
        const auto is_near = [&](const Gap& other) { return glm::distance(other.middle, gap.middle) < gap_spacing; };
        if (is_open && (gap.emitter || std::ranges::none_of(open, is_near))) {
            gap.middle += gap.across * ((own[0].distance - own[1].distance) / 2.0);
            open.push_back(gap);
        } else if (gap.emitter) {
            gap.emitter->is_retired = true;
        }
    }
    constexpr double sitting_favour = 0.7;
    std::ranges::stable_sort(open, {}, [&](const Gap& gap) {
        return glm::distance(gap.middle, tracing.listener) * (gap.emitter ? sitting_favour : 1);
    });
    for (; std::ssize(open) > soundscape->whistles; open.pop_back()) {
        if (open.back().emitter) {
            open.back().emitter->is_retired = true;
        }
    }
    for (Gap& gap : open) {
        if (!gap.emitter) {
            // The faces of its own gap must not hide it, however deep in there it lies.
            constexpr float radius = 0.5F;
            const SoundSource source{.name = "whistle",
                                     .clip = Synthesis{Timbre::whistle, clip_pitch},
                                     .position = to_array(gap.middle),
                                     .volume = soundscape->whistle_volume,
                                     .radius = radius};
            gap.emitter = emitters.emplace_back(std::make_shared<Emitter>(source, shelf.clip(source.clip, true)));
            gap.emitter->played = static_cast<double>(generator() % 1000) / 100;
            gap.emitter->level = 0;
        }
    }
    gaps = std::move(open);
    note_found(touches, surfaces);
}

}  // namespace dapple::audio
