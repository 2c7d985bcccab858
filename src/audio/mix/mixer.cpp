#include "audio/mix/mixer.h"

#include <algorithm>
#include <bitset>

#include "dapple/sound.h"

namespace dapple::audio {

std::optional<Tap>& Voice::free_tap() {
    // With none free, the quietest of those that are fading out is cut short.
    return *std::ranges::min_element(taps, {}, [](const std::optional<Tap>& tap) {
        return !tap ? -1 : (tap->is_fading() ? tap->loudness() : infinity);
    });
}

void Voice::follow(const Cue& cue, bool with_doppler) {
    const bool continues = cue.clip != nullptr && cue.take == take;
    if (cue.clip != nullptr) {
        if (!continues) {
            take = cue.take;
            played = cue.played * cue.clip->sample_rate;
            pitch = cue.pitch;
        }
        target_pitch = cue.pitch;
        reverberator.follow(cue.decay_times, cue.late_direction);
    } else {
        take = 0;
    }
    std::bitset<most_taps> followed;
    for (std::optional<Tap>& tap : taps) {
        if (!tap) {
            continue;
        }
        const auto found = std::ranges::find_if(
            cue.arrivals, [&](const Arrival& arrival) { return continues && tap->can_follow(arrival, with_doppler); });
        if (found != cue.arrivals.end()) {
            tap->follow(*found, with_doppler);
            followed[found - cue.arrivals.begin()] = true;
        } else {
            tap->fade_out();
        }
    }
    for (std::size_t index = 0; index < cue.arrivals.size(); ++index) {
        if (!followed[index]) {
            const Arrival& arrival = cue.arrivals[index];
            free_tap().emplace(*cue.clip, arrival, played, pitch).follow(arrival, with_doppler);
        }
    }
}

void Voice::add(const Block& block, Lanes& channels) {
    constexpr double pitch_seconds = 0.05;
    pitch += (target_pitch - pitch) * block.approach(pitch_seconds);
    played += double{pitch} * block.frames;
    Lanes reverberated{};
    bool reverberates = false;
    for (std::optional<Tap>& tap : taps) {
        if (tap) {
            reverberates |= tap->add(block, pitch, channels, reverberated);
            if (tap->has_faded()) {
                tap.reset();
            }
        }
    }
    reverberator.add(block, reverberated, reverberates, channels);
}

Mixer::Mixer(SoundLayout output_layout, int output_rate) : layout(output_layout), sample_rate(output_rate) {
    Tap::prepare();
}

// The gain drops at once to what the loudest channel allows, and recovers slowly, so only the first rise is flattened.
void Mixer::write(const Block& block, const Lanes& channels, std::span<float> samples) {
    constexpr float ceiling = 0.98F;
    constexpr float recovery_seconds = 0.25F;
    const float recovery = 1 / (recovery_seconds * static_cast<float>(sample_rate));
    const int count = channel_count(layout);
    for (int frame = 0; frame < block.frames; ++frame) {
        float peak = 0;
        for (int channel = 0; channel < count && scores.current().limits; ++channel) {
            peak = std::max(peak, std::abs(channels[channel][frame]));
        }
        limiter_gain = std::min(limiter_gain * (1 + recovery), ceiling / std::max(peak, ceiling));
        for (int channel = 0; channel < count; ++channel) {
            samples[frame * count + channel] = channels[channel][frame] * limiter_gain;
        }
    }
}

void Mixer::mix(std::span<float> samples) noexcept {
    if (scores.take()) {
        for (const Cue& cue : scores.current().cues) {
            cue.voice->follow(cue, scores.current().doppler);
        }
    }
    const auto count = static_cast<std::size_t>(channel_count(layout));
    // A voice plays several blocks in a row, since all voices together do not fit the cache.
    constexpr std::size_t blocks_in_a_row = 8;
    while (samples.size() >= count) {
        const std::size_t frames = std::min(samples.size() / count, blocks_in_a_row * block_frames);
        const auto block_at = [&](std::size_t first) {
            return Block{static_cast<int>(std::min<std::size_t>(frames - first, block_frames)), sample_rate, layout};
        };
        std::array<Lanes, blocks_in_a_row> channels{};
        for (const Cue& cue : scores.current().cues) {
            for (std::size_t first = 0; first < frames; first += block_frames) {
                cue.voice->add(block_at(first), channels[first / block_frames]);
            }
        }
        for (std::size_t first = 0; first < frames; first += block_frames) {
            write(block_at(first), channels[first / block_frames], samples.subspan(first * count));
        }
        samples = samples.subspan(frames * count);
    }
    std::ranges::fill(samples, 0.0F);
}

}  // namespace dapple::audio
