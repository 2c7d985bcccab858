#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "dapple/types.h"

// What a scene says about sound, as plain data. A sample of 1 is a pressure of one pascal, which is 94 dB.
namespace dapple {

/// Sound is followed in four bands, each two octaves wide. These are their middles, in hertz.
inline constexpr Float4 sound_bands{125, 500, 2000, 8000};

struct Recording {
    int sample_rate = 48000;
    int channels = 1;
    std::vector<float> samples;  ///< Interleaved

    [[nodiscard]] std::size_t frames() const { return samples.size() / static_cast<std::size_t>(channels); }
    [[nodiscard]] double seconds() const { return static_cast<double>(frames()) / sample_rate; }
};

enum class Timbre {
    tone,
    noise,
    click,
    bell,
    bird,
    footsteps,
    shot,
    crack,
    engine,
    water,
    fire,
    rain,
    leaves,
    whistle
};

/// A sound that needs no file.
struct Synthesis {
    Timbre timbre = Timbre::tone;
    float pitch = 0;  ///< Hertz, for a timbre that has one; 0 for its own
    int seed = 0;

    auto operator<=>(const Synthesis&) const = default;
};

/// What a source plays. A file is read when it is first needed. Several channels are averaged.
using SoundClip = std::variant<Synthesis, std::filesystem::path, std::shared_ptr<const Recording>>;

/// A source that falls silent near a loud sound, as a bird does.
struct Shyness {
    float level = 70;   ///< Decibels, where it sits, that startle it
    float silence = 5;  ///< Seconds of quiet that it then waits for
};

struct SoundSource {
    std::string name;
    SoundClip clip;
    Index node = none;          ///< That it moves with
    Double3 position{0, 0, 0};  ///< In the node, or without one in the world
    float volume = 0;           ///< Decibels. At 0, it is heard from a metre away as it is in the clip
    float radius = 0.1F;        ///< It is hidden gradually over this size, and a body within it does not hide it
    bool loops = true;
    std::optional<double>
        start;  ///< Seconds into the scene. Without it a loop has always played, and others start at 0
    std::optional<Shyness> shyness;
};

/// Shares of the sound energy that meets a surface, in each band.
struct AcousticMaterial {
    Float4 absorption{0.1F, 0.1F, 0.1F, 0.1F};  ///< All that is not reflected
    Float4 transmission{1e-3F, 1e-4F, 1e-5F,
                        1e-6F};  ///< What comes out behind a sheet, or behind both faces of a solid
    float scattering = 0.2F;     ///< Of what is reflected, the part that is not mirrored
    bool rustles = false;        ///< When a walker passes through it
};

std::span<const std::string_view> acoustic_preset_names();

/// Throws for an unknown name.
AcousticMaterial acoustic_preset(std::string_view name);

/// A body that makes plants rustle: an upright cylinder.
struct SoundWalker {
    Index node = none;  ///< The cylinder stands on it. Without one, it hangs from the listener
    float radius = 0.4F;
    float height = 1.7F;
    float volume = 0;
};

struct Soundscape {
    std::vector<SoundSource> sources;
    std::vector<SoundWalker> walkers;
    /// By the name of a Material. Any other is glass or foliage if it looks so, or else `default_material`.
    std::map<std::string, AcousticMaterial, std::less<>> materials;
    AcousticMaterial default_material;
    std::optional<Double3> wind;  ///< Metres a second, in place of the weather's
    float gusts = 0.3F;           ///< The share by which the wind's speed rises and falls
    int whistles = 4;             ///< The most gaps that sound at once
    float whistle_volume = 0;
    float temperature = 20;  ///< Of the air, in degrees Celsius
    float humidity = 0.5F;   ///< Relative
    bool air_absorbs = true;
};

}  // namespace dapple
