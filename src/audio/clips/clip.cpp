#include "audio/clips/clip.h"

#include <algorithm>
#include <ranges>

#include "audio/clips/filter.h"
#include "base/log.h"
#include "dapple/sound.h"
#include "scene/context.h"

namespace dapple::audio {
namespace {

constexpr double ringing_seconds = 0.03;  // The lowest crossover has then fallen by 150 dB
constexpr double envelope_seconds = 0.02;
constexpr double longest_clip_seconds = 1200;  // Four bands of it take 0.9 GB

std::int64_t wrapped(std::int64_t index, std::int64_t length) {
    return (index % length + length) % length;
}

std::vector<float> mono_of(const Recording& recording) {
    std::vector<float> mono(recording.frames());
    const auto channels = static_cast<std::size_t>(recording.channels);
    for (std::size_t index = 0; index < recording.samples.size(); ++index) {
        mono[index / channels] += recording.samples[index] / static_cast<float>(channels);
    }
    return mono;
}

/// `step` is the input's samples for each of the output's.
std::vector<float> resampled(const std::vector<float>& input, double step, bool loops) {
    constexpr int half_width = 24;
    constexpr int table_steps = 512;
    static const std::vector<float> kernel = [] {
        std::vector<float> values(half_width * table_steps + 2);
        for (std::size_t index = 0; index < values.size(); ++index) {
            values[index] = static_cast<float>(windowed_sinc(static_cast<double>(index) / table_steps, half_width, 9));
        }
        return values;
    }();
    const std::int64_t length = std::ssize(input);
    std::vector<float> output(std::max<std::int64_t>(std::llround(static_cast<double>(length) / step), 1));
    if (loops) {
        step = static_cast<double>(length) / static_cast<double>(output.size());  // So that the ends still meet
    }
    const double cutoff = 0.92 * std::min(1.0, 1 / step);  // Leaves room for the kernel to fall off below Nyquist
    for (std::size_t index = 0; index < output.size(); ++index) {
        const double center = static_cast<double>(index) * step;
        const auto last = static_cast<std::int64_t>(std::floor(center + half_width / cutoff));
        double sum = 0;
        for (auto at = static_cast<std::int64_t>(std::ceil(center - half_width / cutoff)); at <= last; ++at) {
            const bool is_inside = at >= 0 && at < length;
            if (is_inside || loops) {
                const double place = std::abs(static_cast<double>(at) - center) * cutoff * table_steps;
                const auto entry = static_cast<std::size_t>(place);
                const double weight =
                    kernel[entry] + (kernel[entry + 1] - kernel[entry]) * (place - static_cast<double>(entry));
                sum += input[is_inside ? at : wrapped(at, length)] * weight;
            }
        }
        output[index] = static_cast<float>(sum * cutoff);
    }
    return output;
}

/// Filtering forward and then backward delays nothing, and leaves a remainder that is the matching high pass.
std::vector<float> part_below(std::vector<float> samples, double frequency) {
    for (const double quality : butterworth_qualities) {
        Biquad::low_pass(frequency, quality).apply(samples);
        Biquad::low_pass(frequency, quality).apply(samples | std::views::reverse);
    }
    return samples;
}

std::vector<float> envelope_of(std::span<const float> samples, int sample_rate) {
    std::vector<float> envelope;
    const auto window = static_cast<std::ptrdiff_t>(envelope_seconds * sample_rate);
    for (const auto part : samples | std::views::chunk(window)) {
        double energy = 0;
        for (const float sample : part) {
            energy += double{sample} * sample;
        }
        envelope.push_back(static_cast<float>(std::sqrt(energy / static_cast<double>(part.size()))));
    }
    return envelope;
}

}  // namespace

void validate(const Recording& recording) {
    if (recording.sample_rate < 1 || recording.channels < 1 ||
        recording.samples.size() % static_cast<std::size_t>(recording.channels) != 0) {
        fail("{} samples in {} channels at {} Hz are no sound", recording.samples.size(), recording.channels,
             recording.sample_rate);
    }
    constexpr float loudest_sample = 1e6F;
    if (!std::ranges::all_of(recording.samples, [](float sample) { return std::abs(sample) <= loudest_sample; })) {
        fail("a sample is not a number between {} and {}", -loudest_sample, loudest_sample);
    }
}

Clip::Clip(const Recording& recording, bool looped, int mixer_rate) : sample_rate(mixer_rate), loops(looped) {
    validate(recording);
    if (recording.samples.empty() || recording.seconds() > longest_clip_seconds) {
        fail("it lasts {:g} seconds, and must last more than 0 and at most {}", recording.seconds(),
             longest_clip_seconds);
    }
    std::vector<float> mono = mono_of(recording);
    if (recording.sample_rate != sample_rate) {
        mono = resampled(mono, static_cast<double>(recording.sample_rate) / sample_rate, loops);
    }
    envelope = envelope_of(mono, sample_rate);
    peak = std::ranges::max(envelope);

    const auto ringing = static_cast<std::int64_t>(ringing_seconds * sample_rate);
    margin = loops ? 0 : ringing;
    std::vector<float> rest(mono.size() + 2 * ringing);
    std::ranges::copy(mono, rest.begin() + ringing);
    for (std::int64_t index = 0; loops && index < ringing; ++index) {
        rest[index] = mono[wrapped(index - ringing, std::ssize(mono))];
        rest[ringing + mono.size() + index] = mono[wrapped(index, std::ssize(mono))];
    }
    for (int band = 0; band < band_count; ++band) {
        const std::vector<float> part =
            band + 1 < band_count ? part_below(rest, 2.0 * sound_bands[band] / sample_rate) : rest;
        std::ranges::transform(rest, part, rest.begin(), std::minus());
        bands[band].assign(part.begin() + (ringing - margin), part.end() - (ringing - margin));
        // Gains would take the last of the ringing into the slow subnormal numbers.
        std::ranges::replace_if(bands[band], [](float sample) { return std::abs(sample) < 1e-12F; }, 0.0F);
    }
}

float Clip::loudest(double from, double to) const {
    if (loops) {
        const double laps = std::floor(from / seconds()) * seconds();
        from -= laps;
        to -= laps;
    }
    const std::int64_t count = std::ssize(envelope);
    const auto window_at = [&](double time) {
        return static_cast<std::int64_t>(std::clamp(std::floor(time / envelope_seconds), -1.0, 2.0 * count));
    };
    float most = 0;
    for (std::int64_t index = std::max<std::int64_t>(window_at(from), 0); index <= window_at(to); ++index) {
        most = std::max(most, loops || index < count ? envelope[index % count] : 0);
    }
    return most;
}

std::shared_ptr<const Recording> recording_of(const SoundClip& clip, int synthesis_rate) {
    if (const auto* synthesis = std::get_if<Synthesis>(&clip)) {
        return std::make_shared<Recording>(synthesise(*synthesis, synthesis_rate));
    }
    if (const auto* file = std::get_if<std::filesystem::path>(&clip)) {
        return std::make_shared<Recording>(read_sound(*file));
    }
    return std::get<std::shared_ptr<const Recording>>(clip);
}

const Clip& ClipShelf::clip(const SoundClip& source, bool loops) {
    std::unique_ptr<Clip>& shelved = clips[{source, loops}];
    if (!shelved) {
        const std::shared_ptr<const Recording> recording = recording_of(source, sample_rate);
        const auto* file = std::get_if<std::filesystem::path>(&source);
        shelved = concerning(file != nullptr ? file->string() : "its clip",
                             [&] { return std::make_unique<Clip>(*recording, loops, sample_rate); });
    }
    return *shelved;
}

}  // namespace dapple::audio
