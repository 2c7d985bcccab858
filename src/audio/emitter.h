#pragma once

#include "audio/paths/hearing.h"

namespace dapple::audio {

/// A source while it plays.
struct Emitter {
    Emitter(SoundSource described, const Clip& sound) : source(std::move(described)), clip(&sound) {}

    /// Of pressure, from its volume.
    [[nodiscard]] float gain() const { return std::pow(10.0F, source.volume / 20); }

    SoundSource source;
    const Clip* clip;
    Trail trail;
    Hearing hearing;

    bool keeps_scene_time = false;  ///< Its start is a moment of the scene. Otherwise `played` just runs on
    double played = 0;              ///< Seconds into the clip; negative before it starts
    bool is_audible = false;        ///< Whether it has a claim to a voice
    bool is_retired = false;        ///< It is to be dropped

    // What the world does to it.
    float level = 1;
    float expected_level = 1;  ///< That it competes for a voice with, so that it has one before it is loud
    float pitch = 1;
    bool is_startled = false;

    std::optional<std::size_t> voice;
    std::uint64_t take = 0;
};

using Emitters = std::vector<std::shared_ptr<Emitter>>;

}  // namespace dapple::audio
