#pragma once

#include <imgui.h>

#include "session/session.h"

namespace dapple::viewer {

class Stage;

/// The transform, light and materials of the selection.
void inspector(Session& session);

/// The sun, the sky or the map.
void environment_panel(Session& session);

/// Every setting of the registry whose key or help has this text.
void settings_panel(Session& session, std::string& filter);

/// Weather, effects, the landscape and sound.
void world_panel(Session& session, Index& chosen_rule);

/// Begins a row. The label is amber where the value is not the initial one, and a click on it then goes back to that.
void setting_label(Session& session, std::string_view key, std::string_view label, const Settings& initial);
void setting_row(Session& session, std::string_view key, std::string_view label, const Settings& initial);

/// The choices of one setting, as a list that drops down.
void choice_of_setting(Session& session, std::string_view key, std::string_view label = {});

void statistics_panel(Session& session, Stage& stage);

/// The scene's nodes, as a tree that folds.
class Outliner {
public:
    void build(Session& session, float height);

private:
    struct Entry {
        std::vector<Index> children;
        Index parent = none;  ///< Among those that are listed
        bool is_open = false;
    };
    struct Row {
        Index node = none;
        int depth = 0;
    };

    void take_in(const Scene& scene);
    void list_rows(const Scene& scene);
    bool build_row(Session& session, const Row& row);

    std::uint64_t scene_number = 0;
    std::vector<Entry> entries;  ///< For each node
    std::vector<Index> roots;
    std::vector<Row> rows;
    std::string filter;
    Index revealed = none;
};

/// The messages, and the line that takes commands. While it is closed, messages show for a moment and fade.
class ConsolePanel {
public:
    void toggle();
    void build(Session& session, float right, float bottom);

private:
    void build_line(Session& session);
    void complete(ImGuiInputTextCallbackData& data);
    void recall(ImGuiInputTextCallbackData& data);

    bool is_open = false;
    bool wants_focus = false;
    std::string line;
    std::vector<std::string> earlier_lines;
    std::size_t recalled = 0;
    Clock::time_point last_seen;
};

/// Asks for a file to open, or for a name to save under.
class FileDialog {
public:
    enum class Purpose { open, save };

    void show(Purpose wanted, const std::filesystem::path& suggestion);
    void build(Session& session);

private:
    void enter(const std::filesystem::path& new_folder);

    Purpose purpose = Purpose::open;
    bool is_wanted = false;
    std::filesystem::path folder;
    std::vector<std::string> names;  ///< Those of folders end in a slash
    std::string name;
};

/// The session's question, if it has one.
void question_dialog(Session& session);

void help_window(bool& is_open);

}  // namespace dapple::viewer
