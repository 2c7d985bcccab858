#pragma once

#include "audio/stage.h"
#include "audio/voices.h"
#include "audio/world/rustles.h"
#include "audio/world/startling.h"
#include "audio/world/whistles.h"

namespace dapple::audio {

/// Follows a scene's sources and its listener, has the ways between them traced, and tells the mixer what to play.
class Conductor {
public:
    enum class Pace {
        live,     ///< It never waits for the device, and takes up answers when they have come
        offline,  ///< It waits for each, so that the result repeats
    };

    Conductor(Renderer& renderer, Soundscape described, SoundLayout layout, int sample_rate, Pace chosen_pace);

    void update(const Frame& frame, const Settings& settings);
    void play(SoundSource source);
    void stop(std::string_view name);
    [[nodiscard]] std::vector<HeardSource> heard() const;

    Mixer mixer;

private:
    void move(const Frame& frame, bool scene_has_jumped);
    void keep_time(Emitter& emitter, const Frame& frame, bool scene_has_jumped);
    [[nodiscard]] dvec3 wind() const;

    void trace(const Frame& frame);
    void ask(const Geometry& geometry);
    void learn();
    void write_score();

    SoundStage stage;
    const Soundscape soundscape;
    const Pace pace;
    const Air air;
    ClipShelf shelf;
    Emitters emitters;
    VoicePool voices;
    MirrorFinder mirror_finder;
    Rustles rustles;
    Whistles whistles;
    Startling startling;
    std::vector<AcousticSurface> surfaces;

    Settings settings;
    double clock = 0;  ///< The sum of the frames' intervals, which runs on while the scene is paused
    std::optional<double> scene_time;
    Trail listener_trail;
    Listener listener;

    double next_tracing = 0;
    uint tracings = 0;
    PathsUnderWay under_way;
    std::optional<Tracing> tracing;  ///< That is under way
    Emitters traced;                 ///< By it
};

}  // namespace dapple::audio

namespace dapple {

struct Sound::State : audio::Conductor {
    using Conductor::Conductor;
};

}  // namespace dapple
