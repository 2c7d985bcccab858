#pragma once

#include <array>
#include <cmath>
#include <numbers>
#include <span>

namespace dapple::audio {

inline constexpr double full_turn = 2 * std::numbers::pi;

/// Two poles and two zeros, by the bilinear transform. Frequencies are in cycles a sample.
class Biquad {
public:
    static Biquad low_pass(double frequency, double quality) { return {frequency, quality, {1, 0, 0}}; }
    static Biquad band_pass(double frequency, double quality) { return {frequency, quality, {0, 1 / quality, 0}}; }
    static Biquad high_pass(double frequency, double quality) { return {frequency, quality, {0, 0, 1}}; }

    float operator()(float input) {
        // The offset keeps a dying signal out of the slow subnormal numbers.
        const double output = zeros[0] * input + state[0] + 1e-30;
        state = {zeros[1] * input - poles[0] * output + state[1], zeros[2] * input - poles[1] * output};
        return static_cast<float>(output);
    }

    template <typename Samples>
    void apply(Samples&& samples) {
        for (float& sample : samples) {
            sample = (*this)(sample);
        }
    }

private:
    /// The analogue filter is (n0 + n1 s + n2 s^2) / (1 + s / quality + s^2).
    Biquad(double frequency, double quality, const std::array<double, 3>& numerator) {
        constexpr double highest = 0.49;
        const double warp = std::tan(std::numbers::pi * std::min(frequency, highest));
        const double scale = 1 / (warp * warp + warp / quality + 1);
        const double even = numerator[0] * warp * warp + numerator[2];
        zeros = {(even + numerator[1] * warp) * scale, 2 * (numerator[0] * warp * warp - numerator[2]) * scale,
                 (even - numerator[1] * warp) * scale};
        poles = {2 * (warp * warp - 1) * scale, (warp * warp - warp / quality + 1) * scale};
    }

    std::array<double, 3> zeros{};
    std::array<double, 2> poles{};
    std::array<double, 2> state{};
};

/// Of the two sections of a fourth-order Butterworth filter.
inline constexpr std::array<double, 2> butterworth_qualities{0.54119610, 1.30656296};

/// An ideal interpolator under a Kaiser window that reaches `half_width` samples to each side.
inline double windowed_sinc(double offset, double half_width, double kaiser_beta) {
    const double share = offset / half_width;
    if (std::abs(share) >= 1) {
        return 0;
    }
    const double angle = std::numbers::pi * offset;
    return (offset == 0 ? 1 : std::sin(angle) / angle) *
           std::cyl_bessel_i(0.0, kaiser_beta * std::sqrt(1 - share * share)) / std::cyl_bessel_i(0.0, kaiser_beta);
}

}  // namespace dapple::audio
