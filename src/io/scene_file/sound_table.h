#pragma once

#include "io/scene_file/builder.h"

namespace dapple::scene_file {

/// Reads [sound], if there is one, into the builder's scene. It refers to the nodes of `whole`, and adds its own.
void read_sound_table(const Value* value, Part& whole, Builder& builder);

}  // namespace dapple::scene_file
