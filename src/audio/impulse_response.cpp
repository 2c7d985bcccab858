// A click, played through the same mixer as any other sound.
#include <algorithm>
#include <numeric>
#include <ranges>

#include "audio/clips/filter.h"
#include "audio/conductor.h"

namespace dapple::audio {
namespace {

constexpr int settling_tracings = 16;
constexpr int all_reflections = 24;

Recording play_once(const Cue& described, SoundLayout layout, int sample_rate, double seconds) {
    Voice voice(sample_rate, 0);
    Mixer mixer(layout, sample_rate);
    Score& score = mixer.scores.draft();
    score = {.cues = {described}, .limits = false};
    score.cues.front().voice = &voice;
    mixer.scores.publish();
    Recording recording{sample_rate, channel_count(layout)};
    recording.samples.resize(static_cast<std::size_t>(seconds * sample_rate) * recording.channels);
    mixer.mix(recording.samples);
    return recording;
}

/// At each frame, summed over the channels.
std::vector<double> energy_between(const Recording& recording, double lowest_hertz, double highest_hertz) {
    std::vector<double> energy(recording.frames());
    for (int channel = 0; channel < recording.channels; ++channel) {
        auto samples = recording.samples | std::views::drop(channel) | std::views::stride(recording.channels) |
                       std::ranges::to<std::vector>();
        // Backward, so that the filters' own ringing does not lengthen the decay; and twice, or a slower band would.
        for (std::size_t section = 0; section < 2 * butterworth_qualities.size(); ++section) {
            const double quality = butterworth_qualities[section / 2];
            Biquad::high_pass(lowest_hertz / recording.sample_rate, quality).apply(samples | std::views::reverse);
            Biquad::low_pass(highest_hertz / recording.sample_rate, quality).apply(samples | std::views::reverse);
        }
        std::ranges::transform(energy, samples, energy.begin(),
                               [](double sum, double sample) { return sum + sample * sample; });
    }
    return energy;
}

/// T30 of ISO 3382: a straight line through the energy that is still to come (Schroeder 1965), from -5 to -35 dB.
float decay_time_of(std::vector<double> energy, int sample_rate) {
    constexpr double silence = 1e-14;
    std::partial_sum(energy.rbegin(), energy.rend(), energy.rbegin());
    const auto below = [&](double decibels) {
        return std::ranges::lower_bound(energy, energy.front() * std::pow(10, decibels / 10), std::greater());
    };
    const std::span<const double> fall(below(-5), below(-35));
    if (energy.front() < silence || fall.size() < 2) {
        return 0;
    }
    double covariance = 0;
    double variance = 0;
    for (std::size_t index = 0; index < fall.size(); ++index) {
        const double offset = static_cast<double>(index) - static_cast<double>(fall.size() - 1) / 2;
        covariance += offset * 10 * std::log10(fall[index] / fall.front());
        variance += offset * offset;
    }
    return covariance < 0 ? static_cast<float>(-60 * variance / covariance / sample_rate) : 0;
}

}  // namespace
}  // namespace dapple::audio

namespace dapple {

ImpulseResponse impulse_response(Renderer& renderer, const Frame& frame, const SoundSource& source,
                                 const Settings& requested, int sample_rate) {
    using namespace audio;
    const Scene& scene = SoundStage(renderer).scene;
    Soundscape soundscape = scene.soundscape ? *scene.soundscape : Soundscape();
    soundscape.sources = {
        {.name = source.name, .node = source.node, .position = source.position, .radius = source.radius}};
    soundscape.walkers.clear();
    soundscape.whistles = 0;
    Settings settings = requested;
    settings.sound_reflections = settings.sound_reflections > 0 ? all_reflections : 0;
    Frame still = frame;
    still.interval = settings.sound_interval;
    Conductor conductor(renderer, std::move(soundscape), settings.sound_layout, sample_rate, Conductor::Pace::offline);
    for (int count = 0; count < settling_tracings; ++count) {
        conductor.update(still, settings);
    }

    conductor.mixer.scores.take();
    const Clip click({.sample_rate = sample_rate, .samples = {1}}, false, sample_rate);
    Cue cue = conductor.mixer.scores.current().cues.at(0);
    cue.clip = &click;
    cue.played = 0;
    constexpr double most_seconds = 60;
    const double seconds =
        std::min(std::ranges::max(cue.arrivals, {}, &Arrival::delay).delay + 0.1 + 1.2 * largest_of(cue.decay_times),
                 most_seconds);
    ImpulseResponse response{play_once(cue, settings.sound_layout, sample_rate, seconds)};

    // Four unrelated channels measure the decay more steadily than one.
    std::erase_if(cue.arrivals, [](const Arrival& arrival) { return arrival.name < Arrival::reverberant; });
    const Recording reflected = play_once(cue, SoundLayout::ambisonic, sample_rate, seconds);
    response.reverberation_time = decay_time_of(energy_between(reflected, 250, 4000), sample_rate);
    for (std::size_t band = 0; band < sound_bands.size(); ++band) {
        constexpr double half_octave = std::numbers::sqrt2;
        response.band_times[band] = decay_time_of(
            energy_between(reflected, sound_bands[band] / half_octave, sound_bands[band] * half_octave), sample_rate);
    }
    return response;
}

}  // namespace dapple
