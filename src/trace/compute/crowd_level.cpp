#include "trace/compute/crowd_level.h"

#include <algorithm>
#include <ranges>

#include "geometry/sparse_update.h"
#include "trace/compute/passes.h"
#include "trace/tracer.h"
#include "trace_shaders.h"

namespace dapple::trace {
namespace {

/// More than the trees of a forest need, since a larger stack would need new pipelines in the middle of a flight.
constexpr uint least_stack = 72;

/// A member with a stem is in two leaves, unless the tree would then have more nodes than the plot has slots.
WideTree tree_over(const Plot& plot, const TreeBuilder& builder) {
    std::vector<Box> boxes;
    std::vector<uint> members;
    for (const std::vector<Bounds>* list : {&plot.boxes, &plot.stems}) {
        for (uint member = 0; member < list->size(); ++member) {
            if (const Bounds& box = (*list)[member]; !box.empty()) {
                boxes.push_back({box.lower, box.upper});
                members.push_back(member);
            }
        }
    }
    WideTree tree = WideTree::from(builder.over_boxes(boxes));
    if (tree.nodes.size() > round_up<std::size_t>(plot.members.size(), PAGE_SLOTS)) {
        for (std::size_t stem = plot.boxes.size(); stem < boxes.size(); ++stem) {
            boxes[members[stem]] = box_around(boxes[members[stem]], boxes[stem]);
        }
        return WideTree::from(builder.over_boxes(std::span(boxes).first(plot.boxes.size())));
    }
    for (uint& item : tree.items) {
        item = members[item & ~LAST_IN_LEAF];
    }
    return tree;
}

/// The node with its links to nodes, and to the items of its leaves, replaced by what the functions give.
TreeNode relinked(TreeNode node, const WideTree& tree, const auto& node_link, const auto& item_link) {
    for (ChildPair& pair : node.pairs) {
        for (uint* link : {&pair.first.w, &pair.second.w}) {
            if (*link != LINK_END) {
                *link = is_node(*link) ? node_link(*link) : item_link(tree.items[*link & LINK_INDEX] & ~LAST_IN_LEAF);
            }
        }
    }
    return node;
}

/// With room for the plants that are being pushed over.
TreeNode loosened(const TreeNode& node, const Plot& plot, std::span<const Push> pushes) {
    std::array<Box, NODE_WIDTH> boxes{};
    for (uint child = 0; child < NODE_WIDTH; ++child) {
        const Box box = box_of(node, child);
        const float slack = is_pushed(plot, {box.lower, box.upper}, pushes) ? plot.push_slack : 0;
        boxes.at(child) =
            link_of(node, child) == LINK_END ? empty_box() : box_between(box.lower - slack, box.upper + slack);
    }
    return {{pack_pair(boxes[0], boxes[1], {link_of(node, 0), link_of(node, 1)}),
             pack_pair(boxes[2], boxes[3], {link_of(node, 2), link_of(node, 3)})}};
}

}  // namespace

CrowdLevel::CrowdLevel(FrameGraph& graph, const World& source, std::span<const PlacedShape> shapes,
                       const TreeBuilder& tree_builder, uint first_free_node, uint first_free_object)
    : root(first_free_node),
      geometry(&source.geometry),
      crowd(geometry->crowd.get()),
      builder(&tree_builder),
      first_node(round_up(root + crowd->stock->pages, PAGE_SLOTS)),
      first_object(first_free_object) {
    std::vector<uint> roots;
    for (uint mesh = 0; mesh < crowd->meshes.size(); ++mesh) {
        roots.push_back(shapes[mesh].root);
        if (crowd->stock->meshes[mesh].change == StockMesh::Change::posed) {
            posed_meshes.push_back(mesh);
        }
    }
    shape_roots = graph.upload(roots);
}

uint CrowdLevel::stack_size() const {
    return std::max(top_stack + plot_stack, least_stack);
}

void CrowdLevel::write_plot(const ShownPlot& shown, std::span<const Push> pushes, std::map<uint, NodePage>& pages) {
    const Plot& plot = *shown.plot;
    const std::shared_ptr<const WideTree> tree =
        plot.tree ? plot.tree : std::make_shared<WideTree>(tree_over(plot, *builder));
    plot_stack = std::max(plot_stack, tree->stack_size());
    for (std::size_t first = 0; first < tree->nodes.size(); first += PAGE_SLOTS) {
        NodePage& page = pages[shown.pages[first / PAGE_SLOTS]];
        for (std::size_t index = first; index < std::min(first + PAGE_SLOTS, tree->nodes.size()); ++index) {
            page.at(index - first) = relinked(
                pushes.empty() ? tree->nodes[index] : loosened(tree->nodes[index], plot, pushes), *tree,
                [&](uint node) { return first_node + shown.slot(node); },
                [&](uint member) { return LINK_OBJECT | (first_object + shown.slot(member)); });
        }
    }
}

void CrowdLevel::upload_top(FrameGraph& graph, const Buffer<TreeNode>& nodes) {
    std::vector<Box> boxes;
    std::vector<uint> links;
    for (const std::shared_ptr<const ShownPlot>& shown : *crowd->plots) {
        if (shown) {
            const Plot& plot = *shown->plot;
            const float slack = geometry->stirring.push_count > 0 ? plot.push_slack : 0;
            boxes.push_back({plot.bounds.lower - slack, plot.bounds.upper + slack});
            links.push_back(plot.members.size() == 1 ? LINK_OBJECT | (first_object + shown->slot(0))
                                                     : first_node + shown->slot(0));
        }
    }
    const ChildPair nothing = pack_pair(empty_box(), empty_box(), uvec2(LINK_END));
    WideTree tree =
        boxes.empty() ? WideTree{.nodes = {{{nothing, nothing}}}} : WideTree::from(builder->over_boxes(boxes));
    top_stack = tree.stack_size();
    for (TreeNode& node : tree.nodes) {
        node = relinked(node, tree, [&](uint other) { return root + other; }, [&](uint plot) { return links[plot]; });
    }
    graph.update<TreeNode>(nodes, tree.nodes, root);
}

CrowdLevel::Changes CrowdLevel::update(FrameGraph& graph, const Buffer<TreeNode>& nodes,
                                       const Buffer<TreeObject>& objects) {
    Changes changes{.is_posed_anew = std::exchange(followed_poses, crowd->poses) != crowd->poses};
    const std::span<const Push> pushes = pushes_of(geometry->stirring);
    const Stirring earlier = std::exchange(followed_stirring, geometry->stirring);
    const bool has_new_plots =
        std::exchange(followed_plots, crowd->plots) != crowd->plots || earlier.push_count != pushes.size();
    if (has_new_plots || (!pushes.empty() && earlier != geometry->stirring)) {
        std::map<uint, NodePage> pages;
        known.resize(crowd->plots->size());
        for (std::size_t index = 0; index < known.size(); ++index) {
            const ShownPlot* shown = (*crowd->plots)[index].get();
            if (shown == nullptr) {
                continue;
            }
            const Plot& plot = *shown->plot;
            const Known now{shown->serial, plot.push_slack > 0 && is_pushed(plot, plot.bounds, pushes)};
            const Known before = std::exchange(known[index], now);
            if (plot.members.size() > 1 && (before.serial != now.serial || before.is_pushed || now.is_pushed)) {
                write_plot(*shown, now.is_pushed ? pushes : std::span<const Push>(), pages);
            }
            if (before.serial != now.serial && shown->tile_kind != ABSENT) {
                changes.replaced_meshes.push_back(crowd->stock->kinds[shown->tile_kind].nearest);
            }
        }
        update_entries<NodePage>(graph, {nodes.range, nodes.count / PAGE_SLOTS},
                                 std::ranges::to<std::vector>(std::views::keys(pages)),
                                 std::ranges::to<std::vector>(std::views::values(pages)), first_node / PAGE_SLOTS);
    }
    if (has_new_plots) {
        upload_top(graph, nodes);
    }
    if (followed_updates != crowd->updates) {
        graph.compute(
            "trace.update", shaders::compute_crowd_objects, Threads{std::size_t{crowd->page_count} * PAGE_SLOTS},
            CrowdObjects{read(crowd->pages), read(crowd->choices), read(geometry->instance_buffer), read(shape_roots),
                         write(objects), crowd->page_count, first_object, crowd->first_instance,
                         crowd->stock->parts_per_member, std::exchange(followed_updates, crowd->updates)});
    }
    return changes;
}

}  // namespace dapple::trace

namespace dapple {

void prepare_plot(Plot& plot) {
    static const trace::TreeBuilder builder;
    if (plot.members.size() > 1) {
        plot.tree = std::make_shared<const trace::WideTree>(trace::tree_over(plot, builder));
    }
}

}  // namespace dapple
