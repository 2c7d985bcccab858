#include "trace/compute/dynamic_tree.h"

#include <algorithm>

#include "base/index_lists.h"
#include "base/parallel.h"
#include "trace/compute/wide_tree.h"

namespace dapple::trace {
namespace {

constexpr float most_swelling = 3;  // Of a node's area. Less takes more repairs, and gives no better trees
constexpr float slot_cost = 0.2F;   // Of a node's area. If slots were free, single items would fill those at the top
constexpr float tie_cost = 1e-6F;
constexpr int most_site_visits = 24;  // Among boxes that all overlap, a search would otherwise see every node
constexpr std::size_t nodes_per_task = 128;
constexpr std::size_t nodes_per_sparse_touch = 16;

// Repairs run on one thread, so an update makes only so many, and leaves the rest to the next.
constexpr std::size_t least_repairs = 128;
constexpr std::size_t changes_per_repair = 64;

/// Building anew is cheaper than a repair or an insertion for each so many items.
constexpr std::size_t items_per_repair = 4;

/// Insertions do not balance the tree, so it is built anew if they deepen a ray's stack by this much.
constexpr uint most_stack_growth = 24;

bool is_empty(const Box& box) {
    return box.lower.x > box.upper.x;
}

float area_of(const Box& box) {
    return half_area({box.lower, box.upper});
}

enum Swelling : std::uint8_t { unswollen, noticed, listed };

}  // namespace

DynamicTree::DynamicTree(const TreeBuilder& tree_builder, std::size_t item_count)
    : boxes(item_count, empty_box()), builder(&tree_builder) {
    rebuild();
}

std::vector<uint> DynamicTree::update(std::span<const uint> items) {
    std::vector<uint> coming_or_going;
    for (const uint item : items) {
        if (is_empty(boxes[item]) != (item_parents[item] == ABSENT)) {
            coming_or_going.push_back(item);
        }
        for (uint node = item_parents[item]; node != ABSENT && touch(node); node = node_parents[node]) {
        }
    }
    // A few paths through a large tree miss the cache at every step. Here the misses overlap.
    if (touched.size() * nodes_per_sparse_touch < nodes.size()) {
        for (const uint node : touched) {
            for (const uint link : nodes[node].children()) {
                __builtin_prefetch(&box_at(link));
            }
        }
    }
    fit_touched(0, touched.size());
    for (const uint node : touched) {
        if (is_swollen[node] == noticed) {
            is_swollen[node] = listed;
            swollen.push_back(node);
        }
    }

    const bool is_repairable = coming_or_going.size() <= boxes.size() / items_per_repair &&
                               swollen.size() <= std::max(boxes.size() / items_per_repair, least_repairs);
    if (is_repairable) {
        for (const uint item : coming_or_going) {
            if (is_empty(boxes[item])) {
                detach(LINK_OBJECT | item);
            } else {
                insert(LINK_OBJECT | item);
            }
        }
        repair(least_repairs + (items.size() / changes_per_repair));
    }
    if (!is_repairable || stack_size() > built_stack + most_stack_growth) {
        rebuild();
    }
    for (const uint node : touched) {
        is_touched[node] = 0;
    }
    std::vector<uint> changed = sorted_once(touched, nodes.size());
    touched.clear();
    return changed;
}

[[gnu::flatten]] TreeNode DynamicTree::packed(uint node, uint first_node, uint first_item) const {
    std::array<Box, NODE_WIDTH> children{empty_box(), empty_box(), empty_box(), empty_box()};
    std::array<uint, NODE_WIDTH> links{LINK_END, LINK_END, LINK_END, LINK_END};
    for (uint slot = 0; slot < nodes[node].count; ++slot) {
        const uint link = nodes[node].links.at(slot);
        children.at(slot) = box_at(link);
        links.at(slot) = link + (is_node(link) ? first_node : first_item);
    }
    return {{pack_pair(children[0], children[1], {links[0], links[1]}),
             pack_pair(children[2], children[3], {links[2], links[3]})}};
}

std::vector<std::vector<uint>> DynamicTree::by_depth() const {
    std::vector<std::vector<uint>> lists;
    for (std::vector<uint> below{0}; !below.empty();) {
        for (const uint node : lists.emplace_back(std::exchange(below, {}))) {
            std::ranges::copy_if(nodes[node].children(), std::back_inserter(below), is_node);
        }
    }
    return lists;
}

double DynamicTree::area() const {
    double sum = 0;
    for (const Node& node : nodes) {
        sum += node.count > 0 ? area_of(node.box) : 0;
    }
    return sum;
}

const Box& DynamicTree::box_at(uint link) const {
    return is_node(link) ? nodes[link].box : boxes[link & LINK_INDEX];
}

bool DynamicTree::has_swollen(uint node) const {
    return node != 0 && area_of(nodes[node].box) > most_swelling * nodes[node].least_area;
}

uint& DynamicTree::parent_of(uint link) {
    return is_node(link) ? node_parents[link] : item_parents[link & LINK_INDEX];
}

void DynamicTree::rebuild() {
    std::vector<uint> present;
    std::vector<Box> present_boxes;
    for (uint item = 0; item < boxes.size(); ++item) {
        if (!is_empty(boxes[item])) {
            present.push_back(item);
            present_boxes.push_back(boxes[item]);
        }
    }
    const WideTree built = present.empty() ? WideTree() : WideTree::from(builder->over_boxes(present_boxes));
    const std::size_t count = std::max<std::size_t>(built.nodes.size(), 1);
    nodes.assign(count, {});
    node_parents.assign(count, ABSENT);
    item_parents.assign(boxes.size(), ABSENT);
    is_touched.assign(count, 0);
    is_swollen.assign(count, unswollen);
    free_nodes.clear();
    touched.clear();
    swollen.clear();
    for (auto node = static_cast<uint>(count); node-- > 0;) {
        for (uint slot = 0; slot < NODE_WIDTH && !present.empty(); ++slot) {
            if (const uint link = link_of(built.nodes[node], slot); link != LINK_END) {
                adopt(node,
                      is_node(link) ? link : LINK_OBJECT | present[built.items[link & LINK_INDEX] & ~LAST_IN_LEAF]);
            }
        }
        fit(node);
        touch(node);
    }
    built_stack = stack_size();
}

/// Returns whether it is the first time in this update.
bool DynamicTree::touch(uint node) {
    const bool is_first = std::exchange(is_touched[node], 1) == 0;
    if (is_first) {
        touched.push_back(node);
    }
    return is_first;
}

[[gnu::flatten]] void DynamicTree::fit(uint node) {
    Node& fitted = nodes[node];
    Box box = empty_box();
    uint deepest = 0;
    for (const uint link : fitted.children()) {
        box = box_around(box, box_at(link));
        deepest = std::max(deepest, is_node(link) ? nodes[link].stack : 0);
    }
    fitted.box = box;
    fitted.stack = deepest + std::max(fitted.count, 1U) - 1;
    fitted.least_area = std::min(fitted.least_area, area_of(box));
}

/// `expected` is a guess at how many touched nodes the subtree has.
void DynamicTree::fit_touched(uint node, std::size_t expected) {
    const std::span<const uint> children = nodes[node].children();
    const auto fit_child = [&](std::size_t slot) {
        if (is_node(children[slot]) && is_touched[children[slot]] != 0) {
            fit_touched(children[slot], expected / children.size());
        }
    };
    if (expected > 2 * nodes_per_task) {
        run_jobs(children.size(), fit_child);
    } else {
        for (std::size_t slot = 0; slot < children.size(); ++slot) {
            fit_child(slot);
        }
    }
    fit(node);
    if (has_swollen(node) && is_swollen[node] == unswollen) {
        is_swollen[node] = noticed;
    }
}

void DynamicTree::fit_upward(uint node) {
    for (bool differs = true; differs && node != ABSENT; node = node_parents[node]) {
        const Box box = nodes[node].box;
        const uint stack = nodes[node].stack;
        fit(node);
        touch(node);
        differs =
            box.lower != nodes[node].box.lower || box.upper != nodes[node].box.upper || stack != nodes[node].stack;
    }
}

/// The smallest go first, since the nodes above them may have swollen only through them.
void DynamicTree::repair(std::size_t budget) {
    std::vector<std::pair<float, uint>> order;
    for (const uint node : std::exchange(swollen, {})) {
        if (is_swollen[node] == listed) {
            order.emplace_back(area_of(nodes[node].box), node);
        }
    }
    std::ranges::sort(order);
    for (const auto& [area, node] : order) {
        if (is_swollen[node] != listed || !has_swollen(node)) {
            is_swollen[node] = unswollen;
        } else if (budget == 0) {
            swollen.push_back(node);
        } else {
            --budget;
            Node taken = nodes[node];
            detach(node);
            free_node(node);
            const std::span<uint> children = std::span(taken.links).first(taken.count);
            for (auto next = children.begin(); next != children.end(); ++next) {
                std::iter_swap(next, std::ranges::max_element(next, children.end(), {},
                                                              [&](uint link) { return area_of(box_at(link)); }));
                insert(*next);
            }
        }
    }
}

uint DynamicTree::new_node() {
    if (free_nodes.empty()) {
        nodes.emplace_back();
        node_parents.push_back(ABSENT);
        is_touched.push_back(0);
        is_swollen.push_back(unswollen);
        return static_cast<uint>(nodes.size() - 1);
    }
    const uint node = free_nodes.back();
    free_nodes.pop_back();
    return node;
}

void DynamicTree::free_node(uint node) {
    nodes[node] = {};
    is_swollen[node] = unswollen;
    free_nodes.push_back(node);
}

void DynamicTree::adopt(uint node, uint link) {
    nodes[node].links.at(nodes[node].count++) = link;
    parent_of(link) = node;
}

void DynamicTree::replace(uint link, uint other) {
    const uint parent = parent_of(link);
    *std::ranges::find(nodes[parent].links, link) = other;
    parent_of(other) = parent;
}

/// Every node but the root keeps at least two children.
void DynamicTree::detach(uint link) {
    uint node = std::exchange(parent_of(link), ABSENT);
    Node& parent = nodes[node];
    *std::ranges::find(parent.links, link) = parent.links.at(--parent.count);
    if (const uint only = parent.links.front(); parent.count == 1 && node != 0) {
        replace(node, only);
        free_node(node);
        node = parent_of(only);
    } else if (parent.count == 1 && is_node(only)) {
        parent.count = 0;
        for (const uint child : nodes[only].children()) {
            adopt(node, child);
        }
        free_node(only);
    }
    fit_upward(node);
}

/// Branch and bound. `growth` is the area that this node and those above it gain if the box goes below it.
[[gnu::flatten]] void DynamicTree::search(uint node, float growth, const Box& box, Site& best) const {
    const Node& here = nodes[node];
    const auto consider = [&](float cost, uint sibling) {
        if (cost < best.cost) {
            best = {cost, node, sibling, best.visits};
        }
    };
    if (here.count < NODE_WIDTH) {
        consider(growth + (slot_cost * area_of(box_around(here.box, box))), LINK_END);
    }
    std::array<float, NODE_WIDTH> gains{infinity, infinity, infinity, infinity};
    std::array<float, NODE_WIDTH> areas{};
    for (uint slot = 0; slot < here.count; ++slot) {
        const uint link = here.links[slot];
        areas[slot] = area_of(box_around(box_at(link), box));
        if (is_node(link)) {
            // Ties go to the shallower subtree, so that boxes at one place do not form a chain.
            gains[slot] = areas[slot] - area_of(nodes[link].box) +
                          (tie_cost * areas[slot] * static_cast<float>(nodes[link].stack));
        }
    }
    const float least_cost = growth + (slot_cost * area_of(box));
    for (;;) {
        const auto slot = std::ranges::min_element(gains) - gains.begin();
        const float gain = std::exchange(gains[slot], infinity);
        if (!(least_cost + gain < best.cost) || ++best.visits > most_site_visits) {
            break;
        }
        const uint link = here.links[slot];
        search(link, growth + areas[slot] - area_of(nodes[link].box), box, best);
    }
    for (uint slot = 0; slot < here.count; ++slot) {
        consider(growth + areas[slot], here.links[slot]);
    }
}

void DynamicTree::insert(uint link) {
    // The first site is a valid one even if every cost overflows.
    Site site{.sibling = nodes.front().count < NODE_WIDTH ? LINK_END : nodes.front().links.front()};
    search(0, 0, box_at(link), site);
    if (site.sibling == LINK_END) {
        adopt(site.node, link);
        fit_upward(site.node);
        return;
    }
    const uint pair = new_node();
    replace(site.sibling, pair);
    adopt(pair, site.sibling);
    adopt(pair, link);
    fit_upward(pair);
}

}  // namespace dapple::trace
