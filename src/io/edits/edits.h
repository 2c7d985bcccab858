#pragma once

#include "dapple/scene_edits.h"
#include "io/scene_file/builder.h"

namespace dapple::scene_file {

/// Refuses any version but 1.
void require_version(Table& root);

/// Whether the document is a file of edits to another.
bool extends_another(const Value& document);

/// Loads the base and applies the edits. It leaves `sources` empty.
EditableScene read_extension(const Value& document, Builder& builder);

/// Nodes have no identity but their name, which may be empty or shared. Where it is, their position in the base
/// tells them apart, and after that their order.
std::vector<Index> nodes_like(const Scene& scene, const SceneEdits& edits, std::string_view name,
                              const std::optional<Double3>& position);

/// In its parent.
Double3 position_in_base(const Scene& scene, const SceneEdits& edits, Index node);

}  // namespace dapple::scene_file
