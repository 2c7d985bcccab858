#include "session/messages.h"

#include <fmt/format.h>

namespace dapple::viewer {
namespace {

constexpr std::size_t most_messages = 200;

}  // namespace

Messages::Messages()
    : earlier_handler(set_log_handler([this](Severity severity, std::string_view text) {
          say(severity == Severity::warning ? Tone::warning : Tone::note, text);
      })) {}

Messages::~Messages() {
    set_log_handler(std::move(earlier_handler));
}

void Messages::say(Tone tone, std::string_view text) {
    const std::scoped_lock lock(mutex);
    fmt::print(stderr, "{}{}\n", std::array{"", "warning: ", "error: "}[static_cast<int>(tone)], text);
    if (messages.size() == most_messages) {
        messages.pop_front();
    }
    messages.emplace_back(tone, std::string(text), Clock::now());
}

std::deque<Message> Messages::recent() const {
    const std::scoped_lock lock(mutex);
    return messages;
}

bool Messages::attempt(const std::function<void()>& work) {
    try {
        work();
        return true;
    } catch (const std::exception& error) {
        say(Tone::error, error.what());
        return false;
    }
}

}  // namespace dapple::viewer
