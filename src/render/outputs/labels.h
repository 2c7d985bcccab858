#pragma once

#include "dapple/outputs.h"
#include "geometry/geometry.h"

namespace dapple {

/// What the rules make of a scene's nodes. It serves until nodes are added or renamed.
struct NodeLabels {
    /// Throws if a pattern matches no node.
    NodeLabels(const Scene& scene, const OutputOptions& options);

    struct Entry {
        Index object = none;  ///< The node itself, or the nearest above it that has a class
        uint class_id = 0;
        uint first_copy_id = 0;
        bool catches_shadows = false;
    };
    std::vector<Entry> nodes;
    std::vector<std::string> class_names{""};
};

/// What each of the device's instances stands for at one moment, for a picture that arrives after the scene has moved
/// on.
class InstanceLabels {
public:
    InstanceLabels(const Geometry& geometry, const Pose& pose, const NodeLabels& labels);

    /// Fills in the ids, their names and the objects, from the device's instance in each pixel.
    void describe(std::span<const uint> seen, Outputs& outputs);

private:
    struct Entry {
        uint object = ABSENT;
        uint material_id = 0;
    };
    std::vector<Entry> instances;
    std::vector<SeenObject> objects;
    std::vector<std::string> material_names{""};
    std::vector<std::string> class_names;
};

}  // namespace dapple
