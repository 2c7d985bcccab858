#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "interface/panels.h"
#include "interface/widgets.h"
#include "session/console.h"

namespace dapple::viewer {
namespace {

constexpr std::size_t most_toasts = 4;

ImU32 color_of(Tone tone) {
    return std::array{colors::text, colors::accent, colors::error}[static_cast<int>(tone)];
}

bool is_fresh(const Message& message) {
    return seconds_since(message.time) < (message.tone == Tone::note ? 4 : 10);
}

void replace_line(ImGuiInputTextCallbackData& data, const std::string& with) {
    data.DeleteChars(0, data.BufTextLen);
    data.InsertChars(0, with.c_str());
}

void build_toasts(std::deque<Message> messages, std::string_view on_notice, float width) {
    std::erase_if(messages, [&](const Message& message) { return !is_fresh(message) || message.text == on_notice; });
    if (messages.empty()) {
        return;
    }
    ImGui::Begin("toasts", nullptr, fixed_window | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoInputs);
    ImGui::PushTextWrapPos(width - em(1));
    for (const Message& message :
         messages | std::views::drop(messages.size() - std::min(messages.size(), most_toasts))) {
        text(message.text, color_of(message.tone));
    }
    ImGui::PopTextWrapPos();
    ImGui::End();
}

}  // namespace

void ConsolePanel::toggle() {
    is_open = !is_open;
    wants_focus = is_open;
}

void ConsolePanel::complete(ImGuiInputTextCallbackData& data) {
    const std::vector<std::string> lines = completions(data.Buf);
    if (lines.empty()) {
        return;
    }
    std::string shared = lines.front();
    for (const std::string& other : lines) {
        shared.erase(std::ranges::mismatch(shared, other).in1, shared.end());
    }
    replace_line(data, shared);
}

void ConsolePanel::recall(ImGuiInputTextCallbackData& data) {
    recalled = data.EventKey == ImGuiKey_UpArrow ? std::max<std::size_t>(recalled, 1) - 1
                                                 : std::min(recalled + 1, earlier_lines.size());
    replace_line(data, recalled < earlier_lines.size() ? earlier_lines[recalled] : "");
}

void ConsolePanel::build_line(Session& session) {
    const auto on_key = [](ImGuiInputTextCallbackData* data) {
        auto& console = *static_cast<ConsolePanel*>(data->UserData);
        if (data->EventFlag == ImGuiInputTextFlags_CallbackCharFilter) {
            return data->EventChar == '`' ? 1 : 0;
        }
        data->EventFlag == ImGuiInputTextFlags_CallbackCompletion ? console.complete(*data) : console.recall(*data);
        return 0;
    };
    if (std::exchange(wants_focus, false)) {
        ImGui::SetKeyboardFocusHere();
    }
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (ImGui::InputTextWithHint("##line", "key=value, or help", &line,
                                 ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_CallbackCompletion |
                                     ImGuiInputTextFlags_CallbackHistory | ImGuiInputTextFlags_CallbackCharFilter,
                                 on_key, this)) {
        run_line(session, line);
        if (!line.empty()) {
            earlier_lines.push_back(std::exchange(line, {}));
        }
        recalled = earlier_lines.size();
        ImGui::SetKeyboardFocusHere(-1);
    }
}

void ConsolePanel::build(Session& session, float right, float bottom) {
    const float width = std::clamp(right - em(1), em(8), em(40));
    ImGui::SetNextWindowPos({em(0.5F), bottom - em(0.5F)}, ImGuiCond_Always, {0, 1});
    const std::deque<Message> messages = session.messages.recent();
    if (!is_open) {
        build_toasts(messages, session.file_problem, width);
        return;
    }
    ImGui::SetNextWindowSize({width, em(12)});
    if (wants_focus) {
        ImGui::SetNextWindowFocus();
    }
    ImGui::Begin("console", nullptr, fixed_window & ~ImGuiWindowFlags_NoNav);
    if (ImGui::BeginChild("messages", {0, -ImGui::GetFrameHeightWithSpacing()})) {
        for (const Message& message : messages) {
            wrapped_text(message.text, color_of(message.tone));
        }
        const std::vector<std::string> offers = line.empty() ? std::vector<std::string>() : completions(line);
        if (!offers.empty()) {
            wrapped_text(fmt::to_string(fmt::join(offers, "   ")));
        }
        if (!line.empty() ||
            (!messages.empty() && std::exchange(last_seen, messages.back().time) != messages.back().time)) {
            ImGui::SetScrollHereY(1);
        }
    }
    ImGui::EndChild();
    build_line(session);
    if (ImGui::IsWindowFocused(ImGuiFocusedFlags_ChildWindows) && ImGui::IsKeyPressed(ImGuiKey_Escape)) {
        is_open = false;
    }
    ImGui::End();
}

}  // namespace dapple::viewer
