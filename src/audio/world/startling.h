#pragma once

#include <map>

#include "audio/emitter.h"

namespace dapple::audio {

/// Shy sources fall silent when another's sound is loud where they sit. They take no fright at each other.
class Startling {
public:
    /// `elapsed` is the time since the last call.
    void update(double clock, double elapsed, const Emitters& emitters, const Listener& listener, const Air& air);
    void ask(Tracing& tracing, const Emitters& emitters);
    void learn(const SoundAnswer& answer);

private:
    using Pair = std::pair<const Emitter*, const Emitter*>;  ///< The shy one first

    struct Fright {
        double start = 0;
        double end = 0;
    };

    [[nodiscard]] bool startles(const Emitter& shy, const Emitter& loud, double elapsed, const Air& air) const;

    std::map<const Emitter*, Fright> frights;
    std::map<Pair, float> walls;  ///< The share of the pressure that gets from one to the other
    std::vector<Pair> asked;
    std::size_t first_ray = 0;
};

}  // namespace dapple::audio
