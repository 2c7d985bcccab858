// Sounds made from noise and sine waves. Each is made on a ring of samples, so it loops without a seam.
#include <algorithm>
#include <random>

#include "audio/clips/filter.h"
#include "base/log.h"
#include "dapple/sound.h"
#include "scene/soundscape.h"

namespace dapple::audio {
namespace {

/// A voice in a quiet talk, a metre away: 74 dB.
constexpr double usual_pressure = 0.1;

class SampleRing {
public:
    SampleRing(double seconds, int rate, int seed)
        : samples(std::max<std::int64_t>(std::llround(seconds * rate), 1)), sample_rate(rate), generator(seed) {}

    [[nodiscard]] double seconds() const { return static_cast<double>(samples.size()) / sample_rate; }

    /// Not by a standard distribution, whose numbers differ between libraries.
    double between(double least, double most) {
        return least + (most - least) * static_cast<double>(generator()) / 4294967296.0;
    }
    double noise() { return between(-1, 1); }

    /// The nearest frequency that fits the ring a whole number of times.
    [[nodiscard]] double fitted(double hertz) const { return std::max(std::round(hertz * seconds()), 1.0) / seconds(); }

    /// `wave` takes the seconds since `start`.
    template <typename Wave>
    void add(double start, double duration, Wave wave) {
        const auto first = static_cast<std::size_t>(start * sample_rate);
        for (std::size_t index = 0; static_cast<double>(index) < std::round(duration * sample_rate); ++index) {
            samples[(first + index) % samples.size()] +=
                static_cast<float>(wave(static_cast<double>(index) / sample_rate));
        }
    }

    /// A sine that starts at once and dies away, with its pitch rising by `glide` for each time constant.
    void ring(double start, double hertz, double decay, double size, double glide = 0) {
        if (hertz * (1 + time_constants * glide) < 0.45 * sample_rate) {
            add(start, time_constants * decay, [&](double time) {
                return size * std::exp(-time / decay) *
                       std::sin(full_turn * hertz * time * (1 + glide * time / (2 * decay)));
            });
        }
    }

    /// Noise in a band, which swells and dies away.
    void burst(double start, double hertz, double quality, double attack, double decay, double size) {
        Biquad filter = Biquad::band_pass(hertz / sample_rate, quality);
        add(start, time_constants * decay, [&](double time) {
            return filter(
                static_cast<float>(size * noise() * (1 - std::exp(-time / attack)) * std::exp(-time / decay)));
        });
    }

    /// Steady noise in a band, with this root mean square.
    void hiss(double hertz, double quality, double size) {
        std::vector<float> white(samples.size());
        std::ranges::generate(white, [&] { return static_cast<float>(noise()); });
        Biquad filter = Biquad::band_pass(hertz / sample_rate, quality);
        filter.apply(std::vector(white));  // The first lap leaves the filter as the second must find it
        filter.apply(white);
        const double scale = size / root_mean_square(white);
        std::ranges::transform(samples, white, samples.begin(),
                               [&](float sample, float added) { return static_cast<float>(sample + scale * added); });
    }

    template <typename Event>
    void scatter(double events_a_second, Event event) {
        for (int count = 0; count < events_a_second * seconds(); ++count) {
            event(between(0, seconds()));
        }
    }

    Recording with_mean_pressure(double pressure) { return scaled(pressure / root_mean_square(samples)); }

    Recording with_peak(double pressure) {
        const auto [least, most] = std::ranges::minmax(samples);
        return scaled(pressure / std::max({-least, most, 1e-20F}));
    }

private:
    static constexpr double time_constants = 9;  // After which a sound has fallen by 78 dB

    static double root_mean_square(std::span<const float> values) {
        double energy = 1e-20;
        for (const float value : values) {
            energy += double{value} * value;
        }
        return std::sqrt(energy / static_cast<double>(values.size()));
    }

    Recording scaled(double factor) {
        for (float& sample : samples) {
            sample *= static_cast<float>(factor);
        }
        return {.sample_rate = sample_rate, .samples = std::move(samples)};
    }

    std::vector<float> samples;
    int sample_rate;
    std::mt19937 generator;
};

Recording tone(SampleRing ring, double pitch) {
    ring.add(0, ring.seconds(),
             [hertz = ring.fitted(pitch)](double time) { return std::sin(full_turn * hertz * time); });
    return ring.with_mean_pressure(usual_pressure);
}

Recording white_noise(SampleRing ring) {
    ring.add(0, ring.seconds(), [&](double /*time*/) { return ring.noise(); });
    return ring.with_mean_pressure(usual_pressure);
}

Recording click(SampleRing ring) {
    ring.add(0, ring.seconds(), [](double time) { return time == 0 ? 1 : 0; });
    return ring.with_peak(1);
}

/// A church bell's partials: hum, prime, minor third, fifth, nominal and above. Each is a slowly beating pair.
Recording bell(SampleRing ring, double pitch) {
    for (const double ratio : {0.5, 1.0, 1.2, 1.5, 2.0, 2.51, 2.67, 3.01, 4.17, 5.43, 6.8}) {
        const double decay = ring.seconds() / 9 / std::sqrt(2 * ratio);
        const double size = ring.between(0.5, 1) / (1 + 0.3 * ratio);
        ring.ring(0, pitch * ratio, decay, size);
        ring.ring(0, pitch * ratio + ring.between(0.6, 2.5), decay, 0.4 * size);
    }
    ring.burst(0, 6 * pitch, 1, 0.0003, 0.006, 2);
    return ring.with_peak(0.8);
}

/// Phrases of repeated syllables, each a glide with a trill on it.
Recording bird(SampleRing ring, double pitch) {
    double start = ring.between(0, 0.3);
    while (start < ring.seconds() - 1.2) {
        const double length = ring.between(0.04, 0.16);
        const double from = pitch * ring.between(0.75, 1.3);
        const double to = pitch * ring.between(0.7, 1.4);
        const double trill = ring.between(25, 70);
        const double trill_depth = std::max(ring.between(-0.05, 0.07), 0.0) * pitch / trill;
        for (int repeats = static_cast<int>(ring.between(2, 6)); repeats > 0; --repeats) {
            ring.add(start, length, [&, size = ring.between(0.6, 1)](double time) {
                const double phase = full_turn * time * std::lerp(from, to, time / (2 * length)) +
                                     trill_depth * std::sin(full_turn * trill * time);
                const double swell = std::sin(std::numbers::pi * time / length);
                return size * swell * swell * (std::sin(phase) + 0.08 * std::sin(2 * phase));
            });
            start += length + 0.04;
        }
        start += ring.between(0.15, 0.7);
    }
    return ring.with_peak(0.2);
}

/// Two steps a second, each a heel and then a sole.
Recording footsteps(SampleRing ring) {
    for (int step = 0; step < 2 * ring.seconds(); ++step) {
        const double start = 0.5 * step + ring.between(0, 0.02);
        const double size = ring.between(0.7, 1);
        ring.ring(start, ring.between(85, 110), 0.016, 0.35 * size);
        ring.burst(start, ring.between(900, 1500), 0.8, 0.0005, 0.009, 2 * size);
        ring.burst(start + ring.between(0.06, 0.09), ring.between(2000, 3000), 0.7, 0.008, 0.02, 0.4 * size);
    }
    return ring.with_peak(0.3);
}

/// A blast wave (Friedlander 1946), and the roar behind it.
Recording shot(SampleRing ring) {
    constexpr double positive_phase = 0.0012;
    ring.add(0, 0.02, [](double time) { return (1 - time / positive_phase) * std::exp(-time / positive_phase); });
    ring.burst(0, 1800, 0.4, 0.0002, 0.018, 1.5);
    ring.burst(0, 160, 0.7, 0.002, 0.05, 4);
    return ring.with_peak(1);
}

/// Fibres that give way faster and faster, and the thud of the break.
Recording crack(SampleRing ring) {
    constexpr double moment = 0.06;
    for (int fibre = 0; fibre < 90; ++fibre) {
        const double offset = std::pow(ring.between(0, 1), 3) * (fibre % 4 == 0 ? -moment : 0.6);
        ring.burst(moment + offset, ring.between(700, 4500), 3, 0.0001, ring.between(0.001, 0.005),
                   ring.between(0.5, 4) * std::exp(-5 * std::abs(offset)));
    }
    ring.ring(moment, 95, 0.05, 0.6);
    return ring.with_peak(1);
}

Recording engine(SampleRing ring, double pitch) {
    const double cycle = ring.fitted(pitch / 2);  // A four-stroke's odd firings differ from its even ones
    for (int harmonic = 1; harmonic <= 40 && harmonic * cycle < 12000; ++harmonic) {
        const double size = ring.between(0.5, 1) * (harmonic % 2 == 0 ? 1 : 0.3) / harmonic;
        ring.add(0, ring.seconds(), [&, phase = ring.between(0, full_turn)](double time) {
            return size * std::sin(full_turn * cycle * harmonic * time + phase);
        });
    }
    ring.hiss(900, 0.5, 0.04);
    return ring.with_mean_pressure(usual_pressure);
}

/// Bubbles, which ring higher and shorter the smaller they are, and rise in pitch (van den Doel 2005).
Recording water(SampleRing ring) {
    ring.scatter(500, [&](double start) {
        const double hertz = 350 * std::exp2(4 * std::sqrt(ring.between(0, 1)));
        const double decay = 1 / (0.043 * hertz + 0.0014 * std::pow(hertz, 1.5));
        ring.ring(start, hertz, decay, std::pow(ring.between(0, 1), 3) * std::sqrt(1000 / hertz), 0.04);
    });
    ring.hiss(1500, 0.4, 0.04);
    return ring.with_mean_pressure(0.3 * usual_pressure);
}

/// Small, sharp events of very unequal size over a bed of noise: embers, drops or leaves.
struct Patter {
    double events_a_second;
    double lowest_hertz;
    double highest_hertz;
    double attack;
    double decay;
    double bed_hertz;
    double bed_size;
};

Recording patter(SampleRing ring, const Patter& kind) {
    ring.scatter(kind.events_a_second, [&](double start) {
        const double hertz = ring.between(kind.lowest_hertz, kind.highest_hertz);
        const double decay = kind.decay * ring.between(0.4, 1.6);
        ring.burst(start, hertz, 1.2, kind.attack, decay, std::pow(ring.between(0, 1), 4));
    });
    ring.hiss(kind.bed_hertz, 0.5, kind.bed_size);
    return ring.with_mean_pressure(0.2 * usual_pressure);
}

/// A tone that wavers in pitch and strength, as the eddies that make it do.
Recording whistle(SampleRing ring, double pitch) {
    ring.hiss(pitch, 20, 0.3);
    ring.hiss(2 * pitch, 30, 0.06);
    const double hertz = ring.fitted(pitch);
    const std::array wavers{ring.fitted(1.3), ring.fitted(3.1), ring.fitted(7.7)};
    ring.add(0, ring.seconds(), [&](double time) {
        double phase = full_turn * hertz * time;
        double size = 1;
        for (const double waver : wavers) {
            phase += 0.003 * hertz / waver * std::sin(full_turn * waver * time);
            size += 0.12 * std::sin(full_turn * waver * time + waver);
        }
        return size * std::sin(phase);
    });
    return ring.with_mean_pressure(usual_pressure);
}

}  // namespace
}  // namespace dapple::audio

namespace dapple {

Recording synthesise(const Synthesis& synthesis, int sample_rate) {
    using namespace audio;
    validate(synthesis);
    validate_sample_rate(sample_rate);
    const auto lasting = [&](double seconds) { return SampleRing(seconds, sample_rate, synthesis.seed); };
    const auto pitch_or = [&](double own) { return synthesis.pitch > 0 ? synthesis.pitch : own; };
    switch (synthesis.timbre) {
        case Timbre::tone:
            return tone(lasting(2), pitch_or(440));
        case Timbre::noise:
            return white_noise(lasting(4));
        case Timbre::click:
            return click(lasting(1));
        case Timbre::bell:
            return bell(lasting(8), pitch_or(440));
        case Timbre::bird:
            return bird(lasting(9 + synthesis.seed % 5), pitch_or(3400));
        case Timbre::footsteps:
            return footsteps(lasting(4));
        case Timbre::shot:
            return shot(lasting(0.5));
        case Timbre::crack:
            return crack(lasting(0.8));
        case Timbre::engine:
            return engine(lasting(2), pitch_or(70));
        case Timbre::water:
            return water(lasting(7));
        case Timbre::fire:
            return patter(lasting(7), {30, 900, 6000, 0.0001, 0.002, 90, 0.008});
        case Timbre::rain:
            return patter(lasting(5), {900, 1500, 9000, 0.0001, 0.001, 2500, 0.02});
        case Timbre::leaves:
            return patter(lasting(5), {260, 2000, 8000, 0.004, 0.008, 3500, 0.008});
        case Timbre::whistle:
            return whistle(lasting(6), pitch_or(700));
    }
    fail("there is no timbre {}", static_cast<int>(synthesis.timbre));
}

}  // namespace dapple
