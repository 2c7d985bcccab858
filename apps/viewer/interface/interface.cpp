#include "interface/interface.h"

#include <fmt/format.h>

#include "interface/widgets.h"
#include "stage.h"

namespace dapple::viewer {
namespace {

/// In font heights. A smaller window has room for the picture alone.
constexpr ImVec2 least_room{24, 14};
constexpr float margin = 0.5F;

bool play_button(bool playing) {
    const float side = ImGui::GetFrameHeight();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const bool clicked = ImGui::Button("##play", {side, side});
    const auto at = [&](float x, float y) { return ImVec2(corner.x + x * side, corner.y + y * side); };
    ImDrawList& list = *ImGui::GetWindowDrawList();
    if (playing) {
        list.AddRectFilled(at(0.29F, 0.27F), at(0.43F, 0.73F), colors::text);
        list.AddRectFilled(at(0.57F, 0.27F), at(0.71F, 0.73F), colors::text);
    } else {
        list.AddTriangleFilled(at(0.33F, 0.25F), at(0.75F, 0.5F), at(0.33F, 0.75F), colors::text);
    }
    return clicked;
}

}  // namespace

Interface::Interface(Session& shown, Stage& pictures, DesktopWindow& desktop_window)
    : session(&shown), stage(&pictures), desktop(&desktop_window), viewport(shown) {
    shown.messages.say(Tone::note, "Drag to orbit, W A S D to fly, click to select. F1 lists the controls.");
}

void Interface::build_panel() {
    switch (*panel) {
        case Panel::scene: {
            const float room = ImGui::GetContentRegionAvail().y;
            const float row = ImGui::GetTextLineHeightWithSpacing();
            const float height = session->selection.node != none ? room / 6 : room - em(8);
            // An odd number of whole rows, with the selection in the middle.
            outliner.build(*session, (2 * std::floor(std::max(height, row) / row / 2) + 1) * row);
            ImGui::Separator();
            ImGui::BeginChild("inspector");
            inspector(*session);
            ImGui::EndChild();
            break;
        }
        case Panel::sky:
            environment_panel(*session);
            break;
        case Panel::settings:
            settings_panel(*session, settings_filter);
            break;
        case Panel::statistics:
            stage->never_rests = true;
            ImGui::BeginChild("statistics");
            statistics_panel(*session, *stage);
            ImGui::EndChild();
            break;
        case Panel::world:
            ImGui::BeginChild("world");
            world_panel(*session, chosen_rule);
            ImGui::EndChild();
            break;
    }
}

float Interface::build_sidebar() {
    const ImGuiViewport& area = *ImGui::GetMainViewport();
    const float left = area.Size.x - em(sidebar_width + margin);
    const bool is_tall = panel && panel != Panel::sky;
    ImGui::SetNextWindowPos({left, area.WorkPos.y + em(margin)});
    ImGui::SetNextWindowSize({em(sidebar_width), is_tall ? area.WorkSize.y - em(2 * margin) : 0});
    ImGui::Begin("sidebar", nullptr, fixed_window);
    const float gap = em(0.15F);
    float spare = ImGui::GetContentRegionAvail().x + gap;
    for (const char* name : panel_names) {
        spare -= ImGui::CalcTextSize(name).x + gap;
    }
    std::optional<Panel> clicked;
    for (std::size_t index = 0; index < panel_names.size(); ++index) {
        if (index > 0) {
            ImGui::SameLine(0, gap);
        }
        const float tab_width = ImGui::CalcTextSize(panel_names[index]).x + spare / panel_names.size();
        if (toggle_button(panel_names[index], panel == static_cast<Panel>(index), tab_width)) {
            clicked = static_cast<Panel>(index);
        }
    }
    if (panel) {
        ImGui::Spacing();
        build_panel();
    }
    ImGui::End();
    if (clicked) {
        toggle_panel(*clicked);
    }
    return is_tall ? left : area.Size.x;
}

float Interface::build_timeline(float right) {
    const float bottom = ImGui::GetIO().DisplaySize.y;
    Playback& playback = session->playback;
    if (!session->has_time()) {
        return bottom;
    }
    ImGui::SetNextWindowPos({em(margin), bottom - em(margin)}, ImGuiCond_Always, {0, 1});
    ImGui::SetNextWindowSize({std::min(right - em(2 * margin), em(24)), 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(0.35F), em(0.35F)});
    ImGui::Begin("timeline", nullptr, fixed_window);
    ImGui::PopStyleVar();
    playback.playing ^= play_button(playback.playing);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-em(3.6F));
    constexpr double start = 0;
    constexpr double latest = 1e9;
    if (playback.duration > 0
            ? ImGui::SliderScalar("##time", ImGuiDataType_Double, &playback.time, &start, &playback.duration,
                                  fmt::format("%.2f of {:.2f} s", playback.duration).c_str(), ImGuiSliderFlags_NoInput)
            : ImGui::DragScalar("##time", ImGuiDataType_Double, &playback.time, 0.05F, &start, &latest, "%.2f s",
                                ImGuiSliderFlags_NoInput)) {
        playback.playing = false;
    }
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-FLT_MIN);
    const auto name_of_speed = [](double speed) { return fmt::format("{}\u00D7", speed); };
    if (begin_combo("##speed", name_of_speed(playback.speed))) {
        for (const double speed : {0.1, 0.25, 0.5, 1.0, 2.0, 4.0}) {
            if (ImGui::Selectable(name_of_speed(speed).c_str(), speed == playback.speed)) {
                playback.speed = speed;
            }
        }
        ImGui::EndCombo();
    }
    const float top = ImGui::GetWindowPos().y;
    ImGui::End();
    return top;
}

void Interface::build_notice() const {
    const std::string& problem = stage->failure().empty() ? session->file_problem : stage->failure();
    const std::size_t pending = session->renderer.pending_pipelines();
    if (problem.empty() && pending == 0 && !session->is_loading()) {
        return;
    }
    const ImGuiViewport& area = *ImGui::GetMainViewport();
    ImGui::SetNextWindowPos({em(margin), area.WorkPos.y + em(margin)});
    ImGui::Begin("notice", nullptr, fixed_window | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoInputs);
    ImGui::PushTextWrapPos(std::clamp(area.Size.x - em(sidebar_width + 2), em(8), em(40)));
    if (session->is_loading()) {
        text("Loading...");
    } else if (!problem.empty()) {
        text(problem, colors::error);
        text(stage->failure().empty() ? "This is the scene as it was before." : "Any change tries again.",
             colors::faint_text);
    }
    if (pending > 0) {
        text(fmt::format("Building shaders: {} to go", pending));
    }
    ImGui::PopTextWrapPos();
    ImGui::End();
}

void Interface::build(double seconds) {
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    const bool is_shown = !is_hidden && size.x >= em(least_room.x) && size.y >= em(least_room.y);
    take_shortcuts(actions());
    session->advance(seconds);
    viewport.build(seconds, is_shown, stage->paths());
    if (std::exchange(last_selected, session->selection.node) != session->selection.node && last_selected != none) {
        panel = Panel::scene;
    }
    stage->never_rests = false;
    stage->counts_rays = false;
    if (is_shown) {
        build_bar(actions());
        const float right = build_sidebar();
        console.build(*session, right, build_timeline(right));
        build_notice();
        if (shows_help) {
            help_window(shows_help);
        }
    }
    file_dialog.build(*session);
    question_dialog(*session);
    if (!ImGui::IsAnyItemActive() && !viewport.is_dragging_selection()) {
        session->document.end_gesture();
    }
}

}  // namespace dapple::viewer
