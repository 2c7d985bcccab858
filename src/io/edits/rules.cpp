#include "io/edits/rules.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "dapple/landscape.h"
#include "scene/context.h"
#include "world/validate.h"

namespace dapple::scene_file {
namespace {

constexpr double hectare = 10000;

PlacementRule& rule_named(Table& table, Landscape& landscape) {
    const Value& name = table.require("species");
    const int number = table.whole_number("scatter", 0, allowed::seed);
    int count = 0;
    for (PlacementRule& rule : landscape.rules) {
        if (landscape.species[rule.species].name == name.text() && count++ == number) {
            return rule;
        }
    }
    name.refuse("names a species with {} rules, and so without a rule {}", count, number);
}

}  // namespace

void edit_rule(const Value& entry, Scene& scene, SceneEdits& edits) {
    auto landscape = std::make_shared<Landscape>(scene.landscape ? *scene.landscape : Landscape());
    Table table(entry);
    PlacementRule& rule = rule_named(table, *landscape);
    if (const Value* density = table.find("per_hectare")) {
        rule.density = static_cast<float>(density->number(allowed::length_or_zero) / hectare);
    }
    rule.spacing = table.number("spacing", rule.spacing, allowed::length_or_zero);
    rule.scale = std::bit_cast<Float2>(table.numbers("scale", to_glm(rule.scale), allowed::length));
    table.finish();
    concerning(entry.place(), [&] { land::validate(scene, *landscape); });
    edits.landscape = edits.landscape ? edits.landscape : scene.landscape;
    scene.landscape = std::move(landscape);
}

std::string edited_rule_as_text(const Landscape& landscape, const Landscape& base, std::size_t index) {
    const PlacementRule& rule = landscape.rules[index];
    const PlacementRule& original = base.rules[index];
    std::string text;
    if (rule.density != original.density) {
        text += fmt::format("per_hectare = {:.9g}\n", rule.density * hectare);
    }
    if (rule.spacing != original.spacing) {
        text += fmt::format("spacing = {}\n", rule.spacing);
    }
    if (rule.scale != original.scale) {
        text += fmt::format("scale = [{}]\n", fmt::join(rule.scale, ", "));
    }
    const auto number =
        std::ranges::count(std::span(landscape.rules).first(index), rule.species, &PlacementRule::species);
    return text.empty() ? text : fmt::format("scatter = {}\n{}", number, text);
}

}  // namespace dapple::scene_file
