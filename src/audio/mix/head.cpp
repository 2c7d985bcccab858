#include "audio/mix/head.h"

#include <algorithm>

#include "dapple/soundscape.h"

namespace dapple::audio {
namespace {

constexpr float pi = std::numbers::pi_v<float>;
constexpr float head_radius_in_seconds = 0.0875F / 343;

/// The shadow of a rigid sphere, as one pole and one zero (Brown and Duda 1998). The angle is from the ear's axis.
vec4 head_shadow(float angle) {
    constexpr float deepest_at = 150.0F / 180;
    const float zero = 1.05F + 0.95F * std::cos(angle / deepest_at);
    const vec4 turns = to_glm(sound_bands) * (pi * head_radius_in_seconds);
    return glm::sqrt((1.0F + zero * zero * turns * turns) / (1.0F + turns * turns));
}

Ear human_ear(float toward_ear, float behind) {
    constexpr vec4 lost_from_behind(0, 0, 0.2F, 0.45F);  // To the outer ear, which is what tells front from back
    const float angle = std::acos(toward_ear);
    // Straight to a lit ear, and round the sphere to a hidden one (Woodworth 1938).
    return {.delay = head_radius_in_seconds * (toward_ear > 0 ? -toward_ear : angle - pi / 2),
            .gains = head_shadow(angle) / head_shadow(pi / 2) * (1.0F - lost_from_behind * behind)};
}

/// One of a pair of directional microphones as far apart as ears, with the same total power from every side.
Ear microphone(float toward_ear) {
    constexpr float separation = 0.9F;  // 13 dB for a sound from one side
    return {.delay = -head_radius_in_seconds * toward_ear, .gains = vec4(std::sqrt(1 + separation * toward_ear))};
}

}  // namespace

Ear ear_for(SoundLayout layout, int side, const vec3& direction) {
    const float toward_ear = std::clamp(side == 0 ? -direction.x : direction.x, -1.0F, 1.0F);
    return layout == SoundLayout::binaural ? human_ear(toward_ear, std::max(direction.z, 0.0F))
                                           : microphone(toward_ear);
}

vec4 ambisonic_gains(const vec3& direction) {
    return {1, -direction.x, direction.y, -direction.z};
}

Spread spread_for(SoundLayout layout, const vec3& direction) {
    const float directed = std::min(glm::dot(direction, direction), 1.0F);
    Spread spread{};
    if (layout == SoundLayout::ambisonic) {
        const vec4 gains = ambisonic_gains(direction);
        for (int channel = 0; channel < 4; ++channel) {
            spread[channel][channel] = vec4(std::sqrt((1 - directed) / 3));
            spread[channel][0] = vec4(gains[channel]);
        }
        return spread;
    }
    constexpr vec4 diffuse_coherence(0.9F, 0.3F, 0, 0);  // Of two ears in sound from all around
    const vec4 coherence = glm::min(glm::mix(diffuse_coherence, vec4(1), directed), 1.0F);
    for (int side = 0; side < 2; ++side) {
        const vec4 gains = ear_for(layout, side, direction).gains;
        spread[side][0] = gains * glm::sqrt((1.0F + coherence) / 2.0F);
        spread[side][1] = gains * glm::sqrt((1.0F - coherence) / 2.0F) * (side == 0 ? 1.0F : -1.0F);
    }
    return spread;
}

}  // namespace dapple::audio
