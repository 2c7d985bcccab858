#pragma once

#include "dapple/scene_edits.h"
#include "io/scene_file/value.h"

// Edits to a landscape's placement rules. A rule is known by its species, and by its place among that one's rules.
namespace dapple::scene_file {

void edit_rule(const Value& entry, Scene& scene, SceneEdits& edits);

/// The entry's keys after `species`, or nothing if the rule is as the base has it.
std::string edited_rule_as_text(const Landscape& landscape, const Landscape& base, std::size_t index);

}  // namespace dapple::scene_file
