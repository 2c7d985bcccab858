#pragma once

#include "audio/mix/mixer.h"
#include "audio/paths/detour.h"
#include "audio/paths/late_sound.h"
#include "audio/paths/mirrors.h"
#include "audio/paths/trail.h"
#include "dapple/sound.h"

namespace dapple::audio {

struct Listener : Mover {
    dmat3 head_from_world{1};
};

/// What all sources share in one tracing.
struct Tracing {
    SoundQuestion question;
    dvec3 listener;
    std::vector<Mirror> mirrors;
    Settings settings;
    std::shared_ptr<const SoundAnswer> answer;
};

/// What rays have found out about the ways from one source to the listener. That changes only with each tracing, but
/// the delays, distances and directions along those ways follow both ends at every update.
class Hearing {
public:
    /// The two steps of asking: all sources take the first before any takes the second.
    void ask_for_sight(Tracing& tracing, const dvec3& source, float source_radius);
    void ask_for_ways(Tracing& tracing);

    void learn(const Tracing& tracing, std::span<const AcousticSurface> surfaces, const Air& air);

    [[nodiscard]] bool is_known() const { return known; }

    /// Fills the cue's arrivals and reverberation, for a source that is heard at 1 from a metre away.
    void cue(const Trail& trail, const Listener& listener, const Air& air, const Settings& settings, Cue& cue) const;

    [[nodiscard]] HeardSource report(const Trail& trail, const Listener& listener, const Air& air,
                                     const Settings& settings) const;

private:
    struct Reflection {
        Mirror mirror;
        vec4 energy{0};  ///< That its surfaces leave
        float length = 0;
        float rank = 0;
    };

    void learn_sight(const SoundAnswer& answer);
    void learn_reflections(const Tracing& tracing, std::span<const AcousticSurface> surfaces, const Air& air);
    void learn_onset(const dvec3& listener, const Air& air);

    // Of the last question.
    bool is_asked = false;
    std::size_t number = 0;
    dvec3 center{0};
    float radius = 0;
    std::size_t first_inner_ray = 0;
    std::vector<TriedMirror> tried;

    bool known = false;
    float visibility = 0;
    vec4 direct_gains{0};
    Detour detour;
    std::vector<Reflection> reflections;
    vec4 spare_energy{0};  ///< Of the reflections that were found and left out
    LateSound late;
    double late_lag = 0;  ///< Seconds after the direct sound
};

}  // namespace dapple::audio
