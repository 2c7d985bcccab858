#include "session/console.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "cli/values.h"
#include "session/nodes.h"

namespace dapple::viewer {
namespace {

struct ConsoleCommand {
    std::string_view name;
    std::string_view argument;  ///< In brackets if it may be left out
    void (*run)(Session&, const std::string&);
};

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    return text.substr(0, text.find_last_not_of(" \t") + 1);
}

void select_named(Session& session, const std::string& name) {
    for (Index node = 0; node < std::ssize(session.scene().nodes); ++node) {
        if (label_of(session.scene(), node) == name) {
            session.select(node);
            return;
        }
    }
    throw Error(fmt::format("nothing in the scene is called '{}'", name));
}

void report_statistics(Session& session, const std::string& /*nothing*/) {
    session.messages.say(Tone::note, session.meter.take_report());
}

void list_commands(Session& session, const std::string& nothing);

constexpr auto commands = std::to_array<ConsoleCommand>({
    {"camera", "",
     [](Session& session, const std::string&) { session.messages.say(Tone::note, camera_options(session)); }},
    {"help", "", list_commands},
    {"open", "FILE", [](Session& session, const std::string& file) { session.open(file); }},
    {"pause", "", [](Session& session, const std::string&) { session.playback.playing = false; }},
    {"play", "", [](Session& session, const std::string&) { session.playback.playing = true; }},
    {"preset", "NAME", [](Session& session, const std::string& name) { session.choose_preset(name); }},
    {"quit", "", [](Session& session, const std::string&) { session.ask_to_quit(); }},
    {"redo", "", [](Session& session, const std::string&) { session.document.redo(); }},
    {"revert", "", [](Session& session, const std::string&) { session.revert(); }},
    {"save", "[FILE]",
     [](Session& session, const std::string& file) {
         session.save(file.empty() ? session.default_save_file() : std::filesystem::path(file));
     }},
    {"screenshot", "[FILE]", [](Session& session, const std::string& file) { session.ask_for_screenshot(file); }},
    {"select", "NAME", select_named},
    {"split", "SHARE|off",
     [](Session& session, const std::string& share) {
         session.divider = share == "off" ? std::nullopt : std::optional(cli::parse_number(share, 0, 1));
     }},
    {"stats", "", report_statistics},
    {"time", "SECONDS",
     [](Session& session, const std::string& seconds) {
         session.playback.time = cli::parse_number(seconds, 0, 1e9);
         session.playback.playing = false;
     }},
    {"undo", "", [](Session& session, const std::string&) { session.document.undo(); }},
});

std::string usage_of(const ConsoleCommand& command) {
    return std::string(trimmed(fmt::format("{} {}", command.name, command.argument)));
}

void list_commands(Session& session, const std::string& /*nothing*/) {
    std::vector<std::string> forms{"KEY=VALUE", "KEY"};
    std::ranges::transform(commands, std::back_inserter(forms), usage_of);
    session.messages.say(Tone::note, fmt::format("{}. Tab completes.", fmt::join(forms, ", ")));
}

void run_trimmed(Session& session, std::string_view line) {
    const std::string_view word = line.substr(0, line.find_first_of(" \t="));
    const std::string_view rest = trimmed(line.substr(word.size()));
    if (const auto command = std::ranges::find(commands, word, &ConsoleCommand::name); command != commands.end()) {
        if (!command->argument.starts_with('[') && rest.empty() != command->argument.empty()) {
            throw Error(fmt::format("expected: {}", usage_of(*command)));
        }
        command->run(session, std::string(rest));
        return;
    }
    if (!rest.empty()) {
        session.set(word, trimmed(rest.substr(rest.starts_with('=') ? 1 : 0)));
    }
    session.messages.say(Tone::note, fmt::format("{}={}", word, session.settings().get(word)));
}

}  // namespace

void run_line(Session& session, std::string_view line) {
    if (!trimmed(line).empty()) {
        session.messages.attempt([&] { run_trimmed(session, trimmed(line)); });
    }
}

std::vector<std::string> completions(std::string_view start) {
    std::vector<std::string> lines;
    lines.reserve(commands.size() + all_settings().size());
    for (const ConsoleCommand& command : commands) {
        lines.push_back(fmt::format("{}{}", command.name, command.argument.empty() ? "" : " "));
    }
    for (const std::string_view name : preset_names()) {
        if (start.starts_with("preset ")) {
            lines.push_back(fmt::format("preset {}", name));
        }
    }
    for (const SettingInfo& info : all_settings()) {
        lines.push_back(fmt::format("{}=", info.key));
        for (const std::string_view choice : info.choices) {
            if (start.contains('=')) {
                lines.push_back(fmt::format("{}={}", info.key, choice));
            }
        }
    }
    std::erase_if(lines, [&](const std::string& line) { return !line.starts_with(start) || line == start; });
    return lines;
}

std::string camera_options(const Session& session) {
    const dmat4 placed = to_glm(session.viewpoint().world_from_camera);
    return fmt::format("--look-from {:.9g} --look-at {:.9g} --fov {:.6g} --time {:.6g}",
                       fmt::join(to_array(dvec3(placed[3])), ","),
                       fmt::join(to_array(dvec3(placed[3] - placed[2])), ","),
                       glm::degrees(session.viewpoint().camera.vertical_fov), session.playback.time);
}

}  // namespace dapple::viewer
