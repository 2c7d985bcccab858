#pragma once

#include <span>
#include <string_view>

namespace dapple {

/// The name that was most likely meant by a misspelt one. Empty if there are no names.
std::string_view nearest_name(std::string_view misspelt, std::span<const std::string_view> names);

/// Whether the two differ by no more than a slip of the fingers.
bool is_slip_for(std::string_view misspelt, std::string_view name);

}  // namespace dapple
