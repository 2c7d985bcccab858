#pragma once

#include "io/scene_file/builder.h"

// One reader for each kind of entry. Each adds what can be shared to the builder's scene.
namespace dapple::scene_file {

/// These three return the node that holds what they made, not yet placed.
Node read_shape(Table& entry, Builder& builder);
Node read_light(Table& entry, Builder& builder);
Node read_camera(Table& entry, Builder& builder);

const Part& read_model(Table& entry, Builder& builder);
Part read_volume(Table& entry);

/// The keys and values of a table of settings, each checked.
std::vector<std::pair<std::string, std::string>> read_settings(std::span<const Value> values,
                                                               const std::string& prefix = {});

/// Reads the entry's placement keys, which are its last, and adds each copy of the node with its children.
void place(Table& entry, Node node, const Part& children, Part& into, Builder& builder);

Environment read_environment(const Value& value, const Builder& builder);

BakedPattern read_pattern(const Value& value, Builder& builder);

/// A table of material keys, over the format's defaults or over a model's material.
Material read_material(const Value& value, Builder& builder);
void edit_material(const Value& value, Material& material, Builder& builder);

}  // namespace dapple::scene_file
