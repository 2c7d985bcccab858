#pragma once

#include "scene/pose.h"

namespace dapple {

/// Keeps the pose of a scene that plays and is edited. It evaluates only the nodes that are animated or were edited,
/// and those below them.
class Poser {
public:
    /// The scene must outlive this. Only its nodes' transforms and morph weights may change meanwhile.
    Poser(const Scene& source, double time);

    const Pose& at(double time);

    /// As at() left it.
    [[nodiscard]] const Pose& pose() const { return current; }
    [[nodiscard]] double time() const { return posed_time; }

    /// Call it when a node's transform has been edited.
    void note_edit(Index node);

    /// Adds the node and all below it to the list and marks them, but for the subtrees that are marked already.
    void list_subtree(Index node, std::vector<bool>& marked, std::vector<uint>& list) const;

private:
    void sort_by_depth(std::vector<uint>& nodes) const;
    void evaluate(std::span<const uint> nodes);

    const Scene* scene;
    std::vector<const AnimationChannel*> channels;
    IndexLists channels_of;
    IndexLists children;
    std::vector<uint> depths;
    std::vector<uint> animated;  ///< By depth
    std::vector<uint> edited;
    std::vector<bool> is_edited;
    Pose current;
    double posed_time;
};

}  // namespace dapple
