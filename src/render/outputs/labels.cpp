#include "render/outputs/labels.h"

#include <algorithm>
#include <ranges>
#include <unordered_map>

#include "base/log.h"
#include "render/outputs/passes.h"

namespace dapple {
namespace {

bool matches_pattern(std::string_view name, std::string_view pattern) {
    std::size_t at = 0;
    std::size_t next = 0;
    std::size_t after_star = std::string_view::npos;
    std::size_t star_took_until = 0;
    while (at < name.size()) {
        if (next < pattern.size() && pattern[next] == '*') {
            after_star = ++next;
            star_took_until = at;
        } else if (next < pattern.size() && (pattern[next] == '?' || pattern[next] == name[at])) {
            ++next;
            ++at;
        } else if (after_star != std::string_view::npos) {
            next = after_star;
            at = ++star_took_until;
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of('*', next) == std::string_view::npos;
}

void require_a_match(const Scene& scene, std::string_view purpose, std::string_view pattern) {
    if (std::ranges::none_of(scene.nodes, [&](const Node& node) { return matches_pattern(node.name, pattern); })) {
        fail(R"(no node's name matches "{}", which was given for {})", pattern, purpose);
    }
}

}  // namespace

NodeLabels::NodeLabels(const Scene& scene, const OutputOptions& options) {
    std::vector<uint> class_of_rule;
    for (const ClassRule& rule : options.classes) {
        if (rule.name.empty()) {
            fail(R"(the class for "{}" needs a name)", rule.pattern);
        }
        if (!std::ranges::contains(class_names, rule.name)) {
            class_names.push_back(rule.name);
        }
        class_of_rule.push_back(static_cast<uint>(std::ranges::find(class_names, rule.name) - class_names.begin()));
    }
    // A class may be absent from one scene of a data set and must keep its id, but a catcher is meant to be there.
    for (const std::string& pattern : options.shadow_catchers) {
        require_a_match(scene, "a shadow catcher", pattern);
    }
    auto next_copy_id = static_cast<uint>(scene.nodes.size() + 1);
    nodes.reserve(scene.nodes.size());
    for (const Node& node : scene.nodes) {
        const auto matches = [&](std::string_view pattern) { return matches_pattern(node.name, pattern); };
        const Entry above = node.parent == none ? Entry() : nodes[node.parent];
        Entry entry{.object = static_cast<Index>(nodes.size()),
                    .first_copy_id = next_copy_id,
                    .catches_shadows = above.catches_shadows || std::ranges::any_of(options.shadow_catchers, matches)};
        next_copy_id += static_cast<uint>(node.instances.size());
        const auto rule = std::ranges::find_if(options.classes, matches, &ClassRule::pattern);
        const uint own_class = rule != options.classes.end() ? class_of_rule[rule - options.classes.begin()] : 0;
        // "chair*" is not meant to make an object of each "chair leg" within a chair.
        entry.class_id = own_class != 0 ? own_class : above.class_id;
        if (above.class_id != 0 && entry.class_id == above.class_id) {
            entry.object = above.object;
        }
        nodes.push_back(entry);
    }
}

InstanceLabels::InstanceLabels(const Geometry& geometry, const Pose& pose, const NodeLabels& labels)
    : class_names(labels.class_names) {
    const Scene& scene = geometry.scene;
    material_names.append_range(scene.materials | std::views::transform(&Material::name));
    std::unordered_map<uint, uint> object_of_id;
    instances.reserve(geometry.placements.size());
    for (std::size_t index = 0; index < geometry.placements.size(); ++index) {
        const Placement& placement = geometry.placements[index];
        Entry& entry = instances.emplace_back(ABSENT, geometry.instances[index].material + 1);
        const NodeLabels::Entry& label = labels.nodes[placement.node];
        const Index copy = label.object == placement.node ? placement.copy : none;
        const uint id = copy != none ? label.first_copy_id + copy : label.object + 1;
        const auto [known, is_new] = object_of_id.try_emplace(id, static_cast<uint>(objects.size()));
        entry.object = known->second;
        if (is_new) {
            const Node& node = scene.nodes[label.object];
            const dmat4& place = pose.world_from_node[label.object];
            objects.push_back(
                {.id = id,
                 .node = label.object,
                 .copy = copy,
                 .name = node.name,
                 .class_id = label.class_id,
                 .world_from_object = to_array(copy != none ? place * to_glm(node.instances[copy]) : place)});
        }
    }
}

void InstanceLabels::describe(std::span<const uint> seen, Outputs& outputs) {
    outputs.instance_ids.resize(seen.size());
    outputs.material_ids.resize(seen.size());
    outputs.class_ids.resize(seen.size());
    const uint width = outputs.size.width;
    for (uint y = 0; y < outputs.size.height; ++y) {
        const std::size_t row = std::size_t{y} * width;
        for (uint x = 0, end = 0; x < width; x = end) {
            const uint instance = seen[row + x];
            while (end < width && seen[row + end] == instance) {
                ++end;
            }
            if (instance == ABSENT) {
                continue;
            }
            const auto fill = [&](std::vector<uint>& ids, uint id) { std::fill_n(&ids[row + x], end - x, id); };
            if ((instance & ONLY_MATERIAL) != 0) {
                fill(outputs.material_ids, instance - ONLY_MATERIAL + 1);
                continue;
            }
            fill(outputs.material_ids, instances[instance].material_id);
            SeenObject& object = objects[instances[instance].object];
            fill(outputs.instance_ids, object.id);
            fill(outputs.class_ids, object.class_id);
            auto& [left, top, across, down] = object.box;
            if (object.pixels == 0) {
                object.box = {x, y, 0, 0};
            }
            across = std::max(left + across, end) - std::min(left, x);
            left = std::min(left, x);
            down = y + 1 - top;
            object.pixels += end - x;
        }
    }
    std::erase_if(objects, [](const SeenObject& object) { return object.pixels == 0; });
    std::ranges::sort(objects, {}, &SeenObject::id);
    outputs.objects = std::move(objects);
    outputs.material_names = std::move(material_names);
    outputs.class_names = std::move(class_names);
}

}  // namespace dapple
