#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "dapple/scene.h"
#include "geometry/crowd_table.h"

namespace dapple {

namespace trace {
struct WideTree;
}

/// A mesh that any number of a crowd's members can show. Its materials are the scene's.
struct StockMesh {
    enum class Change { never, posed, replaced };

    const Mesh* mesh = nullptr;
    Change change = Change::never;
    std::vector<std::vector<uvec2>> layers;  ///< For each primitive, nothing or what Instance::layers points at
    Bounds bounds;                           ///< Of a posed one: at rest, and in any pose
    Bounds limits;
    float spread = 0;
    float sway = 0;
};

/// All that a crowd is made from.
struct Stock {
    /// A kind with a mesh of its own, which stands in for `shared` in one member while that is touched.
    struct Spare {
        uint shared = 0;
        uint own = 0;
    };

    std::vector<StockMesh> meshes;
    std::vector<MemberKind> kinds;
    std::vector<uint> tile_kinds;  ///< Whose meshes are replaced
    std::vector<Spare> spares;
    uint parts_per_member = 1;
    uint pages = 0;
    std::deque<Mesh> baked;  ///< Those of the meshes that are not the scene's
};

/// Members that come and go together: the plants of a sector, or a tile of terrain. It never changes.
struct Plot {
    std::vector<Member> members;  ///< At least one
    std::vector<Bounds> boxes;    ///< Of each, in any wind
    std::vector<Bounds> stems;    ///< Of each, or empty. Where there is one, the box above leaves it out
    Bounds bounds;
    float push_reach = 0;  ///< How far beyond its radius a pusher bends any of them, and by how much at most
    float push_slack = 0;
    std::shared_ptr<const trace::WideTree> tree;  ///< Over the boxes, if it was built ahead

    // A tile has one member, whose kind is left to the crowd, and these for each vertex.
    std::vector<vec3> positions;
    std::vector<uint> normals;
    std::vector<uvec2> colors;
    std::vector<uvec2> shares;
};

}  // namespace dapple
