#include "audio/mix/reverberator.h"

#include <algorithm>
#include <random>

#include "dapple/sound.h"

namespace dapple::audio {
namespace {

// Together the lines hold 0.9 s, which puts modes 1.1 Hz apart: too close to be heard one by one (Schroeder 1962).
constexpr double shortest_line = 0.025;
constexpr double longest_line = 0.1;
constexpr std::array diffuser_seconds{0.0029, 0.0047, 0.0079};
constexpr float diffusion = 0.6F;
constexpr double following_seconds = 0.1;

int prime_from(int number) {
    for (int divisor = 2; divisor * divisor <= number; ++divisor) {
        if (number % divisor == 0) {
            return prime_from(number + 1);
        }
    }
    return number;
}

/// Calls `visit` with a pointer, the first frame and the number of frames, once or, where the ring wraps, twice.
template <typename Visit>
void for_each_run(std::vector<float>& ring, int start, int frames, Visit visit) {
    const int length = static_cast<int>(ring.size());
    start -= start >= length ? length : 0;
    const int count = std::min(frames, length - start);
    visit(ring.data() + start, 0, count);
    if (count < frames) {
        visit(ring.data(), count, frames - count);
    }
}

/// A Hadamard transform of four lanes. Two rounds of these make one of sixteen.
void mingle(Lane& first, Lane& second, Lane& third, Lane& fourth, int frames) {
    for (int frame = 0; frame < frames; ++frame) {
        const float sum = first[frame] + second[frame];
        const float difference = first[frame] - second[frame];
        const float other_sum = third[frame] + fourth[frame];
        const float other_difference = third[frame] - fourth[frame];
        first[frame] = sum + other_sum;
        second[frame] = difference + other_difference;
        third[frame] = sum - other_sum;
        fourth[frame] = difference - other_difference;
    }
}

}  // namespace

Reverberator::Reverberator(int mixer_rate, unsigned seed) : sample_rate(mixer_rate) {
    std::mt19937 generator(seed);
    const auto share = [&] { return static_cast<double>(generator()) / 4294967296.0; };
    const auto sign = [&] { return share() < 0.5 ? -1.0F : 1.0F; };
    const auto make = [&](Line& line, double seconds) {
        line.rings.fill(
            std::vector<float>(prime_from(std::max(static_cast<int>(seconds * sample_rate), block_frames))));
    };
    make(history, longest_line);
    for (int index = 0; index < diffuser_count; ++index) {
        make(diffusers[index], diffuser_seconds[index]);
    }
    for (int index = 0; index < line_count; ++index) {
        Line& line = lines[index];
        make(line, shortest_line * std::pow(longest_line / shortest_line, (index + 0.8 * share()) / line_count));
        line.sign = sign();
        // Input that is spread evenly along the lines finds them as they would be after many laps.
        for (int inlet = 0; inlet < inlets_a_line; ++inlet) {
            const double along = (inlet + (index * 7 % line_count + share()) / line_count) / inlets_a_line;
            inlets[index][inlet] = {static_cast<int>(along * (line.length() - block_frames)), sign()};
        }
    }
}

void Reverberator::follow(const vec4& decay_times, const vec3& direction) {
    target_times = decay_times;
    target_direction = direction;
    if (ringing_seconds <= 0) {
        times = target_times;
        heard_direction = target_direction;
    }
}

// Every delay loses as much as its length calls for, so the response is that of a lossless network, dying away.
void Reverberator::tune() {
    tuned_times = times;
    const vec4 loss_a_sample = std::log(1000.0F) / (times * static_cast<float>(sample_rate));
    const auto kept_after = [&](int samples) { return glm::exp(-loss_a_sample * static_cast<float>(samples)); };
    vec4 energy = 1.0F / (2.0F * loss_a_sample);
    for (Line& diffuser : diffusers) {
        diffuser.gains.last = kept_after(diffuser.length());
        constexpr float square = diffusion * diffusion;
        const vec4 kept = diffuser.gains.last * diffuser.gains.last;
        energy *= square + (1 - square) * (1 - square) * kept / (1.0F - square * kept);
    }
    constexpr float hadamard_scale = 0.25F;
    for (int index = 0; index < line_count; ++index) {
        Line& line = lines[index];
        line.gains.last = hadamard_scale * line.sign * kept_after(line.length());
        const vec4 size = hadamard_scale * glm::sqrt(static_cast<float>(line.length()) / inlets_a_line / energy);
        for (Inlet& inlet : inlets[index]) {
            inlet.gains.last = inlet.sign * size * kept_after(inlet.offset);
        }
    }
}

void Reverberator::diffuse(int band, int frames, Lane& input) {
    for (Line& diffuser : diffusers) {
        for_each_run(diffuser.rings[band], diffuser.cursor, frames,
                     [&, kept = Ramp(diffuser.gains.first[band], diffuser.gains.last[band], frames)](
                         float* ring, int first, int count) {
                         for (int index = 0; index < count; ++index) {
                             const float delayed = ring[index] * kept.at(first + index);
                             // The offset keeps a dying tail out of the slow subnormal numbers.
                             ring[index] = input[first + index] - diffusion * delayed + 1e-18F;
                             input[first + index] = delayed + diffusion * ring[index];
                         }
                     });
    }
}

void Reverberator::circulate(int band, int frames, const Lane& input, Lanes& signals) {
    std::array<Lane, line_count> outputs;  // NOLINT(*-member-init)
    // Input joins as it leaves a line, from one ring that stays in the cache, and not where it would enter each.
    std::vector<float>& earlier = history.rings[band];
    for_each_run(earlier, history.cursor, frames,
                 [&](float* ring, int first, int count) { std::copy_n(&input[first], count, ring); });
    for (int index = 0; index < line_count; ++index) {
        Lane& output = outputs[index];
        for_each_run(lines[index].rings[band], lines[index].cursor, frames,
                     [&](const float* ring, int first, int count) { std::copy_n(ring, count, &output[first]); });
        for (const Inlet& inlet : inlets[index]) {
            for_each_run(earlier, history.cursor + history.length() - inlet.offset, frames,
                         [&, gain = Ramp(inlet.gains.first[band], inlet.gains.last[band], frames)](
                             const float* ring, int first, int count) {
                             for (int frame = 0; frame < count; ++frame) {
                                 output[first + frame] += gain.at(first + frame) * ring[frame];
                             }
                         });
        }
    }
    for (int index = 0; index < line_count; index += 4) {
        mingle(outputs[index], outputs[index + 1], outputs[index + 2], outputs[index + 3], frames);
    }
    // A signal that one line was fed would come back as its own echo. These are equally unlike all sixteen.
    signals = {outputs[0], outputs[5], outputs[10], outputs[15]};
    mingle(signals[0], signals[1], signals[2], signals[3], frames);
    for (int index = 0; index < 4; ++index) {
        mingle(outputs[index], outputs[index + 4], outputs[index + 8], outputs[index + 12], frames);
    }
    for (int index = 0; index < line_count; ++index) {
        Line& line = lines[index];
        // Under a symmetric matrix each path would have a reversed twin of equal sign, and their echoes would stand
        // out.
        const Lane& fed = outputs[(index * 5 + 3) % line_count];
        for_each_run(
            line.rings[band], line.cursor, frames,
            [&, gain = Ramp(line.gains.first[band], line.gains.last[band], frames)](float* ring, int first, int count) {
                for (int frame = 0; frame < count; ++frame) {
                    ring[frame] = gain.at(first + frame) * fed[first + frame];
                }
            });
    }
}

void Reverberator::add(const Block& block, Lanes& bands, bool has_input, Lanes& channels) {
    constexpr double times_until_silent = 1.7;  // 100 dB
    if (has_input && ringing_seconds <= 0) {    // It wakes, and has nothing to glide from
        tune();
        end_block(0);
    }
    ringing_seconds = has_input ? times_until_silent * largest_of(times) : ringing_seconds - block.seconds();
    if (ringing_seconds <= 0) {
        return;
    }
    const float share = block.approach(following_seconds);
    times *= glm::pow(target_times / times, vec4(share));
    if (largest_of(glm::abs(times - tuned_times) / times) > 0.002F) {
        tune();
    }
    const Spread from = spread_for(block.layout, heard_direction);
    heard_direction += (target_direction + 1e-12F - heard_direction) * share;
    const Spread to = spread_for(block.layout, heard_direction);

    Lanes signals;  // NOLINT(*-member-init)
    for (int band = 0; band < band_count; ++band) {
        diffuse(band, block.frames, bands[band]);
        circulate(band, block.frames, bands[band], signals);
        for (int channel = 0; channel < channel_count(block.layout); ++channel) {
            for (int signal = 0; signal < 4; ++signal) {
                const float first = from[channel][signal][band];
                const float last = to[channel][signal][band];
                if (first != 0 || last != 0) {
                    add_ramped(signals[signal], first, last, block.frames, channels[channel]);
                }
            }
        }
    }
    end_block(block.frames);
}

void Reverberator::end_block(int frames) {
    for (auto& of_line : inlets) {
        for (Inlet& inlet : of_line) {
            inlet.gains.first = inlet.gains.last;
        }
    }
    for (const std::span<Line> group : {std::span<Line>(diffusers), std::span(&history, 1), std::span<Line>(lines)}) {
        for (Line& line : group) {
            line.cursor = (line.cursor + frames) % line.length();
            line.gains.first = line.gains.last;
        }
    }
}

}  // namespace dapple::audio
