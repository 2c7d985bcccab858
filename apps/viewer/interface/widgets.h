#pragma once

#include <imgui.h>
#include <imgui_stdlib.h>

#include <string>
#include <string_view>

#include "dapple/types.h"
#include "interface/theme.h"

// Text from a scene or a user goes through these: ImGui would read % as a format, and ## as the start of an id.
namespace dapple::viewer {

inline constexpr ImGuiWindowFlags fixed_window = ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                                                 ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoNav;

void text(std::string_view words, ImU32 color = colors::text);
void wrapped_text(std::string_view words, ImU32 color = colors::faint_text);
void right_aligned_text(std::string_view words, ImU32 color = colors::text);

/// For the item before.
void tooltip(std::string_view words);

/// A row of a list. The caller pushes an id.
bool selectable_text(std::string_view words, bool selected, ImGuiSelectableFlags flags = 0);
bool begin_combo(const char* id, std::string_view shown);

/// A heading that folds.
bool section(std::string_view title, bool open_at_first = false);

/// Begins a row of a form: the label on the left, and room for one widget on the right.
void field(std::string_view label, ImU32 color = colors::faint_text);

bool toggle_button(const char* label, bool active, float width = 0);

/// Each is a whole row, and keeps the value within the limits, typed or dragged.
bool slider(std::string_view label, float& value, float least, float most, const char* format = "%.3g");
bool angle_slider(std::string_view label, float& radians, float least_degrees, float most_degrees);
bool checkbox(std::string_view label, bool& value);

/// For a quantity of any size: dragging changes it by a share of itself.
bool magnitude(std::string_view label, float& value, float least, float most, const char* format = "%.4g");

/// The value is linear, and is shown as sRGB.
bool color(std::string_view label, Float3& value);

/// A colour and a strength, for values beyond 1.
bool bright_color(std::string_view label, std::string_view strength_label, Float3& value, float most);

/// In any case.
bool mentions(std::string_view words, std::string_view part);

/// "gi.ray_length" becomes "GI ray length".
std::string in_words(std::string_view key);

/// As 1.23 M.
std::string count_text(double count);
std::string bytes_text(double bytes);

}  // namespace dapple::viewer
