
#include <algorithm>

#include "interface/panels.h"
#include "interface/widgets.h"
#include "session/files.h"

namespace dapple::viewer {
namespace {

bool begin_dialog(const char* title, float width) {
    ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize({em(width), 0});
    return ImGui::BeginPopupModal(title, nullptr, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
}

bool is_confirmed() {
    // The key that brought the dialog up must not answer it too.
    return !ImGui::IsWindowAppearing() &&
           (ImGui::IsKeyPressed(ImGuiKey_Enter, false) || ImGui::IsKeyPressed(ImGuiKey_KeypadEnter, false));
}

bool cancel_button() {
    return ImGui::Button("Cancel") || ImGui::IsKeyPressed(ImGuiKey_Escape, false);
}

bool can_be_opened(const std::filesystem::path& file) {
    return ends_in(file, {".toml", ".gltf", ".glb", ".obj", ".fbx", ".dae", ".ply", ".stl", ".hdr", ".exr", ".pfm"});
}

}  // namespace

void FileDialog::enter(const std::filesystem::path& new_folder) {
    std::error_code unreadable;
    folder = std::filesystem::absolute(new_folder, unreadable).lexically_normal();
    names.clear();
    for (std::filesystem::directory_iterator entry(folder, unreadable), end; entry != end;
         entry.increment(unreadable)) {
        const std::string found = entry->path().filename().string();
        const bool is_folder = entry->is_directory(unreadable);
        if (!found.starts_with('.') &&
            (is_folder || (purpose == Purpose::open ? can_be_opened(found) : ends_in(found, {".toml"})))) {
            names.push_back(found + (is_folder ? "/" : ""));
        }
    }
    std::ranges::sort(names, {}, [](const std::string& some) { return std::pair(!some.ends_with('/'), some); });
    names.insert(names.begin(), "../");
}

void FileDialog::show(Purpose wanted, const std::filesystem::path& suggestion) {
    purpose = wanted;
    is_wanted = true;
    name = purpose == Purpose::save ? suggestion.filename().string() : "";
    enter(suggestion.has_parent_path() ? suggestion.parent_path() : ".");
}

void FileDialog::build(Session& session) {
    const char* title = purpose == Purpose::open ? "Open a scene, a model or an environment map" : "Save the edits as";
    if (std::exchange(is_wanted, false)) {
        ImGui::OpenPopup(title);
    }
    if (!begin_dialog(title, 30)) {
        return;
    }
    wrapped_text(folder.string());
    std::string chosen;
    ImGui::BeginChild("files", {0, em(14)}, ImGuiChildFlags_Borders);
    for (const std::string& listed : names) {
        ImGui::PushID(&listed);
        if (selectable_text(listed, listed == name, ImGuiSelectableFlags_AllowDoubleClick)) {
            if (listed.ends_with('/') || (listed == name && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left))) {
                chosen = listed;
            } else {
                name = listed;
            }
        }
        ImGui::PopID();
    }
    ImGui::EndChild();
    if (ImGui::IsWindowAppearing()) {
        ImGui::SetKeyboardFocusHere();
    }
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::InputTextWithHint("##name", "A name or a path", &name);
    if (toggle_button(purpose == Purpose::open ? "Open" : "Save", true) || is_confirmed()) {
        chosen = name;
    }
    ImGui::SameLine();
    if (std::error_code unreadable; !chosen.empty() && std::filesystem::is_directory(folder / chosen, unreadable)) {
        name = chosen == name ? "" : name;
        enter(folder / chosen);
    } else if (!chosen.empty()) {
        session.messages.attempt(
            [&] { purpose == Purpose::open ? session.open(folder / chosen) : session.save(folder / chosen); });
        ImGui::CloseCurrentPopup();
    }
    if (cancel_button()) {
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

void question_dialog(Session& session) {
    constexpr const char* title = "Dapple";
    if (session.question && !ImGui::IsPopupOpen(title)) {
        ImGui::OpenPopup(title);
    }
    if (!begin_dialog(title, 26)) {
        return;
    }
    if (session.question) {
        wrapped_text(session.question->text, colors::text);
        ImGui::Spacing();
        std::optional<std::size_t> choice;
        for (std::size_t index = 0; index < session.question->answers.size(); ++index) {
            if (toggle_button(session.question->answers[index].label.c_str(), index == 0) ||
                (index == 0 && is_confirmed())) {
                choice = index;
            }
            ImGui::SameLine();
        }
        if (cancel_button() || choice) {
            session.answer(choice);
            ImGui::CloseCurrentPopup();
        }
    } else {
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

void help_window(bool& is_open) {
    ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Appearing, {0.5F, 0.5F});
    if (ImGui::Begin("Controls", &is_open, ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoCollapse)) {
        for (const auto& [keys, meaning] : std::initializer_list<std::pair<const char*, const char*>>{
                 {"Drag", "Orbit; when flying, look around"},
                 {"Right drag", "Look around"},
                 {"Middle or Shift drag", "Pan"},
                 {"Wheel", "Move closer; when flying, change the speed"},
                 {"W A S D, Q E", "Fly, sink and rise; faster with Shift"},
                 {"Click, double click", "Select, and orbit this point"},
                 {"Ctrl click", "Strike, and break what can break"},
                 {"F", "Frame the selection, or the whole scene"},
                 {"G, R", "Handles that move, or that turn"},
                 {"C, O", "Next camera of the scene; orbit or fly"},
                 {"Space", "Play or pause"},
                 {"P", "Split screen with the path tracer"},
                 {"M, N", "Mute; mark the sounds"},
                 {"1 2 3 4 5", "Scene, Sky, Settings, Statistics and World"},
                 {"` or F2", "Console"},
                 {"Tab", "Hide the interface"},
                 {"Drop a file", "Open a scene, a model or an environment map"},
             }) {
            text(keys, colors::accent);
            ImGui::SameLine(em(9.5F));
            text(meaning);
        }
    }
    ImGui::End();
}

}  // namespace dapple::viewer
