#pragma once

#include <map>

#include "trace/compute/top_level.h"
#include "trace/compute/wide_tree.h"

namespace dapple::trace {

/// The top level of a crowd: a small tree over its plots, whose leaves link to each plot's own tree. Those never
/// change, since their boxes hold every level of detail in any wind. A plot's nodes go in the pages of its members.
class CrowdLevel {
public:
    /// The world and the builder must outlive this.
    CrowdLevel(FrameGraph& graph, const World& source, std::span<const PlacedShape> shapes,
               const TreeBuilder& tree_builder, uint first_free_node, uint first_free_object);

    [[nodiscard]] uint nodes_end() const { return first_node + crowd->slot_count(); }
    [[nodiscard]] uint objects_end() const { return first_object + crowd->slot_count(); }
    [[nodiscard]] uint stack_size() const;

    /// The shapes that the caller has to refit.
    struct Changes {
        bool is_posed_anew = false;
        std::vector<uint> replaced_meshes;
    };
    Changes update(FrameGraph& graph, const Buffer<TreeNode>& nodes, const Buffer<TreeObject>& objects);

    uint root;
    std::vector<uint> posed_meshes;

private:
    using NodePage = std::array<TreeNode, PAGE_SLOTS>;

    struct Known {
        std::uint64_t serial = 0;
        bool is_pushed = false;
    };

    void write_plot(const ShownPlot& shown, std::span<const Push> pushes, std::map<uint, NodePage>& pages);
    void upload_top(FrameGraph& graph, const Buffer<TreeNode>& nodes);

    const Geometry* geometry;
    const Crowd* crowd;
    const TreeBuilder* builder;
    uint first_node;
    uint first_object;
    Buffer<uint> shape_roots;

    std::vector<Known> known;  ///< For each plot
    std::shared_ptr<const Crowd::Plots> followed_plots;
    Stirring followed_stirring{};
    uint followed_updates = 0;
    uint followed_poses = 0;
    uint top_stack = 0;
    uint plot_stack = 0;
};

}  // namespace dapple::trace
