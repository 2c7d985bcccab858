#include "trace/compute/top_level.h"

#include <algorithm>
#include <numeric>

#include "base/parallel.h"
#include "geometry/sparse_update.h"

namespace dapple::trace {

TopLevel::TopLevel(const World& source, std::span<const PlacedShape> placed, const TreeBuilder& builder,
                   std::vector<Object> members, uint root_node, uint first_entry)
    : tree(builder, members.size()),
      root(root_node),
      world(&source),
      shapes(placed),
      objects(std::move(members)),
      first_object(first_entry),
      changed_objects(objects.size()) {
    for (const Object& object : objects) {
        mask |= world->shapes[object.shape].mask;
    }
    std::ranges::iota(changed_objects, 0U);
    update();
}

void TopLevel::follow(std::span<const uint> instances) {
    auto next = objects.begin();
    for (const uint instance : instances) {
        if (next != objects.end() && next->first_instance < instance) {
            // It is no further than this, and just there if the objects between have one instance each.
            const auto furthest =
                next + std::min<std::ptrdiff_t>(instance - next->first_instance, objects.end() - next - 1);
            next = furthest->first_instance <= instance
                       ? furthest
                       : std::ranges::lower_bound(next, furthest, instance, {}, &Object::first_instance);
        }
        if (next != objects.end() && next->first_instance == instance) {
            changed_objects.push_back(static_cast<uint>(next++ - objects.begin()));
        }
    }
    update();
}

[[gnu::flatten]] void TopLevel::place(std::size_t entry) {
    const Object& object = objects[changed_objects[entry]];
    const mat4x3& transform = world->world_from_shape(object);
    Box box = empty_box();
    if (world->is_present(object)) {
        for (const Box& part : shapes[object.shape].outline) {
            box = box_around(box, transformed_box(transform, part));
        }
        const mat3 rows(transpose(inverse(dmat3(mat3(transform)))));
        object_entries[entry] = {rows[0], shapes[object.shape].root,        rows[1],     object.first_instance,
                                 rows[2], world->shapes[object.shape].mask, transform[3]};
    }
    tree.boxes[changed_objects[entry]] = box;
}

void TopLevel::update() {
    if (changed_objects.empty()) {
        return;
    }
    object_entries.resize(changed_objects.size());
    run_small_jobs(changed_objects.size(), [&](std::size_t entry) { place(entry); });
    changed_nodes = tree.update(changed_objects);
    node_entries.resize(changed_nodes.size());
    run_small_jobs(changed_nodes.size(), [&](std::size_t entry) {
        node_entries[entry] = tree.packed(changed_nodes[entry], root, first_object);
    });
}

bool TopLevel::upload(FrameGraph& graph, const Buffer<TreeNode>& device_nodes,
                      const Buffer<TreeObject>& device_objects) {
    if (changed_objects.empty()) {
        return false;
    }
    update_entries<TreeObject>(graph, device_objects, changed_objects, object_entries, first_object);
    update_entries<TreeNode>(graph, device_nodes, changed_nodes, node_entries, root);
    changed_objects.clear();
    // The entries keep their memory for the next frame, but not all that a million fixed objects once needed.
    if (object_entries.size() == objects.size() && !world->geometry.placements[objects.front().first_instance].moves) {
        object_entries = std::vector<TreeObject>();
        node_entries = std::vector<TreeNode>();
    }
    return true;
}

}  // namespace dapple::trace
