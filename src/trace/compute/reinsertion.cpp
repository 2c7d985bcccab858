#include "trace/compute/reinsertion.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>

namespace dapple::trace {
namespace {

constexpr int most_visits = 256;  // For one search. Among boxes that all overlap, it would otherwise see every node

/// Children are stored in pairs from node 1 on.
uint sibling_of(uint node) {
    return node % 2 == 1 ? node + 1 : node - 1;
}

Bounds merged(Bounds one, const Bounds& other) {
    one.grow(other);
    return one;
}

struct Move {
    uint from = 0;
    uint to = 0;  ///< Becomes its sibling
    float gain = 0;
};

class Optimizer {
public:
    explicit Optimizer(BinaryTree& tree) : nodes(tree.nodes), parents(nodes.size()) {
        for (uint node = 0; node < nodes.size(); ++node) {
            adopt_children(node);
        }
    }

    void run_round(std::size_t count) {
        std::vector<std::pair<float, uint>> largest;
        for (uint node = 1; node < nodes.size(); ++node) {
            largest.emplace_back(-half_area(nodes[node].bounds), node);
        }
        std::ranges::nth_element(largest, largest.begin() + static_cast<std::ptrdiff_t>(count));
        std::vector<Move> moves(count);
        tbb::parallel_for(std::size_t{0}, count, [&](std::size_t at) { moves[at] = best_move(largest[at].second); });
        std::erase_if(moves, [](const Move& move) { return move.gain <= 0; });
        std::ranges::sort(moves, {}, [](const Move& move) { return std::pair(-move.gain, move.from); });

        std::vector<bool> touched(nodes.size());
        for (const Move& move : moves) {
            const std::array involved{move.from, sibling_of(move.from), parents[move.from], move.to, parents[move.to]};
            if (std::ranges::none_of(involved, [&](uint node) { return touched[node]; }) &&
                !is_below(move.to, move.from)) {
                std::ranges::for_each(involved, [&](uint node) { touched[node] = true; });
                apply(move);
            }
        }
    }

private:
    /// Looks for a sibling in a subtree. `gain` is the area saved above it if the node goes there.
    void search(uint to, float gain, Move& best, int& visits) const {
        const Bounds& bounds = nodes[best.from].bounds;
        if (gain - half_area(bounds) <= best.gain || ++visits > most_visits) {
            return;
        }
        gain -= half_area(merged(nodes[to].bounds, bounds));
        if (gain > best.gain && to != sibling_of(best.from)) {
            best = {best.from, to, gain};
        }
        for (uint child = 0; child < 2 && nodes[to].count == 0; ++child) {
            search(nodes[to].first + child, gain + half_area(nodes[to].bounds), best, visits);
        }
    }

    /// Climbs from the node to the root, and searches the subtree that branches off at each step.
    [[nodiscard]] Move best_move(uint from) const {
        Move best{.from = from};
        float freed = half_area(nodes[parents[from]].bounds);
        Bounds remaining;
        int visits = 0;
        for (uint node = from; node != 0; node = parents[node]) {
            search(sibling_of(node), freed, best, visits);
            remaining.grow(nodes[sibling_of(node)].bounds);
            freed += node != from ? half_area(nodes[parents[node]].bounds) - half_area(remaining) : 0;
        }
        return best;
    }

    /// An earlier move of the round may have put the target inside the subtree that is to move.
    [[nodiscard]] bool is_below(uint node, uint ancestor) const {
        for (; node != 0 && node != ancestor; node = parents[node]) {
        }
        return node == ancestor;
    }

    /// The sibling takes its parent's place, and the pair of slots that it shared now holds the target and the node.
    void apply(const Move& move) {
        const uint sibling = sibling_of(move.from);
        const uint parent = parents[move.from];
        nodes[parent] = nodes[sibling];
        nodes[sibling] = nodes[move.to];
        nodes[move.to] = {.first = std::min(move.from, sibling)};
        for (const uint node : {parent, sibling, move.to}) {
            adopt_children(node);
        }
        refit_from(move.to);
        refit_from(parent);
    }

    void adopt_children(uint node) {
        if (nodes[node].count == 0) {
            parents[nodes[node].first] = parents[nodes[node].first + 1] = node;
        }
    }

    void refit_from(uint node) {
        for (bool done = false; !done; node = parents[node]) {
            if (nodes[node].count == 0) {
                nodes[node].bounds = merged(nodes[nodes[node].first].bounds, nodes[nodes[node].first + 1].bounds);
            }
            done = node == 0;
        }
    }

    std::vector<BinaryTree::Node>& nodes;
    std::vector<uint> parents;
};

}  // namespace

void reinsert(BinaryTree& tree, int rounds, double share) {
    Optimizer optimizer(tree);
    const auto count = static_cast<std::size_t>(share * static_cast<double>(tree.nodes.size() - 1));
    for (int round = 0; round < rounds && count > 0; ++round) {
        optimizer.run_round(count);
    }
}

}  // namespace dapple::trace
