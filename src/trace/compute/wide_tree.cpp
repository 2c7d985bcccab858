#include "trace/compute/wide_tree.h"

#include <algorithm>

namespace dapple::trace {
namespace {

constexpr std::size_t outline_boxes = 16;

class Collapse {
public:
    Collapse(const BinaryTree& source, WideTree& target) : binary(source), wide(target), costs(binary.nodes.size()) {
        price(0);
        wide.nodes.reserve(binary.nodes.size() / 4);
        wide.nodes.resize(1);
        wide.items.reserve(binary.items.size());
        emit(0, 0);
    }

private:
    struct Division {
        float cost = infinity;
        uint left_slots = 1;
    };

    struct Children {
        std::array<uint, NODE_WIDTH> nodes{};
        uint count = 0;
    };

    /// The cheapest way to share slots between an inner node's two subtrees.
    [[nodiscard]] Division divide(uint node, uint slots) const {
        const uint first = binary.nodes[node].first;
        Division best;
        for (uint left = 1; left < slots; ++left) {
            const float cost = costs[first][left - 1] + costs[first + 1][slots - left - 1];
            best = cost < best.cost ? Division{cost, left} : best;
        }
        return best;
    }

    void price(uint node) {
        if (binary.nodes[node].count > 0) {
            return;
        }
        price(binary.nodes[node].first);
        price(binary.nodes[node].first + 1);
        costs[node][0] = half_area(binary.nodes[node].bounds) + divide(node, NODE_WIDTH).cost;
        for (uint slots = 2; slots < NODE_WIDTH; ++slots) {
            costs[node][slots - 1] = std::min(costs[node][0], divide(node, slots).cost);
        }
    }

    void gather(uint node, uint slots, Children& children) const {
        const bool divisible = binary.nodes[node].count == 0 && slots > 1;
        const Division division = divisible ? divide(node, slots) : Division();
        if (!divisible || (slots < NODE_WIDTH && division.cost > costs[node][0])) {
            children.nodes.at(children.count++) = node;
            return;
        }
        gather(binary.nodes[node].first, division.left_slots, children);
        gather(binary.nodes[node].first + 1, slots - division.left_slots, children);
    }

    uint add_leaf(const BinaryTree::Node& leaf) {
        const auto first = static_cast<uint>(wide.items.size());
        wide.items.append_range(std::span(binary.items).subspan(leaf.first, leaf.count));
        wide.items.back() |= LAST_IN_LEAF;
        return LINK_TRIANGLES | first;
    }

    uint add_node() {
        wide.nodes.emplace_back();
        return static_cast<uint>(wide.nodes.size() - 1);
    }

    /// Siblings lie side by side, and so do their triangles.
    void emit(uint node, uint index) {
        Children children;
        gather(node, NODE_WIDTH, children);
        std::ranges::stable_sort(std::span(children.nodes).first(children.count), {},
                                 [&](uint child) { return -half_area(binary.nodes[child].bounds); });
        std::array<Box, NODE_WIDTH> boxes{empty_box(), empty_box(), empty_box(), empty_box()};
        std::array<uint, NODE_WIDTH> links{LINK_END, LINK_END, LINK_END, LINK_END};
        for (uint slot = 0; slot < children.count; ++slot) {
            const BinaryTree::Node& child = binary.nodes[children.nodes.at(slot)];
            boxes.at(slot) = {child.bounds.lower, child.bounds.upper};
            links.at(slot) = child.count > 0 ? add_leaf(child) : add_node();
        }
        wide.nodes[index] = {
            {pack_pair(boxes[0], boxes[1], {links[0], links[1]}), pack_pair(boxes[2], boxes[3], {links[2], links[3]})}};
        for (uint slot = 0; slot < NODE_WIDTH; ++slot) {
            if (is_node(links.at(slot))) {
                emit(children.nodes.at(slot), links.at(slot));
            }
        }
    }

    const BinaryTree& binary;
    WideTree& wide;
    std::vector<std::array<float, NODE_WIDTH - 1>> costs;  ///< Of each subtree, in up to one, two or three slots
};

}  // namespace

WideTree WideTree::from(const BinaryTree& binary) {
    WideTree wide;
    const Collapse collapse(binary, wide);
    return wide;
}

bool WideTree::is_sound(std::size_t item_count) const {
    std::vector<bool> reached(nodes.size());
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        for (uint child = 0; child < NODE_WIDTH; ++child) {
            const uint link = link_of(nodes[index], child);
            if (is_node(link) && link > index && link < nodes.size() && !reached[link]) {
                reached[link] = true;
            } else if (link != LINK_END && !(is_triangles(link) && (link & LINK_INDEX) < items.size())) {
                return false;
            }
        }
    }
    return !nodes.empty() && !items.empty() && (items.back() & LAST_IN_LEAF) != 0 &&
           std::ranges::all_of(items, [&](uint item) { return (item & ~LAST_IN_LEAF) < item_count; });
}

uint WideTree::stack_size() const {
    std::vector<uint> sizes(nodes.size());
    for (std::size_t index = nodes.size(); index-- > 0;) {
        uint children = 0;
        uint deepest = 0;
        for (uint child = 0; child < NODE_WIDTH; ++child) {
            const uint link = link_of(nodes[index], child);
            children = link != LINK_END ? child + 1 : children;
            deepest = std::max(deepest, is_node(link) ? sizes[link] : 0);
        }
        sizes[index] = deepest + std::max(children, 1U) - 1;
    }
    return sizes.front();
}

std::vector<Box> WideTree::outline() const {
    std::vector<Box> boxes;
    std::vector<uint> opened{0};
    for (std::size_t next = 0; next < opened.size(); ++next) {
        for (uint child = 0; child < NODE_WIDTH; ++child) {
            const uint link = link_of(nodes[opened[next]], child);
            if (is_node(link) && opened.size() * (NODE_WIDTH - 1) < outline_boxes - 1) {
                opened.push_back(link);
            } else if (link != LINK_END) {
                boxes.push_back(box_of(nodes[opened[next]], child));
            }
        }
    }
    return boxes;
}

void WideTree::list_by_depth(uint first_node, std::vector<std::vector<uint>>& lists) const {
    std::vector<std::size_t> depths(nodes.size());
    for (uint index = 0; index < nodes.size(); ++index) {
        lists.resize(std::max(lists.size(), depths[index] + 1));
        lists[depths[index]].push_back(first_node + index);
        for (uint child = 0; child < NODE_WIDTH; ++child) {
            if (const uint link = link_of(nodes[index], child); is_node(link)) {
                depths[link] = depths[index] + 1;
            }
        }
    }
}

void WideTree::copy_nodes(std::span<TreeNode> target, uint first_node, uint first_leaf) const {
    const auto move = [&](uint& link) {
        link = is_node(link) ? first_node + link : (link == LINK_END ? link : first_leaf + (link & LINK_INDEX));
    };
    std::ranges::transform(nodes, target.begin(), [&](TreeNode node) {
        for (ChildPair& pair : node.pairs) {
            move(pair.first.w);
            move(pair.second.w);
        }
        return node;
    });
}

}  // namespace dapple::trace
