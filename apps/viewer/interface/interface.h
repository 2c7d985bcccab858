#pragma once

#include "interface/panels.h"
#include "interface/viewport.h"

namespace dapple::viewer {

class DesktopWindow;

/// The menus, shortcuts and layout of all that is drawn over the picture.
class Interface {
public:
    Interface(Session& shown, Stage& pictures, DesktopWindow& desktop_window);

    /// One ImGui frame, `seconds` after the one before.
    void build(double seconds);

private:
    enum class Panel { scene, sky, settings, statistics, world };
    static constexpr std::array panel_names{"Scene", "Sky", "Settings", "Statistics", "World"};
    static constexpr float sidebar_width = 18;

    /// A line of a menu and its shortcut. Without a label it is a separator.
    struct Action {
        std::string_view menu;  ///< Empty for a shortcut alone
        const char* label = nullptr;
        ImGuiKeyChord keys = ImGuiKey_None;
        std::function<void()> run;
        bool is_enabled = true;
        bool is_checked = false;
    };

    std::vector<Action> actions();
    void toggle_panel(Panel wanted);
    void toggle_split();
    void take_shortcuts(std::span<const Action> all);
    void follow_next_camera();
    void build_bar(std::span<const Action> all);
    void build_switches();
    void build_camera_choice();
    void build_preset_choice();
    [[nodiscard]] std::string status() const;

    /// These two return where the room that they leave ends.
    float build_sidebar();
    float build_timeline(float right);

    void build_panel();
    void build_notice() const;

    Session* session;
    Stage* stage;
    DesktopWindow* desktop;
    Viewport viewport;
    Outliner outliner;
    ConsolePanel console;
    FileDialog file_dialog;
    std::string settings_filter;
    Index chosen_rule = 0;
    std::optional<Panel> panel;
    Index last_selected = none;
    bool is_hidden = false;
    bool shows_help = false;
};

}  // namespace dapple::viewer
