#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "interface/panels.h"
#include "interface/widgets.h"

namespace dapple::viewer {
namespace {

/// Beyond this range a slider's pixel is too coarse a step.
constexpr double widest_slider = 400;

/// Those without a dot have none.
std::string_view group_of(std::string_view key) {
    return key.contains('.') ? key.substr(0, key.find('.')) : "";
}

void change_setting(Session& session, std::string_view key, const std::string& value) {
    session.messages.attempt([&] { session.set(key, value); });
}

void number_of_setting(Session& session, const SettingInfo& info) {
    const bool is_whole = info.type == SettingType::integer;
    const char* format = is_whole ? "%.0f" : "%.4g";
    double value = std::stod(session.settings().get(info.key));
    const auto step = static_cast<float>(std::max(std::abs(value) / 100, is_whole ? 0.2 : 0.01));
    if (info.most - info.least <= widest_slider
            ? ImGui::SliderScalar("##value", ImGuiDataType_Double, &value, &info.least, &info.most, format)
            : ImGui::DragScalar("##value", ImGuiDataType_Double, &value, step, &info.least, &info.most, format)) {
        value = std::clamp(value, info.least, info.most);
        change_setting(session, info.key, fmt::to_string(is_whole ? std::round(value) : value));
    }
}

const SettingInfo& info_of(std::string_view key) {
    return *std::ranges::find(all_settings(), key, &SettingInfo::key);
}

/// A search opens every group that has a match.
void group_of_settings(Session& session, std::string_view group, std::string_view filter, const Settings& initial) {
    if (filter.empty() && !group.empty() && !section(in_words(group))) {
        return;
    }
    bool lacks_heading = !filter.empty() && !group.empty();
    for (const SettingInfo& info : all_settings()) {
        if (group_of(info.key) == group &&
            (mentions(info.key, filter) || mentions(info.help, filter) || mentions(in_words(info.key), filter))) {
            if (std::exchange(lacks_heading, false)) {
                ImGui::SeparatorText(in_words(group).c_str());
            }
            setting_row(session, info.key, in_words(info.key.substr(group.empty() ? 0 : group.size() + 1)), initial);
        }
    }
}

}  // namespace

void setting_label(Session& session, std::string_view key, std::string_view label, const Settings& initial) {
    const bool is_changed = session.settings().get(key) != initial.get(key);
    field(label, is_changed ? colors::accent : colors::faint_text);
    tooltip(fmt::format("{}\n{}.{}", key, info_of(key).help,
                        is_changed ? fmt::format("\nClick to go back to {}.", initial.get(key)) : ""));
    if (ImGui::IsItemClicked() && is_changed) {
        change_setting(session, key, initial.get(key));
    }
    ImGui::SetNextItemWidth(-FLT_MIN);
}

void setting_row(Session& session, std::string_view key, std::string_view label, const Settings& initial) {
    const SettingInfo& info = info_of(key);
    ImGui::PushID(key.begin(), key.end());
    setting_label(session, key, label, initial);
    if (info.type == SettingType::choice) {
        choice_of_setting(session, key);
    } else if (info.type != SettingType::on_off) {
        number_of_setting(session, info);
    } else if (bool is_on = session.settings().get(key) == "true"; ImGui::Checkbox("##value", &is_on)) {
        change_setting(session, key, fmt::to_string(is_on));
    }
    ImGui::PopID();
}

void choice_of_setting(Session& session, std::string_view key, std::string_view label) {
    const SettingInfo& info = info_of(key);
    const std::string value = session.settings().get(key);
    ImGui::PushID(key.begin(), key.end());
    if (begin_combo("##choice", fmt::format("{}{}", label, value))) {
        for (const std::string_view name : info.choices) {
            const std::string choice(name);
            Settings with_it = session.settings();
            with_it.set(key, choice);
            if (ImGui::Selectable(choice.c_str(), choice == value,
                                  session.can_run(with_it) ? 0 : ImGuiSelectableFlags_Disabled)) {
                change_setting(session, key, choice);
            }
        }
        ImGui::EndCombo();
    }
    ImGui::PopID();
}

void settings_panel(Session& session, std::string& filter) {
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::InputTextWithHint("##filter", "Find a setting", &filter);
    const Settings initial = session.default_settings();
    std::vector<std::string_view> groups;
    for (const SettingInfo& info : all_settings()) {
        if (!std::ranges::contains(groups, group_of(info.key))) {
            groups.push_back(group_of(info.key));
        }
    }
    if (ImGui::BeginChild("settings")) {
        for (const std::string_view group : groups) {
            group_of_settings(session, group, filter, initial);
        }
    }
    ImGui::EndChild();
}

}  // namespace dapple::viewer
