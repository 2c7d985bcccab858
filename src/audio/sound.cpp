#include "dapple/sound.h"

#include "audio/conductor.h"
#include "base/log.h"
#include "scene/soundscape.h"

namespace dapple {
namespace {

using audio::Conductor;

Soundscape soundscape_of(Renderer& renderer) {
    const Scene& scene = SoundStage(renderer).scene;
    return scene.soundscape ? *scene.soundscape : Soundscape();
}

}  // namespace

Sound::Sound(Renderer& renderer, SoundLayout layout, int sample_rate)
    : state(std::make_unique<State>(renderer, soundscape_of(renderer), layout, sample_rate, Conductor::Pace::live)) {}

Sound::~Sound() = default;

void Sound::update(const Frame& frame, const Settings& settings) {
    state->update(frame, settings);
}

void Sound::play(SoundSource source) {
    state->play(std::move(source));
}

void Sound::stop(std::string_view name) {
    state->stop(name);
}

void Sound::mix(std::span<float> samples) noexcept {
    state->mixer.mix(samples);
}

std::vector<HeardSource> Sound::heard() const {
    return state->heard();
}

bool has_sound(const Scene& scene) {
    return scene.soundscape != nullptr;
}

double duration_with_sound(const Scene& scene) {
    constexpr double dying_away = 2;
    double end = duration(scene);
    std::map<SoundClip, double> lengths;
    for (const SoundSource& source :
         scene.soundscape ? std::span(scene.soundscape->sources) : std::span<SoundSource>()) {
        validate(source, scene);
        if (!source.loops && !lengths.contains(source.clip)) {
            lengths[source.clip] = audio::recording_of(source.clip, Recording().sample_rate)->seconds();
        }
        if (!source.loops || source.start) {
            end = std::max(end, source.start.value_or(0) + (source.loops ? 0 : lengths[source.clip]) + dying_away);
        }
    }
    return end;
}

Recording record_sound(Renderer& renderer, const SoundTake& take, const Settings& settings, const Progress& progress) {
    constexpr double longest_take = 3600;
    if (!take.listener || !std::isfinite(take.start) || !(take.seconds > 0 && take.seconds <= longest_take)) {
        fail("cannot record {:g} seconds from {:g}: it takes a listener, and from 0 to {} seconds", take.seconds,
             take.start, longest_take);
    }
    Conductor conductor(renderer, soundscape_of(renderer), settings.sound_layout, take.sample_rate,
                        Conductor::Pace::offline);
    const int channels = channel_count(settings.sound_layout);
    const std::int64_t frames = std::llround(take.seconds * take.sample_rate);
    Recording recording{take.sample_rate, channels, std::vector<float>(frames * channels)};

    // Motion is followed a hundred times a second, however seldom rays are sent. What comes before the take lets
    // them settle, and fills the rooms with the sound that is still ringing at its start.
    constexpr int updates_before = 150;
    const std::int64_t step = take.sample_rate / 100;
    const std::int64_t first = -updates_before * step;
    std::vector<float> discarded(step * channels);
    for (std::int64_t frame = first; frame < frames; frame += step) {
        const double time = take.start + static_cast<double>(frame) / take.sample_rate;
        conductor.update({.size = {960, 540},
                          .viewpoint = take.listener(time),
                          .time = time,
                          .interval = static_cast<double>(step) / take.sample_rate},
                         settings);
        conductor.mixer.mix(
            frame < 0
                ? std::span(discarded)
                : std::span(recording.samples).subspan(frame * channels, std::min(step, frames - frame) * channels));
        if (progress) {
            progress(std::min(static_cast<double>(frame + step - first) / static_cast<double>(frames - first), 1.0));
        }
    }
    return recording;
}

}  // namespace dapple
