#include "trace/compute/binary_tree.h"

#include <algorithm>

namespace dapple::trace {
namespace {

constexpr uint deepest = 256;  // Embree gives up here. A float has too few exponents to nest boxes that deep
constexpr uint largest_leaf = 4;
constexpr float triangle_cost = 2;  // In binary nodes, two of which a four-wide node tests at once

/// A node as Embree hands it over. A leaf's items follow it.
struct Link {
    Bounds bounds;
    std::array<Link*, 2> children{};
    uint count = 0;
};

struct Mesh {
    std::span<const vec3> positions;
    std::span<const uvec3> triangles;

    [[nodiscard]] mat3 corners(uint triangle) const {
        const uvec3 vertices = triangles[triangle];
        return {positions[vertices.x], positions[vertices.y], positions[vertices.z]};
    }
};

template <typename EmbreeBox>
Bounds from_embree(const EmbreeBox& box) {
    return {{box.lower_x, box.lower_y, box.lower_z}, {box.upper_x, box.upper_y, box.upper_z}};
}

template <typename EmbreeBox>
EmbreeBox to_embree(const Bounds& bounds) {
    return {bounds.lower.x, bounds.lower.y, bounds.lower.z, 0, bounds.upper.x, bounds.upper.y, bounds.upper.z, 0};
}

void* create_node(RTCThreadLocalAllocator allocator, uint /*child_count*/, void* /*mesh*/) {
    return new (rtcThreadLocalAlloc(allocator, sizeof(Link), alignof(Link))) Link;
}

void set_children(void* node, void** children, uint /*count*/, void* /*mesh*/) {
    Link& link = *static_cast<Link*>(node);
    link.children = {static_cast<Link*>(children[0]), static_cast<Link*>(children[1])};
    link.bounds = link.children[0]->bounds;
    link.bounds.grow(link.children[1]->bounds);
}

void* create_leaf(RTCThreadLocalAllocator allocator, const RTCBuildPrimitive* primitives, std::size_t count,
                  void* /*mesh*/) {
    auto* link = new (rtcThreadLocalAlloc(allocator, sizeof(Link) + (count * sizeof(uint)), alignof(Link))) Link;
    const std::span items(reinterpret_cast<uint*>(link + 1), count);
    for (std::size_t index = 0; index < count; ++index) {
        items[index] = primitives[index].primID;
        link->bounds.grow(from_embree(primitives[index]));
    }
    std::ranges::sort(items);
    link->count = static_cast<uint>(std::ranges::unique(items).begin() - items.begin());
    return link;
}

/// Bounds the parts of a triangle on either side of a plane, within the box of the piece that is being split.
void split_triangle(const RTCBuildPrimitive* piece, uint dimension, float position, RTCBounds* left, RTCBounds* right,
                    void* mesh) {
    const mat3 corners = static_cast<const Mesh*>(mesh)->corners(piece->primID);
    const int axis = static_cast<int>(dimension);
    std::array<Bounds, 2> sides;
    for (int corner = 0; corner < 3; ++corner) {
        const vec3 from = corners[corner];
        const vec3 to = corners[(corner + 1) % 3];
        sides.at(from[axis] < position ? 0 : 1).grow(from);
        if ((from[axis] < position) != (to[axis] < position)) {
            const vec3 crossing = from + (to - from) * ((position - from[axis]) / (to[axis] - from[axis]));
            sides[0].grow(crossing);
            sides[1].grow(crossing);
        }
    }
    const vec3 margin = triangle_margin(corners);
    const Bounds whole = from_embree(*piece);
    for (Bounds& side : sides) {
        side = {clamp(side.lower - margin, whole.lower, whole.upper),
                clamp(side.upper + margin, whole.lower, whole.upper)};
        side.lower = min(side.lower, side.upper);
    }
    // The boxes end at the plane: a ray that meets the triangle there passes through one of them.
    sides[0].upper[axis] = sides[1].lower[axis] = std::clamp(position, whole.lower[axis], whole.upper[axis]);
    sides[0].lower[axis] = std::min(sides[0].lower[axis], sides[0].upper[axis]);
    sides[1].upper[axis] = std::max(sides[1].upper[axis], sides[1].lower[axis]);
    *left = to_embree<RTCBounds>(sides[0]);
    *right = to_embree<RTCBounds>(sides[1]);
}

void flatten(const Link& link, std::size_t index, BinaryTree& tree) {
    const auto first = static_cast<uint>(link.count > 0 ? tree.items.size() : tree.nodes.size());
    tree.nodes[index] = {link.bounds, first, link.count};
    if (link.count > 0) {
        tree.items.append_range(std::span(reinterpret_cast<const uint*>(&link + 1), link.count));
        return;
    }
    tree.nodes.resize(first + 2);
    flatten(*link.children[0], first, tree);
    flatten(*link.children[1], first + 1, tree);
}

/// `pieces` has room after the first `count` for those that spatial splits add.
BinaryTree build(RTCDevice device, std::vector<RTCBuildPrimitive> pieces, std::size_t count, uint leaf_size,
                 Mesh mesh) {
    const embree::Owner<RTCBVH> memory(rtcNewBVH(device));
    RTCBuildArguments arguments = rtcDefaultBuildArguments();
    arguments.buildQuality = pieces.size() > count ? RTC_BUILD_QUALITY_HIGH : RTC_BUILD_QUALITY_MEDIUM;
    arguments.maxDepth = deepest;
    arguments.maxLeafSize = leaf_size;
    arguments.intersectionCost = triangle_cost;
    arguments.bvh = memory.get();
    arguments.primitives = pieces.data();
    arguments.primitiveCount = count;
    arguments.primitiveArrayCapacity = pieces.size();
    arguments.createNode = create_node;
    arguments.setNodeChildren = set_children;
    arguments.setNodeBounds = [](void*, const RTCBounds**, uint, void*) {};
    arguments.createLeaf = create_leaf;
    arguments.splitPrimitive = split_triangle;
    arguments.userPtr = &mesh;
    const auto* root = static_cast<const Link*>(rtcBuildBVH(&arguments));
    embree::check(device);

    BinaryTree tree;
    tree.nodes.reserve(2 * pieces.size());
    tree.nodes.resize(1);
    flatten(*root, 0, tree);
    return tree;
}

}  // namespace

BinaryTree TreeBuilder::over_boxes(std::span<const Box> boxes) const {
    std::vector<RTCBuildPrimitive> pieces;
    for (const Box& box : boxes) {
        pieces.push_back(to_embree<RTCBuildPrimitive>({box.lower, box.upper}));
        pieces.back().primID = static_cast<uint>(pieces.size() - 1);
    }
    return build(device.get(), std::move(pieces), boxes.size(), 1, {});
}

BinaryTree TreeBuilder::over_triangles(std::span<const vec3> positions, std::span<const uvec3> triangles,
                                       double extra_pieces) const {
    const Mesh mesh{positions, triangles};
    const auto extra = static_cast<std::size_t>(extra_pieces * static_cast<double>(triangles.size()));
    std::vector<RTCBuildPrimitive> pieces(triangles.size() + extra);
    for (uint triangle = 0; triangle < triangles.size(); ++triangle) {
        const Box box = triangle_box(mesh.corners(triangle));
        pieces[triangle] = to_embree<RTCBuildPrimitive>({box.lower, box.upper});
        pieces[triangle].primID = triangle;
    }
    return build(device.get(), std::move(pieces), triangles.size(), largest_leaf, mesh);
}

}  // namespace dapple::trace
