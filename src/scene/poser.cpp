#include "scene/poser.h"

#include <algorithm>
#include <ranges>

#include "base/parallel.h"
#include "scene/animation.h"
#include "scene/transform.h"

namespace dapple {
namespace {

std::vector<const AnimationChannel*> playing_channels(const Scene& scene) {
    std::vector<const AnimationChannel*> channels;
    for (const Animation& animation : scene.animations | std::views::filter(&Animation::playing)) {
        for (const AnimationChannel& channel : animation.channels) {
            channels.push_back(&channel);
        }
    }
    return channels;
}

/// `channels` are those that drive the node. Its morph weights are left alone unless one drives them.
template <typename Channels>
dmat4 parent_from_node(const Node& node, Channels channels, double time, std::vector<float>& morph_weights) {
    Double3 translation = node.translation;
    Quaternion rotation = node.rotation;
    Double3 scale = node.scale;
    for (const AnimationChannel* channel : channels) {
        switch (channel->property) {
            case AnimatedProperty::translation:
                sample(*channel, time, translation);
                break;
            case AnimatedProperty::rotation:
                sample(*channel, time, rotation);
                break;
            case AnimatedProperty::scale:
                sample(*channel, time, scale);
                break;
            case AnimatedProperty::morph_weights: {
                std::vector<double> weights(node.morph_weights.size());
                sample(*channel, time, weights);
                morph_weights.assign(weights.begin(), weights.end());
                break;
            }
        }
    }
    return node.matrix ? to_glm(*node.matrix) : compose(translation, rotation, scale);
}

}  // namespace

Poser::Poser(const Scene& source, double time)
    : scene(&source),
      channels(playing_channels(source)),
      depths(source.nodes.size()),
      is_edited(source.nodes.size()),
      posed_time(time) {
    const std::vector<Node>& nodes = source.nodes;
    channels_of = IndexLists(nodes.size(), [&](const auto& add) {
        for (std::size_t channel = 0; channel < channels.size(); ++channel) {
            add(channels[channel]->node, channel);
        }
    });
    children = IndexLists(nodes.size(), [&](const auto& add) {
        for (std::size_t node = 0; node < nodes.size(); ++node) {
            if (nodes[node].parent != none) {
                add(nodes[node].parent, node);
            }
        }
    });
    const std::vector<bool> moving = moving_nodes(source);
    std::vector<uint> all;
    for (uint node = 0; node < nodes.size(); ++node) {
        depths[node] = nodes[node].parent == none ? 0 : depths[nodes[node].parent] + 1;
        current.morph_weights.push_back(nodes[node].morph_weights);
        all.push_back(node);
        if (moving[node] || !channels_of[node].empty()) {
            animated.push_back(node);
        }
    }
    sort_by_depth(animated);
    sort_by_depth(all);
    current.world_from_node.resize(nodes.size());
    evaluate(all);
    current.changes = ChangeLog(nodes.size());
}

const Pose& Poser::at(double time) {
    if (std::exchange(posed_time, time) != time) {
        evaluate(animated);
    }
    sort_by_depth(edited);
    evaluate(edited);
    for (const uint node : edited) {
        is_edited[node] = false;
    }
    edited.clear();
    return current;
}

void Poser::note_edit(Index node) {
    list_subtree(node, is_edited, edited);
}

void Poser::list_subtree(Index node, std::vector<bool>& marked, std::vector<uint>& list) const {
    const auto add = [&](uint entry) {
        if (!marked[entry]) {
            marked[entry] = true;
            list.push_back(entry);
        }
    };
    std::size_t next = list.size();
    for (add(node); next < list.size(); ++next) {
        std::ranges::for_each(children[list[next]], add);
    }
}

void Poser::sort_by_depth(std::vector<uint>& nodes) const {
    const auto depth = [&](uint node) { return depths[node]; };
    if (!std::ranges::is_sorted(nodes, {}, depth)) {
        std::ranges::stable_sort(nodes, {}, depth);
    }
}

/// The nodes are in order of depth, and those of one depth do not depend on each other.
void Poser::evaluate(std::span<const uint> nodes) {
    std::vector<std::uint8_t> differs(nodes.size());
    const auto evaluate_entry = [&](std::size_t entry) {
        const uint index = nodes[entry];
        const Node& node = scene->nodes[index];
        std::vector<float> weights = node.morph_weights;
        const dmat4 local = parent_from_node(
            node, channels_of[index] | std::views::transform([&](uint channel) { return channels[channel]; }),
            posed_time, weights);
        const dmat4 placed = node.parent == none ? local : current.world_from_node[node.parent] * local;
        differs[entry] = std::exchange(current.world_from_node[index], placed) != placed ? 1 : 0;
        if (!weights.empty() && weights != current.morph_weights[index]) {
            current.morph_weights[index] = std::move(weights);
            differs[entry] = 1;
        }
    };
    for (std::size_t first = 0; first < nodes.size();) {
        const std::span<const uint> rest = nodes.subspan(first);
        const std::size_t count =
            std::ranges::upper_bound(rest, depths[rest.front()], {}, [&](uint node) { return depths[node]; }) -
            rest.begin();
        run_small_jobs(count, [&](std::size_t job) { evaluate_entry(first + job); });
        first += count;
    }
    current.changes.add(flagged(nodes, differs));
}

Pose pose_at(const Scene& scene, double time) {
    return Poser(scene, time).pose();
}

dmat4 world_from_node_at(const Scene& scene, Index node, double time) {
    std::vector<Index> lineage;
    for (; node != none; node = scene.nodes[node].parent) {
        lineage.push_back(node);
    }
    std::ranges::reverse(lineage);
    std::vector<std::vector<const AnimationChannel*>> drivers(lineage.size());
    for (const AnimationChannel* channel : playing_channels(scene)) {
        const auto found = std::ranges::lower_bound(lineage, channel->node);
        if (found != lineage.end() && *found == channel->node) {
            drivers[found - lineage.begin()].push_back(channel);
        }
    }
    dmat4 placed(1);
    std::vector<float> unused;
    for (std::size_t depth = 0; depth < lineage.size(); ++depth) {
        placed *= parent_from_node(scene.nodes[lineage[depth]], std::span(drivers[depth]), time, unused);
    }
    return placed;
}

}  // namespace dapple
