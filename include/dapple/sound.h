#pragma once

#include <functional>
#include <memory>
#include <span>

#include "dapple/renderer.h"
#include "dapple/soundscape.h"

// Sound, traced through a renderer's world by the tracer that light uses.
namespace dapple {

/// Left and right; or for ambisonics W, Y, Z and X with SN3D weights (AmbiX), turning with the listener.
constexpr int channel_count(SoundLayout layout) {
    return layout == SoundLayout::ambisonic ? 4 : 2;
}

/// Reads WAV, FLAC or Ogg.
Recording read_sound(const std::filesystem::path& file);

/// Writes .wav or .flac with 24 bits, or .ogg. The file appears only when it is complete.
void write_sound(const std::filesystem::path& file, const Recording& recording);

/// Throws unless write_sound() knows the file's extension.
void check_sound_extension(const std::filesystem::path& file);

Recording synthesise(const Synthesis& synthesis, int sample_rate = 48000);

/// One source, as the listener hears it.
struct HeardSource {
    std::string name;
    Double3 position{0, 0, 0};
    float visibility = 1;  ///< The share of it that nothing hides
    Float4 direct{};       ///< Gains of pressure in each band, here and below. 1 is as from a metre away
    Float4 diffracted{};
    std::vector<Double3> bends;  ///< Of the way around, from the listener on
    int reflections = 0;
    Float4 reverberant{};
    Float4 reverberation_time{};  ///< Seconds
    bool startled = false;
};

/// The live sound of a renderer's scene. mix() belongs to one thread, and all else to the one that uses the renderer.
class Sound {
public:
    /// The renderer must outlive this, and keep its scene. Reads the sources' files.
    Sound(Renderer& renderer, SoundLayout layout, int sample_rate = 48000);
    Sound(const Sound&) = delete;
    Sound& operator=(const Sound&) = delete;
    ~Sound();

    /// Call it after each frame: the listener is at its viewpoint, `interval` seconds after the last call. Every
    /// `sound.interval` it sends rays, whose answers a later call takes up. A cut is a jump, with no Doppler shift.
    void update(const Frame& frame, const Settings& settings);

    /// Adds a source, whose `start` counts from now. One that does not loop is dropped when it has died away.
    void play(SoundSource source);

    /// Fades out the sources of this name, and drops them.
    void stop(std::string_view name);

    /// Fills the span with interleaved samples. It never locks, allocates or waits.
    void mix(std::span<float> samples) noexcept;

    /// The sources that have a voice.
    [[nodiscard]] std::vector<HeardSource> heard() const;

    struct State;

private:
    std::unique_ptr<State> state;
};

/// A stretch of a scene, and where the listener is meanwhile.
struct SoundTake {
    std::function<Viewpoint(double)> listener;  ///< At a time
    double start = 0;
    double seconds = 1;
    int sample_rate = 48000;
};

/// Whether there is anything to hear.
bool has_sound(const Scene& scene);

/// duration(), or until the last sound that does not loop has played and had two seconds to die away. It reads them.
double duration_with_sound(const Scene& scene);

/// Sample n is at start + n / sample_rate seconds. It moves the renderer's world, so the next frame should be a cut.
Recording record_sound(Renderer& renderer, const SoundTake& take, const Settings& settings,
                       const Progress& progress = {});

struct ImpulseResponse {
    Recording recording;  ///< Of one sample of 1, as heard from a metre away, that leaves the source at sample 0
    /// Seconds for the reflections to fall by 60 dB, from their fall between 5 and 35 dB; 0 if there are none.
    float reverberation_time = 0;  ///< From 250 to 4,000 Hz
    Float4 band_times{};           ///< In the octave around each of `sound_bands`
};

/// In the scene as it stands at the frame's time, heard at its viewpoint. Only the source's place and radius count.
ImpulseResponse impulse_response(Renderer& renderer, const Frame& frame, const SoundSource& source,
                                 const Settings& settings, int sample_rate = 48000);

}  // namespace dapple
