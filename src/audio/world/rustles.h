#pragma once

#include "audio/emitter.h"
#include "scene/pose.h"

namespace dapple::audio {

/// Plants rustle where a walker passes through them. Rays across its body count the leaves, so any plant that light
/// can meet will do, however it was placed.
class Rustles {
public:
    Rustles(const Soundscape& soundscape, ClipShelf& shelf, Emitters& emitters);

    /// Puts each emitter in the middle of its walker.
    void place(const Pose& pose, const dvec3& listener);

    /// Once the emitters' trails have followed.
    void update();

    void ask(Tracing& tracing);
    void learn(const SoundAnswer& answer, std::span<const AcousticSurface> surfaces);

private:
    struct Walker {
        SoundWalker body;
        std::shared_ptr<Emitter> emitter;
        float leafiness = 0;  ///< The share of its rays that met a leaf
        std::optional<std::size_t> first_ray;
    };

    std::vector<Walker> walkers;
};

}  // namespace dapple::audio
