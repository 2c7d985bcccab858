#pragma once

#include <map>
#include <optional>

#include "dapple/effects.h"
#include "physics/cut.h"
#include "physics/tumble.h"

// Breaking is played ahead of time into one of the scene's animations. So any moment can be rendered alone, and the
// pieces are ordinary moving nodes to the rasteriser, the tracers and the sound.
namespace dapple {

/// One way of cutting one shape, and the nodes that can show its pieces.
struct WreckKind {
    std::vector<CutPiece> pieces;  ///< Their meshes have gone to the scene
    Bounds bounds;
    std::size_t first_channel = 0;  ///< Then the translation, rotation and scale of each piece of each set
    std::size_t sets = 0;
};

struct BreakableNode {
    Index node = none;
    std::size_t kind = 0;
    std::vector<Index> shown_by;    ///< The nodes that hold its meshes
    std::size_t first_channel = 0;  ///< Then the scale of each of those
};

/// What one blow has done.
struct Wreck {
    Blow blow;
    std::size_t kind = 0;
    Index node = none;  ///< Among Wreckage::nodes; or none for a plant
    std::uint64_t plant = 0;
    dmat4 world_from_whole{1};
    std::shared_ptr<const std::vector<std::vector<BodyPose>>> poses;  ///< Of each piece, from the whole's origin
};

struct Wreckage {
    std::size_t animation = 0;
    std::vector<WreckKind> kinds;
    std::vector<BreakableNode> nodes;
    std::map<std::pair<Index, Index>, std::size_t> plant_kinds;  ///< By species and mesh
    std::vector<Wreck> wrecks;                                   ///< In order of time
};

/// Finds what the blow breaks among all that is still whole, and how its pieces fall.
std::optional<Wreck> wreck_by(const Blow& blow, const Scene& scene, const Wreckage& wreckage, uint seed);

/// Adds a blow to a prepared scene, and returns whether it broke anything. The animation keeps its channels, with
/// other keys. A broken plant is removed from the landscape from the blow's time on.
bool strike(Scene& scene, const Blow& blow);

}  // namespace dapple
