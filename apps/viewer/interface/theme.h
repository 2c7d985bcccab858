#pragma once

#include <imgui.h>

#include <cstddef>

namespace dapple::viewer {

namespace colors {
inline constexpr ImU32 accent = IM_COL32(242, 172, 66, 255);
inline constexpr ImU32 text = IM_COL32(228, 229, 232, 255);
inline constexpr ImU32 faint_text = IM_COL32(146, 150, 158, 255);
inline constexpr ImU32 error = IM_COL32(255, 122, 112, 255);
inline constexpr ImU32 panel = IM_COL32(24, 26, 30, 244);
inline constexpr ImU32 field = IM_COL32(43, 46, 53, 255);
inline constexpr ImU32 shadow = IM_COL32(0, 0, 0, 150);

/// For the parts of a graph.
ImU32 of_series(std::size_t index);
}  // namespace colors

/// Sets the font, sizes and colours of the current ImGui and ImPlot contexts.
void apply_theme(float content_scale);

/// Lengths are given in font heights, so that they follow the display's scale.
inline float em(float heights) {
    return heights * ImGui::GetFontSize();
}

}  // namespace dapple::viewer
