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

/// A point, in a vector register: splitting triangles is most of a build, and is several times slower with vec3.
using Lanes = float __attribute__((vector_size(16)));

struct Splittable {
    std::array<Lanes, 3> corners;
    Lanes margin;
};

Lanes to_lanes(const vec3& point) {
    return Lanes{point.x, point.y, point.z, 0};
}

Lanes least(Lanes one, Lanes other) {
    return one < other ? one : other;
}

Lanes most(Lanes one, Lanes other) {
    return one > other ? one : other;
}

template <typename EmbreeBox>
Bounds from_embree(const EmbreeBox& box) {
    return {{box.lower_x, box.lower_y, box.lower_z}, {box.upper_x, box.upper_y, box.upper_z}};
}

template <typename EmbreeBox>
EmbreeBox to_embree(const Bounds& bounds) {
    return {bounds.lower.x, bounds.lower.y, bounds.lower.z, 0, bounds.upper.x, bounds.upper.y, bounds.upper.z, 0};
}

void* create_node(RTCThreadLocalAllocator allocator, uint /*child_count*/, void* /*triangles*/) {
    return new (rtcThreadLocalAlloc(allocator, sizeof(Link), alignof(Link))) Link;
}

void set_children(void* node, void** children, uint /*count*/, void* /*triangles*/) {
    Link& link = *static_cast<Link*>(node);
    link.children = {static_cast<Link*>(children[0]), static_cast<Link*>(children[1])};
    link.bounds = link.children[0]->bounds;
    link.bounds.grow(link.children[1]->bounds);
}

void* create_leaf(RTCThreadLocalAllocator allocator, const RTCBuildPrimitive* primitives, std::size_t count,
                  void* /*triangles*/) {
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
void split_triangle(const RTCBuildPrimitive* piece, uint axis, float position, RTCBounds* left, RTCBounds* right,
                    void* triangles) {
    const Splittable& triangle = static_cast<const Splittable*>(triangles)[piece->primID];
    std::array<const Lanes*, 3> sorted{&triangle.corners[0], &triangle.corners[1], &triangle.corners[2]};
    for (const std::size_t first : {0, 1, 0}) {
        if ((*sorted[first + 1])[axis] < (*sorted[first])[axis]) {
            std::swap(sorted[first], sorted[first + 1]);
        }
    }
    const auto& [low, middle, high] = sorted;
    const auto crossing = [&](const Lanes& from, const Lanes& to) {
        const float span = std::max(to[axis] - from[axis], std::numeric_limits<float>::min());
        return from + ((to - from) * std::clamp((position - from[axis]) / span, 0.0F, 1.0F));
    };
    // An edge that ends before the plane gives its end, so the middle corner lands on its own side.
    const Lanes across = crossing(*low, *high);
    const std::array<std::array<Lanes, 3>, 2> sides{
        {{*low, crossing(*low, *middle), position > (*middle)[axis] ? crossing(*middle, *high) : across},
         {*high, crossing(*middle, *high), position <= (*middle)[axis] ? crossing(*low, *middle) : across}}};

    const Bounds whole = from_embree(*piece);
    const Lanes floor = to_lanes(whole.lower);
    const Lanes ceiling = to_lanes(whole.upper);
    const auto within_piece = [&](Lanes point) { return least(most(point, floor), ceiling); };
    const auto is_axis = Lanes{0, 1, 2, 3} == static_cast<float>(axis);
    const Lanes plane = within_piece(Lanes{} + position);
    for (std::size_t side = 0; side < 2; ++side) {
        const auto& [one, two, three] = sides[side];
        Lanes lower = within_piece(least(least(one, two), least(three, across)) - triangle.margin);
        Lanes upper = within_piece(most(most(one, two), most(three, across)) + triangle.margin);
        // The boxes meet at the plane: a ray that meets the triangle there passes through one of them.
        lower = is_axis ? (side == 0 ? least(lower, plane) : plane) : lower;
        upper = is_axis ? (side == 0 ? plane : most(upper, plane)) : upper;
        *(side == 0 ? left : right) = std::bit_cast<RTCBounds>(std::array{lower, upper});
    }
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
                 std::vector<Splittable> triangles) {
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
    arguments.userPtr = triangles.data();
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
    std::vector<Splittable> splittable(triangles.size());
    const auto extra = static_cast<std::size_t>(extra_pieces * static_cast<double>(triangles.size()));
    std::vector<RTCBuildPrimitive> pieces(triangles.size() + extra);
    for (uint triangle = 0; triangle < triangles.size(); ++triangle) {
        const uvec3 vertices = triangles[triangle];
        const mat3 corners(positions[vertices.x], positions[vertices.y], positions[vertices.z]);
        splittable[triangle] = {{to_lanes(corners[0]), to_lanes(corners[1]), to_lanes(corners[2])},
                                to_lanes(triangle_margin(corners))};
        const Box box = triangle_box(corners);
        pieces[triangle] = to_embree<RTCBuildPrimitive>({box.lower, box.upper});
        pieces[triangle].primID = triangle;
    }
    return build(device.get(), std::move(pieces), triangles.size(), largest_leaf, std::move(splittable));
}

}  // namespace dapple::trace
