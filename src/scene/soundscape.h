#pragma once

#include "dapple/scene.h"
#include "dapple/soundscape.h"

namespace dapple {

namespace sound_limits {
inline constexpr double least_volume = -200;
inline constexpr double most_volume = 100;
inline constexpr double highest_pitch = 20000;
inline constexpr double least_size = 0.001;
inline constexpr double most_size = 1000;
inline constexpr double coldest = -60;
inline constexpr double hottest = 60;
inline constexpr double fastest_wind = 100;
inline constexpr int most_whistles = 32;
inline constexpr std::size_t most_sources = 65536;
inline constexpr std::size_t most_walkers = 65536;
}  // namespace sound_limits

/// Each throws, naming what is wrong.
void validate(const Synthesis& synthesis);
void validate(const SoundSource& source, const Scene& scene);
void validate(const Soundscape& soundscape, const Scene& scene);
void validate_sample_rate(int sample_rate);

/// The one that the soundscape names for it, or else a guess from its looks.
AcousticMaterial acoustics_of(const Material& material, const Soundscape& soundscape);

}  // namespace dapple
