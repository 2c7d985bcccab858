#include <fmt/ranges.h>

#include "commands.h"
#include "shot.h"

namespace dapple::cli {
namespace {

constexpr std::string_view page_introduction = R"(# Settings

Each setting is declared once, in `include/dapple/settings_list.h`. `./dev format` writes this page from that list.

A setting takes its value from the preset (`--preset`, by default `balanced`), then from the
[scene file](scene-files.md#settings), then from the [command line](command-line.md) (`--set KEY=VALUE`).
`dapple settings --preset NAME` prints the values under a preset.
)";

std::string allowed_values(const SettingInfo& info) {
    if (info.type == SettingType::on_off) {
        return "true, false";
    }
    if (info.type == SettingType::choice) {
        return fmt::to_string(fmt::join(info.choices, ", "));
    }
    return fmt::format("{} to {}{}", info.least, info.most, info.type == SettingType::integer ? ", whole" : "");
}

void print_presets_table() {
    fmt::print("\n## Presets\n\n| Preset | Changes from the defaults |\n|---|---|\n");
    for (const std::string_view name : preset_names()) {
        const Settings settings = preset(name);
        std::vector<std::string> changes;
        for (const SettingInfo& info : all_settings()) {
            if (settings.get(info.key) != Settings().get(info.key)) {
                changes.push_back(fmt::format("`{}={}`", info.key, settings.get(info.key)));
            }
        }
        fmt::print("| `{}` | {} |\n", name, changes.empty() ? "None" : fmt::to_string(fmt::join(changes, ", ")));
    }
}

void print_page() {
    fmt::print("{}\n| Key | Default | Values | Meaning |\n|---|---|---|---|\n", page_introduction);
    for (const SettingInfo& info : all_settings()) {
        fmt::print("| `{}` | {} | {} | {} |\n", info.key, Settings().get(info.key), allowed_values(info), info.help);
    }
    print_presets_table();
}

}  // namespace

void run(const SettingsCommand& command) {
    if (command.markdown) {
        print_page();
        return;
    }
    const Settings settings = resolve_settings(command.settings, {});
    for (const SettingInfo& info : all_settings()) {
        fmt::print("{}={}\n    {} ({})\n", info.key, settings.get(info.key), info.help, allowed_values(info));
    }
}

}  // namespace dapple::cli
