#include "render/resolution/sampling.h"

#include <algorithm>

namespace dapple {
namespace {

float radical_inverse(uint index, uint base) {
    double value = 0;
    for (double digit = 1.0 / base; index > 0; index /= base, digit /= base) {
        value += digit * (index % base);
    }
    return static_cast<float>(value);
}

vec2 jitter_of(uint number) {
    // Halton's points, shifted so that the first is the centre and none lies on the border of an output pixel.
    return glm::fract(vec2(radical_inverse(number, 2), radical_inverse(number, 3)) + 0.5F) - 0.5F + vec2(1.0F / 128, 0);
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
        sampling.stagger = number % 2 == 0 ? 0.25F : -0.25F;
    }
    return sampling;
}

}  // namespace dapple
