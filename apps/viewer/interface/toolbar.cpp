// The bar at the top of the window, and the shortcuts of its menus.
#include <fmt/format.h>
#include <imgui_internal.h>

#include <algorithm>

#include "interface/interface.h"
#include "interface/widgets.h"
#include "screen.h"
#include "session/console.h"
#include "session/nodes.h"
#include "stage.h"

namespace dapple::viewer {
namespace {

std::string name_of(ImGuiKeyChord keys) {
    return fmt::format("{}{}{}", (keys & ImGuiMod_Ctrl) != 0 ? "Ctrl+" : "",
                       (keys & ImGuiMod_Shift) != 0 ? "Shift+" : "",
                       ImGui::GetKeyName(static_cast<ImGuiKey>(keys & ~ImGuiMod_Mask_)));
}

}  // namespace

void Interface::toggle_panel(Panel wanted) {
    panel = panel == wanted && !is_hidden ? std::nullopt : std::optional(wanted);
    is_hidden = false;
}

void Interface::follow_next_camera() {
    const std::vector<Index> cameras = camera_nodes(session->scene());
    const auto current = std::ranges::find(cameras, session->followed_camera());
    if (!cameras.empty()) {
        session->follow(cameras.end() - current > 1 ? current[1] : cameras.front());
    }
}

std::vector<Interface::Action> Interface::actions() {
    using enum FileDialog::Purpose;
    Document& document = session->document;
    const bool is_flying = viewport.camera_mode == CameraMode::fly;
    const bool is_muted = !session->settings().sound_plays;
    const auto flip = [](bool& value) { return [&value] { value = !value; }; };
    const auto copy_camera = [this] {
        ImGui::SetClipboardText(camera_options(*session).c_str());
        session->messages.say(Tone::note, camera_options(*session));
    };
    std::vector<Action> all{
        {"File", "Open...", ImGuiMod_Ctrl | ImGuiKey_O, [this] { file_dialog.show(open, session->file()); }},
        {"File", "Revert", ImGuiMod_Ctrl | ImGuiKey_R, [this] { session->revert(); }},
        {"File"},
        {"File", "Save edits", ImGuiMod_Ctrl | ImGuiKey_S, [this] { session->save(session->default_save_file()); }},
        {"File", "Save edits as...", ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_S,
         [this] { file_dialog.show(save, session->default_save_file()); }},
        {"File", "Screenshot", ImGuiKey_F12, [this] { session->ask_for_screenshot(); }},
        {"File"},
        {"File", "Quit", ImGuiMod_Ctrl | ImGuiKey_Q, [this] { session->ask_to_quit(); }},
        {"Edit", "Undo", ImGuiMod_Ctrl | ImGuiKey_Z, [&document] { document.undo(); }, document.can_undo()},
        {"Edit", "Redo", ImGuiMod_Ctrl | ImGuiKey_Y, [&document] { document.redo(); }, document.can_redo()},
        {"", "Redo", ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_Z, [&document] { document.redo(); }},
        {"Edit"},
        {"Edit", "Move", ImGuiKey_G, [this] { viewport.tool = Tool::move; }, true, viewport.tool == Tool::move},
        {"Edit", "Turn", ImGuiKey_R, [this] { viewport.tool = Tool::turn; }, true, viewport.tool == Tool::turn},
        {"Edit", "Deselect", ImGuiKey_Escape, [this] { session->select(none); }, session->selection.node != none},
        {"Edit"},
        {"Edit", "Copy the camera as options", ImGuiMod_Ctrl | ImGuiKey_C, copy_camera},
        {"View", "Frame the selection", ImGuiKey_F, [this] { session->frame_selection(desktop->pixels()); }},
        {"View", "Next camera", ImGuiKey_C, [this] { follow_next_camera(); }, !session->scene().cameras.empty()},
        {"View", "Fly instead of orbiting", ImGuiKey_O,
         [this, is_flying] { viewport.camera_mode = is_flying ? CameraMode::orbit : CameraMode::fly; }, true,
         is_flying},
        {"View", "Play", ImGuiKey_Space, flip(session->playback.playing), session->has_time(),
         session->playback.playing},
        {"View"},
        {"View", "Split screen", ImGuiKey_P, [this] { toggle_split(); }, true, session->divider.has_value()},
        {"View", "Mark the lights", ImGuiKey_L, flip(viewport.shows_lights), true, viewport.shows_lights},
        {"View", "Mark the sounds", ImGuiKey_N, flip(viewport.shows_sounds), has_sound(session->scene()),
         viewport.shows_sounds},
        {"View", "Mute", ImGuiKey_M, [this, is_muted] { session->set("sound.play", fmt::to_string(is_muted)); },
         has_sound(session->scene()), is_muted},
        {"View", "Console", ImGuiKey_F2, [this] { console.toggle(); }},
        {"", "Console", ImGuiKey_GraveAccent, [this] { console.toggle(); }},
        {"View", "Hide the interface", ImGuiKey_Tab, flip(is_hidden)},
        {"View", "Full screen", ImGuiKey_F11, [this] { desktop->toggle_full_screen(); }},
        {"View", "Controls", ImGuiKey_F1, flip(shows_help), true, shows_help},
        {"View"},
    };
    for (int index = 0; index < std::ssize(panel_names); ++index) {
        const auto some = static_cast<Panel>(index);
        all.push_back({"View", panel_names[index], ImGuiKey_1 + index, [this, some] { toggle_panel(some); }, true,
                       panel == some});
    }
    return all;
}

void Interface::toggle_split() {
    const double visible = 1 - (panel ? em(sidebar_width) / ImGui::GetIO().DisplaySize.x : 0);
    session->divider = session->divider ? std::nullopt : std::optional(std::max(visible, 0.5) / 2);
}

void Interface::build_camera_choice() {
    const Index followed = session->followed_camera();
    const bool is_flying = viewport.camera_mode == CameraMode::fly;
    if (!begin_combo("##camera", followed != none ? label_of(session->scene(), followed)
                                 : is_flying      ? "Fly"
                                                  : "Orbit")) {
        tooltip("Camera");
        return;
    }
    for (const CameraMode mode : {CameraMode::orbit, CameraMode::fly}) {
        if (ImGui::Selectable(mode == CameraMode::fly ? "Fly" : "Orbit",
                              followed == none && viewport.camera_mode == mode)) {
            viewport.camera_mode = mode;
            session->messages.attempt([&] { session->steer(); });
        }
    }
    for (const Index node : camera_nodes(session->scene())) {
        ImGui::PushID(node);
        if (selectable_text(label_of(session->scene(), node), node == followed)) {
            session->follow(node);
        }
        ImGui::PopID();
    }
    ImGui::Separator();
    ImGui::Dummy({em(14), 0});
    if (auto fov = static_cast<float>(session->viewpoint().camera.vertical_fov);
        angle_slider("Field of view", fov, 5, 120)) {
        session->set_field_of_view(fov);
    }
    if (auto speed = static_cast<float>(session->flying_speed());
        magnitude("Flying speed", speed, 1e-6F, 1e6F, "%.3g m/s")) {
        session->flying_speed() = speed;
    }
    ImGui::EndCombo();
}

void Interface::build_preset_choice() {
    if (!begin_combo("##preset", session->preset_name())) {
        tooltip("Preset");
        return;
    }
    for (const std::string_view name : preset_names()) {
        if (ImGui::Selectable(std::string(name).c_str(), name == session->preset_name())) {
            session->choose_preset(std::string(name));
        }
    }
    ImGui::EndCombo();
}

std::string Interface::status() const {
    if (session->settings().mode == Mode::reference) {
        return fmt::format("{:.0f} of {} paths", std::floor(stage->paths()), session->settings().reference_samples);
    }
    if (stage->is_settled()) {
        return "At rest";
    }
    const Meter& meter = session->meter;
    return meter.frames().empty() ? ""
                                  : fmt::format("{:.{}f} fps at {:.0f}%", meter.frames_per_second(),
                                                meter.frames_per_second() < 20 ? 1 : 0, 100 * meter.scale());
}

void Interface::build_switches() {
    const auto next_in_bar = [](float width) {
        ImGui::SetCursorPosY(std::floor((ImGui::GetWindowHeight() - ImGui::GetFrameHeight()) / 2));
        ImGui::SetNextItemWidth(em(width));
    };
    ImGui::Dummy({em(0.3F), 0});
    next_in_bar(6);
    build_camera_choice();
    next_in_bar(6.6F);
    build_preset_choice();
    next_in_bar(7.6F);
    choice_of_setting(*session, "tracer", "Tracer: ");
    next_in_bar(8.6F);
    choice_of_setting(*session, "view", "View: ");
    next_in_bar(0);
    if (toggle_button("Split", session->divider.has_value())) {
        toggle_split();
    }
    tooltip("Real time on the left, and the path tracer on the right");
    const std::string words = status();
    const ImVec2 size = ImGui::CalcTextSize(words.c_str());
    const ImVec2 corner(std::max(ImGui::GetWindowWidth() - size.x - em(0.6F), ImGui::GetCursorPosX()),
                        std::floor((ImGui::GetWindowHeight() - size.y) / 2));
    ImGui::GetWindowDrawList()->AddText(corner, colors::faint_text, words.c_str());
}

void Interface::take_shortcuts(std::span<const Action> all) {
    if (ImGui::IsPopupOpen(nullptr, ImGuiPopupFlags_AnyPopup) || viewport.is_dragging_selection()) {
        if (ImGui::IsKeyPressed(ImGuiKey_Escape) && !ImGui::IsAnyItemActive()) {
            ImGui::ClosePopupsExceptModals();
        }
        return;
    }
    for (const Action& action : all) {
        const bool types_nothing =
            action.keys == ImGuiKey_GraveAccent || (action.keys >= ImGuiKey_F1 && action.keys <= ImGuiKey_F12);
        if (action.keys != ImGuiKey_None && action.is_enabled && (types_nothing || !ImGui::IsAnyItemActive()) &&
            ImGui::IsKeyChordPressed(action.keys)) {
            session->messages.attempt(action.run);
            return;  // The others were made for the session as it was
        }
    }
}

void Interface::build_bar(std::span<const Action> all) {
    ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, em(0.35F));
    const bool is_shown = ImGui::BeginMainMenuBar();
    ImGui::PopStyleVar();
    if (!is_shown) {
        return;
    }
    for (const char* menu : {"File", "Edit", "View"}) {
        if (!ImGui::BeginMenu(menu)) {
            continue;
        }
        for (const Action& action : all) {
            if (action.menu == menu && action.label == nullptr) {
                ImGui::Separator();
            } else if (action.menu == menu && ImGui::MenuItem(action.label, name_of(action.keys).c_str(),
                                                              action.is_checked, action.is_enabled)) {
                session->messages.attempt(action.run);
            }
        }
        ImGui::EndMenu();
    }
    build_switches();
    ImGui::EndMainMenuBar();
}

}  // namespace dapple::viewer
