#include "trace/compute/dynamic_tree.h"

#include <algorithm>
#include <numeric>

#include "scenes.h"

namespace dapple::trace {
namespace {

/// Boxes that each keep a heading of their own, and a copy of their tree that gets only the nodes said to have changed.
class Crowd {
public:
    Crowd(uint count, float half_side) : tree(builder, count), all(count), copy(count) {
        std::ranges::iota(all, 0U);
        for (uint item = 0; item < count; ++item) {
            places.push_back(random.point(half_side) * vec3(1, 0.1F, 1));
            steps.push_back(random.point(0.2F) * vec3(1, 0, 1));
        }
        move(all);
    }

    /// Returns how many nodes changed.
    std::size_t move(std::span<const uint> items, uint absent_one_in = ~0U) {
        for (const uint item : items) {
            places[item] += steps[item];
            tree.boxes[item] =
                random.below(absent_one_in) == 0 ? empty_box() : Box{places[item] - 1.0F, places[item] + 1.0F};
        }
        const std::vector<uint> changed = tree.update(items);
        for (const uint node : changed) {
            copy.at(node) = tree.packed(node, 0, 0);
        }
        return changed.size();
    }

    [[nodiscard]] double area_over_new_tree() const {
        DynamicTree fresh(builder, all.size());
        fresh.boxes = tree.boxes;
        fresh.update(all);
        return tree.area() / fresh.area();
    }

    /// Each present item is in the copy once, inside every box above it, and a ray's stack is large enough.
    void expect_sound() const {
        std::vector<int> visits(all.size());
        visit(0, {vec3(-infinity), vec3(infinity)}, 0, visits);
        for (const uint item : all) {
            ASSERT_EQ(visits[item], tree.boxes[item].lower.x <= tree.boxes[item].upper.x ? 1 : 0) << item;
        }
    }

    Random random{3};
    TreeBuilder builder;
    DynamicTree tree;
    std::vector<uint> all;
    std::vector<vec3> places;

private:
    void visit(uint node, const Box& within, uint pushed, std::vector<int>& visits) const {
        uint children = 0;
        for (; children < NODE_WIDTH && link_of(copy[node], children) != LINK_END; ++children) {
        }
        for (uint slot = 0; slot < children; ++slot) {
            const uint link = link_of(copy[node], slot);
            const Box box = box_of(copy[node], slot);
            const Box common{max(box.lower, within.lower), min(box.upper, within.upper)};
            ASSERT_LE(pushed + children - 1, tree.stack_size());
            if (is_node(link)) {
                visit(link, common, pushed + children - 1, visits);
            } else {
                const Box& item = tree.boxes[link & LINK_INDEX];
                ASSERT_TRUE(max(item.lower, common.lower) == item.lower && min(item.upper, common.upper) == item.upper);
                ++visits[link & LINK_INDEX];
            }
        }
    }

    std::vector<vec3> steps;
    std::vector<TreeNode> copy;
};

TEST(DynamicTree, StaysNearlyAsGoodAsANewOneWhileItsBoxesTravel) {
    for (const float half_side : {100.0F, 0.0F}) {
        Crowd crowd(3000, half_side);
        for (int frame = 1; frame <= 600; ++frame) {
            crowd.move(crowd.all);
            if (frame % 100 == 0) {
                crowd.expect_sound();
                EXPECT_LT(crowd.area_over_new_tree(), 1.35) << "in frame " << frame;
            }
        }
    }
}

TEST(DynamicTree, BoxesThatJumpAcrossTheWorldChangeOnlyTheNodesAboveThem) {
    Crowd crowd(20000, 300);
    for (int frame = 0; frame < 100; ++frame) {
        const std::vector<uint> few{crowd.random.below(10000), 10000 + crowd.random.below(10000)};
        for (const uint item : few) {
            crowd.places[item] = crowd.random.point(300) * vec3(1, 0.1F, 1);
        }
        EXPECT_LT(crowd.move(few), 100U);
    }
    crowd.expect_sound();
    EXPECT_LT(crowd.area_over_new_tree(), 1.05);
}

TEST(DynamicTree, HoldsExactlyTheBoxesThatArePresent) {
    for (const uint count : {1U, 2U, 5U, 9U, 200U}) {
        Crowd crowd(count, 5);
        for (uint frame = 0; frame < 600; ++frame) {
            const uint first = crowd.random.below(count);
            const uint length = frame % 50 == 0 ? count : 1 + crowd.random.below(8);
            crowd.move(std::span(crowd.all).subspan(first, std::min(length, count - first)), 1 + (frame / 100 % 3));
            crowd.expect_sound();
            ASSERT_FALSE(HasFailure()) << count << " boxes, frame " << frame;
        }
    }
}

}  // namespace
}  // namespace dapple::trace
