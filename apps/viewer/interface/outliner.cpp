
#include <algorithm>
#include <ranges>

#include "interface/panels.h"
#include "interface/widgets.h"
#include "session/nodes.h"

namespace dapple::viewer {
namespace {

const char* kind_of(const Node& node) {
    return node.light != none ? "light" : node.camera != none ? "camera" : "";
}

}  // namespace

void Outliner::take_in(const Scene& scene) {
    std::vector<int> child_counts(scene.nodes.size());
    for (const Node& node : scene.nodes) {
        if (node.parent != none) {
            ++child_counts[node.parent];
        }
    }
    // A nameless node that only carries one other, as each copy of a repeat does, would say nothing.
    const auto is_listed = [&](Index index) {
        const Node& node = scene.nodes[index];
        return !node.name.empty() || node.mesh != none || node.light != none || node.camera != none ||
               child_counts[index] > 1;
    };
    entries.assign(scene.nodes.size(), {});
    roots.clear();
    for (Index node = 0; node < std::ssize(scene.nodes); ++node) {
        const Index above = scene.nodes[node].parent;
        const Index parent = above == none || is_listed(above) ? above : entries[above].parent;
        entries[node].parent = parent;
        if (is_listed(node)) {
            (parent == none ? roots : entries[parent].children).push_back(node);
        }
    }
    revealed = none;
}

void Outliner::list_rows(const Scene& scene) {
    rows.clear();
    if (!filter.empty()) {
        for (Index node = 0; node < std::ssize(scene.nodes); ++node) {
            if (mentions(label_of(scene, node), filter) || mentions(kind_of(scene.nodes[node]), filter)) {
                rows.push_back({node});
            }
        }
        return;
    }
    std::vector<Row> waiting;
    const auto queue = [&](const std::vector<Index>& nodes, int depth) {
        for (const Index node : nodes | std::views::reverse) {
            waiting.push_back({node, depth});
        }
    };
    for (queue(roots, 0); !waiting.empty();) {
        const Row row = rows.emplace_back(waiting.back());
        waiting.pop_back();
        if (entries[row.node].is_open) {
            queue(entries[row.node].children, row.depth + 1);
        }
    }
}

/// Returns whether it was folded or unfolded.
bool Outliner::build_row(Session& session, const Row& row) {
    constexpr int deepest_indent = 8;
    Entry& entry = entries[row.node];
    const bool is_leaf = entry.children.empty() || !filter.empty();
    ImGui::PushID(row.node);
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + em(0.7F) * static_cast<float>(std::min(row.depth, deepest_indent)));
    ImGui::SetNextItemOpen(entry.is_open);
    const bool is_open =
        ImGui::TreeNodeEx("##node", ImGuiTreeNodeFlags_NoTreePushOnOpen | ImGuiTreeNodeFlags_OpenOnArrow |
                                        ImGuiTreeNodeFlags_SpanFullWidth | (is_leaf ? ImGuiTreeNodeFlags_Leaf : 0) |
                                        (row.node == session.selection.node ? ImGuiTreeNodeFlags_Selected : 0));
    if (ImGui::IsItemClicked() && !ImGui::IsItemToggledOpen()) {
        session.select(row.node);
        revealed = row.node;
    }
    const std::string label = label_of(session.scene(), row.node);
    ImGui::SameLine(0, 0);
    text(label.substr(0, label.find('\n')));
    ImGui::SameLine();
    right_aligned_text(kind_of(session.scene().nodes[row.node]), colors::faint_text);
    ImGui::PopID();
    return !is_leaf && std::exchange(entry.is_open, is_open) != is_open;
}

void Outliner::build(Session& session, float height) {
    bool is_stale = std::exchange(scene_number, session.scene_number) != session.scene_number;
    if (is_stale) {
        take_in(session.scene());
    }
    ImGui::SetNextItemWidth(-FLT_MIN);
    is_stale |= ImGui::InputTextWithHint("##filter", "Find an object or a light", &filter);

    const Index selected = session.selection.node;
    const bool reveals = std::exchange(revealed, selected) != selected && selected != none;
    for (Index node = reveals ? entries[selected].parent : none; node != none; node = entries[node].parent) {
        entries[node].is_open = true;
    }
    if (is_stale || reveals) {
        list_rows(session.scene());
    }

    bool was_folded = false;
    if (ImGui::BeginChild("nodes", {0, height})) {
        const float row_height = ImGui::GetTextLineHeightWithSpacing();
        const auto row = reveals ? std::ranges::find(rows, selected, &Row::node) : rows.end();
        if (row != rows.end()) {
            ImGui::SetScrollY(static_cast<float>(row - rows.begin()) * row_height - (height - row_height) / 2);
        }
        ImGuiListClipper clipper;
        clipper.Begin(static_cast<int>(rows.size()), row_height);
        while (clipper.Step()) {
            for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
                was_folded |= build_row(session, rows[index]);
            }
        }
    }
    ImGui::EndChild();
    if (was_folded) {
        list_rows(session.scene());
    }
}

}  // namespace dapple::viewer
