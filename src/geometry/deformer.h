#pragma once

#include <map>

#include "geometry/deform.h"
#include "gpu/frame_graph.h"
#include "scene/pose.h"

namespace dapple {

inline bool is_skinned(const Node& node, const Primitive& primitive) {
    return node.skin != none && !primitive.influences.empty();
}

/// world_from_anchor: the frame that a skin's vertices are written in.
dmat4 skin_anchor(const Skin& skin, const Pose& pose);

/// Morphs and skins vertices on the device.
class Deformer {
public:
    struct Job {
        const Primitive* primitive = nullptr;
        dvec3 center{0};  ///< What was subtracted from the rest positions
        Streams rest{};
        Streams posed{};
        Buffer<vec3> positions;
        Buffer<uint> directions;
    };

    /// Moves the posed positions to the previous ones, and writes new ones.
    void apply(FrameGraph& graph, const Scene& scene, const Pose& pose, Index node, const Job& job);

private:
    struct Rig {
        Buffer<Influence> influences;
        Buffer<Displacement> displacements;
    };
    static Rig upload_rig(FrameGraph& graph, const Primitive& primitive);

    std::map<const Primitive*, Rig> rigs;
};

}  // namespace dapple
