#pragma once

#include <span>
#include <string_view>

namespace dapple {

/// The name that was most likely meant by a misspelt one. Empty if there are no names.
std::string_view nearest_name(std::string_view misspelt, std::span<const std::string_view> names);

}  // namespace dapple
