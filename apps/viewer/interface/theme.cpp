#include "interface/theme.h"

#include <implot.h>

#include <array>
#include <utility>

namespace dapple::viewer {
namespace {

// IBM Plex Sans. ImGui asks for a pointer that is not const, but only reads it.
char font_file[] =
#include "font.inc"
    ;

void set_colors(ImGuiStyle& style) {
    constexpr ImU32 hovered = IM_COL32(58, 62, 71, 255);
    constexpr ImU32 pressed = IM_COL32(74, 79, 90, 255);
    constexpr ImU32 chosen = IM_COL32(242, 172, 66, 60);
    constexpr ImU32 line = IM_COL32(255, 255, 255, 22);
    constexpr ImU32 clear = 0;
    constexpr ImU32 opaque_panel = colors::panel | IM_COL32_A_MASK;
    for (const auto& [element, color] : std::initializer_list<std::pair<ImGuiCol, ImU32>>{
             {ImGuiCol_Text, colors::text},
             {ImGuiCol_TextDisabled, colors::faint_text},
             {ImGuiCol_WindowBg, colors::panel},
             {ImGuiCol_PopupBg, IM_COL32(32, 34, 39, 255)},
             {ImGuiCol_MenuBarBg, opaque_panel},
             {ImGuiCol_TitleBg, colors::field},
             {ImGuiCol_TitleBgActive, colors::field},
             {ImGuiCol_Border, line},
             {ImGuiCol_Separator, line},
             {ImGuiCol_FrameBg, colors::field},
             {ImGuiCol_FrameBgHovered, hovered},
             {ImGuiCol_FrameBgActive, pressed},
             {ImGuiCol_Button, colors::field},
             {ImGuiCol_ButtonHovered, hovered},
             {ImGuiCol_ButtonActive, pressed},
             {ImGuiCol_Header, chosen},
             {ImGuiCol_HeaderHovered, hovered},
             {ImGuiCol_HeaderActive, pressed},
             {ImGuiCol_Tab, clear},
             {ImGuiCol_TabHovered, hovered},
             {ImGuiCol_TabSelected, colors::field},
             {ImGuiCol_TabSelectedOverline, colors::accent},
             {ImGuiCol_CheckMark, colors::accent},
             {ImGuiCol_SliderGrab, IM_COL32(242, 172, 66, 110)},
             {ImGuiCol_SliderGrabActive, colors::accent},
             {ImGuiCol_ScrollbarBg, clear},
             {ImGuiCol_ScrollbarGrab, hovered},
             {ImGuiCol_TextSelectedBg, chosen},
             {ImGuiCol_TextLink, colors::accent},
             {ImGuiCol_NavCursor, colors::accent},
             {ImGuiCol_ModalWindowDimBg, IM_COL32(0, 0, 0, 110)},
         }) {
        style.Colors[element] = ImColor(color);
    }
}

}  // namespace

ImU32 colors::of_series(std::size_t index) {
    constexpr auto palette = std::to_array<ImU32>({
        IM_COL32(98, 160, 234, 255),
        IM_COL32(242, 172, 66, 255),
        IM_COL32(104, 196, 140, 255),
        IM_COL32(229, 108, 108, 255),
        IM_COL32(170, 134, 230, 255),
        IM_COL32(88, 200, 208, 255),
        IM_COL32(226, 214, 104, 255),
        IM_COL32(230, 134, 190, 255),
        IM_COL32(176, 140, 108, 255),
        IM_COL32(150, 184, 84, 255),
        IM_COL32(112, 122, 204, 255),
        IM_COL32(160, 166, 176, 255),
    });
    return palette[index % palette.size()];
}

void apply_theme(float content_scale) {
    ImFontConfig font;
    font.FontDataOwnedByAtlas = false;
    ImGui::GetIO().Fonts->AddFontFromMemoryTTF(font_file, sizeof(font_file) - 1, 17, &font);
    ImGui::GetIO().ConfigDragClickToInputText = true;

    ImGuiStyle& style = ImGui::GetStyle();
    style.WindowPadding = {10, 8};
    style.FramePadding = {6, 2};
    style.ItemSpacing = {6, 4};
    style.CellPadding = {3, 1};
    style.IndentSpacing = 12;
    style.ScrollbarSize = 10;
    style.GrabMinSize = 6;
    style.WindowBorderSize = 1;
    style.WindowRounding = 6;
    style.PopupRounding = 5;
    style.FrameRounding = 3;
    style.GrabRounding = 2;
    style.TabRounding = 3;
    style.TabBarOverlineSize = 2;
    style.SeparatorTextBorderSize = 1;
    style.SeparatorTextPadding = {0, 4};
    set_colors(style);
    style.ScaleAllSizes(content_scale);
    style.FontScaleDpi = content_scale;

    ImPlotStyle& plots = ImPlot::GetStyle();
    plots.PlotPadding = {0, 4};
    plots.PlotBorderSize = 0;
    plots.Colors[ImPlotCol_FrameBg] = ImColor(0U);
    plots.Colors[ImPlotCol_PlotBg] = ImColor(IM_COL32(0, 0, 0, 70));
    plots.Colors[ImPlotCol_AxisText] = ImColor(colors::faint_text);
}

}  // namespace dapple::viewer
