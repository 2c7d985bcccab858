#pragma once

#include <random>

#include "audio/emitter.h"

namespace dapple::audio {

/// Wind whistles where it blows through a narrow gap between two faces. Rays from random points of the geometry find
/// such faces, and more rays check at every tracing that the gap is still there, and open to the wind.
class Whistles {
public:
    explicit Whistles(const Soundscape& described) : soundscape(&described) {}

    void update(double clock, const dvec3& steady_wind);
    void ask(Tracing& tracing, const Geometry& geometry, std::span<const AcousticSurface> surfaces);
    void learn(const Tracing& tracing, std::span<const AcousticSurface> surfaces, ClipShelf& shelf, Emitters& emitters);

private:
    struct Gap {
        dvec3 middle{0};
        dvec3 across{0};  ///< From one face to the other
        double width = 0;
        std::shared_ptr<Emitter> emitter;
    };

    void search(Tracing& tracing, const Geometry& geometry, std::span<const AcousticSurface> surfaces);
    void check(const Gap& gap, Feelers& feelers) const;
    void note_found(std::span<const Touch> touches, std::span<const AcousticSurface> surfaces);

    const Soundscape* soundscape;
    dvec3 wind{0};
    std::mt19937 generator;
    std::vector<Gap> gaps;      ///< Those that sound come first
    std::vector<Gap> searched;  ///< Points on one face, whose rays are under way
    std::size_t first_ray = 0;
};

}  // namespace dapple::audio
