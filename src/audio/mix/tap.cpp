#include "audio/mix/tap.h"

#include <algorithm>

#include "audio/clips/filter.h"

namespace dapple::audio {
namespace {

constexpr double gain_seconds = 0.02;  // For each of two stages, which round off the steps between tracings
constexpr double direction_seconds = 0.02;
constexpr double rate_seconds = 0.008;
constexpr double catching_up_seconds = 0.1;
constexpr double fastest_catching_up = 0.01;  // A sixth of a semitone
constexpr double longest_glide = 0.003;       // A metre
constexpr double longest_lag_without_doppler = 0.03;
constexpr double longest_extrapolation = 0.3;  // After this the updates have stalled, and the motion stops
constexpr float silent_gain = 1e-6F;

constexpr int kernel_width = 8;
constexpr int kernel_lead = kernel_width / 2 - 1;
constexpr unsigned phase_bits = 9;  // The rounding is 65 dB below a tone at 8 kHz
constexpr int fastest_step = 12;    // Samples of the clip for each of the output

using Kernel = std::array<float, kernel_width>;

const std::array<Kernel, 1U << phase_bits>& kernels() {
    static const auto table = [] {
        std::array<Kernel, 1U << phase_bits> phases{};
        for (std::size_t phase = 0; phase < phases.size(); ++phase) {
            float sum = 0;
            for (int index = 0; index < kernel_width; ++index) {
                const double offset = index - kernel_lead - static_cast<double>(phase) / phases.size();
                sum += phases[phase][index] = static_cast<float>(windowed_sinc(offset, kernel_width / 2.0, 5.5));
            }
            for (float& weight : phases[phase]) {
                weight /= sum;
            }
        }
        return phases;
    }();
    return table;
}

/// The weighted sum of the bands from sample `first` on. Outside a clip that does not loop it is 0.
void sum_bands(const Clip& clip, std::int64_t first, vec4 gains, const vec4& slope, std::span<float> sums) {
    while (!sums.empty()) {
        const std::int64_t at = clip.loops ? (first % clip.length() + clip.length()) % clip.length() : first;
        const bool is_inside = at >= 0 && at < clip.length();
        const std::int64_t run = at < 0 ? -at : (is_inside ? clip.length() - at : std::ssize(sums));
        const int count = static_cast<int>(std::min<std::int64_t>(run, std::ssize(sums)));
        if (is_inside) {
            const std::array bands{&clip.bands[0][at], &clip.bands[1][at], &clip.bands[2][at], &clip.bands[3][at]};
            const vec4 start = gains;
            const vec4 rise = slope;
            for (int index = 0; index < count; ++index) {
                const auto steps = static_cast<float>(index);
                sums[index] =
                    (bands[0][index] * (start.x + rise.x * steps) + bands[1][index] * (start.y + rise.y * steps)) +
                    (bands[2][index] * (start.z + rise.z * steps) + bands[3][index] * (start.w + rise.w * steps));
            }
        } else {
            std::fill_n(sums.begin(), count, 0.0F);
        }
        first += count;
        gains += slope * static_cast<float>(count);
        sums = sums.subspan(count);
    }
}

/// Adds the samples at `start`, and at each `step` from there, counted from the first one that a kernel can reach.
void interpolate(const float* samples, double start, double step, int frames, Lane& lane) {
    constexpr double one = 4294967296.0;
    constexpr unsigned phase_shift = 32 - phase_bits;
    const auto& table = kernels();
    auto place = static_cast<std::uint64_t>(start * one) + (1U << (phase_shift - 1));
    if (std::abs(step - 1) * frames < 1.0 / table.size()) {
        const Kernel kernel = table[static_cast<std::uint32_t>(place) >> phase_shift];
        samples += place >> 32U;
        for (int frame = 0; frame < frames; ++frame) {
            float sum = 0;
            for (int index = 0; index < kernel_width; ++index) {
                sum += kernel[index] * samples[frame + index];
            }
            lane[frame] += sum;
        }
        return;
    }
    // In two loops, so that each becomes vector code: the first across the kernel, and the second across frames.
    const auto stride = static_cast<std::uint64_t>(step * one);
    std::array<std::array<float, 4>, block_frames> partial;  // NOLINT(*-member-init)
    for (int frame = 0; frame < frames; ++frame, place += stride) {
        const Kernel& kernel = table[static_cast<std::uint32_t>(place) >> phase_shift];
        const float* near = samples + (place >> 32U);
        for (int index = 0; index < 4; ++index) {
            partial[frame][index] = kernel[index] * near[index] + kernel[index + 4] * near[index + 4];
        }
    }
    for (int frame = 0; frame < frames; ++frame) {
        lane[frame] += (partial[frame][0] + partial[frame][1]) + (partial[frame][2] + partial[frame][3]);
    }
}

}  // namespace

void Tap::prepare() {
    kernels();
}

Tap::Tap(const Clip& source, const Arrival& arrival, double played, float source_pitch)
    : clip(&source),
      target(arrival),
      pitch(source_pitch),
      delay(arrival.delay),
      delay_rate(arrival.delay_rate),
      now{.position = played - arrival.delay * source.sample_rate * source_pitch, .direction = arrival.direction} {}

bool Tap::can_follow(const Arrival& arrival, bool with_doppler) const {
    return !fading && arrival.name == target.name &&
           std::abs(arrival.delay - delay) < (with_doppler ? longest_glide : longest_lag_without_doppler);
}

void Tap::follow(const Arrival& arrival, bool with_doppler) {
    target = arrival;
    target_age = 0;
    glides = with_doppler;
    delay_rate = glides ? delay_rate : 0;
}

void Tap::fade_out() {
    fading = true;
    target.gains = vec4(0);
}

bool Tap::has_faded() const {
    return fading && largest_of(now.gains + leading_gains) < silent_gain;
}

void Tap::advance(const Block& block) {
    if (glides) {
        const double lag =
            std::clamp((target.delay - delay) / catching_up_seconds, -fastest_catching_up, fastest_catching_up);
        target_age += block.seconds();
        target.delay_rate = target_age < longest_extrapolation ? target.delay_rate : 0;
        target.delay += target.delay_rate * block.seconds();
        delay_rate += (target.delay_rate + lag - delay_rate) * block.approach(rate_seconds);
        delay += delay_rate * block.seconds();
    }
    now.position += block.frames * (1 - delay_rate) * pitch;
    // The offsets keep what tends to 0 out of the slow subnormal numbers.
    constexpr float offset = 1e-12F;
    const float share = block.approach(gain_seconds);
    leading_gains += (target.gains + offset - leading_gains) * share;
    now.gains += (leading_gains - now.gains) * share;
    now.direction += (target.direction + offset - now.direction) * block.approach(direction_seconds);
}

void Tap::read(double from, double to, const vec4& first_gains, const vec4& last_gains, int frames, Lane& lane) const {
    const double step = std::clamp((to - from) / frames, 1.0 / fastest_step, double{fastest_step});
    const double whole = std::floor(from);
    const int count = static_cast<int>(from - whole + step * frames) + kernel_width + 1;
    const vec4 slope = (last_gains - first_gains) / static_cast<float>(step * frames);
    std::array<float, fastest_step * block_frames + 2 * kernel_width> sums;  // NOLINT(*-member-init)
    sum_bands(*clip, static_cast<std::int64_t>(whole) + clip->margin - kernel_lead,
              first_gains - slope * static_cast<float>(from - whole + kernel_lead), slope,
              std::span(sums).first(count));
    interpolate(sums.data(), from - whole, step, frames, lane);
}

void Tap::add_to_ears(const Block& block, const Moment& before, Lanes& channels) {
    const double samples_a_second = double{pitch} * block.sample_rate;
    for (int side = 0; side < 2; ++side) {
        const Ear first = has_ears ? ears[side] : ear_for(block.layout, side, before.direction);
        ears[side] = now.direction == before.direction ? first : ear_for(block.layout, side, now.direction);
        read(before.position - first.delay * samples_a_second, now.position - ears[side].delay * samples_a_second,
             before.gains * first.gains, now.gains * ears[side].gains, block.frames, channels[side]);
    }
    has_ears = true;
}

bool Tap::add(const Block& block, float source_pitch, Lanes& channels, Lanes& reverberated) {
    pitch = fading ? pitch : source_pitch;    // The voice may have gone to another source
    if (!clip->loops && now.position <= 0) {  // Nothing has arrived yet, and a fade would blunt the attack
        now.gains = leading_gains = target.gains;
    }
    const Moment before = now;
    advance(block);
    const auto margin = static_cast<double>(clip->margin);
    const bool is_outside = now.position < -margin || before.position + margin > static_cast<double>(clip->length());
    if ((!clip->loops && is_outside) || largest_of(before.gains + now.gains) < silent_gain) {
        has_ears = false;
        return false;
    }
    if (target.name == Arrival::reverberant) {
        for (int band = 0; band < band_count; ++band) {
            vec4 chosen(0);
            chosen[band] = 1;
            read(before.position, now.position, before.gains * chosen, now.gains * chosen, block.frames,
                 reverberated[band]);
        }
        return true;
    }
    if (block.layout != SoundLayout::ambisonic) {
        add_to_ears(block, before, channels);
        return false;
    }
    Lane pressure{};
    read(before.position, now.position, before.gains, now.gains, block.frames, pressure);
    const vec4 from = ambisonic_gains(before.direction);
    const vec4 to = ambisonic_gains(now.direction);
    for (int channel = 0; channel < 4; ++channel) {
        add_ramped(pressure, from[channel], to[channel], block.frames, channels[channel]);
    }
    return false;
}

}  // namespace dapple::audio
