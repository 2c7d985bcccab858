#include "render/resolution/sampling.h"

#include <algorithm>

namespace dapple {
namespace {

/// Flips each bit by a hash of the bits below it (Laine and Karras 2011).
uint flipped_by_lower_bits(uint bits, uint key) {
    bits += key;
    for (const uint factor : {0x6C50B47CU, 0xB82F1E52U, 0xC7AFE638U, 0x8D22F6E6U}) {
        bits ^= bits * factor;
    }
    return bits;
}

float mirrored_fraction(uint bits) {
    float fraction = 0;
    for (int bit = 0; bit < 20; ++bit) {
        fraction += std::ldexp(static_cast<float>((bits >> bit) & 1U), -1 - bit);
    }
    return fraction;
}

/// Sobol's points, so that each run of 4 frames visits every quarter of a pixel, each of 16 every sixteenth, and so on.
/// Owen's scrambling keeps that, and leaves no rhythm that a steadily moving wire could slip through.
vec2 jitter_of(uint number) {
    uvec2 bits(number, 0);
    for (uint direction = 1; number != 0; number >>= 1U, direction ^= direction << 1U) {
        bits.y ^= (number & 1U) * direction;
    }
    const auto scrambled = [](uint value, uint key) {
        // The first point stays at the centre.
        return mirrored_fraction(flipped_by_lower_bits(value, key) ^ flipped_by_lower_bits(0, key) ^ 1U);
    };
    constexpr float off_borders = 1.0F / 4096;  // Of the output's pixels
    return vec2(scrambled(bits.x, 0x9E3779B9U), scrambled(bits.y, 0x7F4A7C15U)) - 0.5F + off_borders;
}

/// Per axis, at scale 1.
vec2 samples_per_pixel(AntiAliasing method, int samples) {
    if (method == AntiAliasing::supersampled) {
        const float across = std::ceil(std::sqrt(static_cast<float>(samples)));
        return {across, std::round(static_cast<float>(samples) / across)};
    }
    return {method == AntiAliasing::checkerboard ? 0.5F : 1.0F, 1};
}

}  // namespace

float highest_scale(const Settings& settings, Size output) {
    // Smaller pixels hide more of what upscaling loses, so the rays grow more slowly than the output does.
    constexpr double pixels_of_4k = 3840.0 * 2160;
    const double automatic =
        std::clamp(0.5 * std::cbrt(pixels_of_4k / static_cast<double>(output.area())), 1.0 / 3, 1.0);
    return settings.automatic_scale ? static_cast<float>(automatic) : settings.scale;
}

Sampling sampling_of(const Frame& frame, const Settings& settings, float scale, uint number) {
    const AntiAliasing method = frame.upscaler ? AntiAliasing::temporal : settings.anti_aliasing;
    const vec2 density = samples_per_pixel(method, settings.aa_samples);
    const auto size_at = [&](float share) {
        const uvec2 pixels = glm::max(glm::round(vec2(to_glm(frame.size)) * density * share), 1.0F);
        return Size{pixels.x, pixels.y};
    };
    Sampling sampling{.method = method,
                      .size = size_at(scale),
                      .largest = size_at(highest_scale(settings, frame.size)),
                      .scale = scale * std::sqrt(density.x * density.y)};
    if (method == AntiAliasing::temporal) {
        sampling.jitter = jitter_of(number);
    } else if (method == AntiAliasing::checkerboard) {
        sampling.jitter = jitter_of(number / 2) * density;
        sampling.stagger = {number % 2 == 0 ? 0.25F : -0.25F, 0};
    } else if (method == AntiAliasing::supersampled) {
        sampling.stagger = {0.25F, -0.25F};  // A rotated grid
    }
    return sampling;
}

}  // namespace dapple
