#pragma once

#include <span>

#include "options.h"

// How --skip-existing knows what a file was made from. A stamp lies in the folder .dapple-stamps beside the picture,
// and holds a hash of all that went into it and a hash of the files themselves.
namespace dapple::cli {

/// All that decides what a numbered picture shows: not which others are rendered with it, nor where, nor on what.
std::string recipe_of(const RenderCommand& command, const Settings& settings,
                      std::span<const std::filesystem::path> sources);

/// The first file is the picture.
bool has_stamp(std::span<const std::filesystem::path> files, std::string_view recipe);
void write_stamp(std::span<const std::filesystem::path> files, std::string_view recipe);

}  // namespace dapple::cli
