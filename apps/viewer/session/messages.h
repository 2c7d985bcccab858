#pragma once

#include <chrono>
#include <deque>
#include <mutex>
#include <string>

#include "dapple/error.h"

namespace dapple::viewer {

using Clock = std::chrono::steady_clock;

inline double seconds_since(Clock::time_point moment) {
    return std::chrono::duration<double>(Clock::now() - moment).count();
}

enum class Tone { note, warning, error };

struct Message {
    Tone tone = Tone::note;
    std::string text;
    Clock::time_point time;
};

/// What the viewer and, while this lives, the library have to say. It goes to standard error too.
class Messages {
public:
    Messages();
    Messages(const Messages&) = delete;
    Messages& operator=(const Messages&) = delete;
    ~Messages();

    /// From any thread.
    void say(Tone tone, std::string_view text);

    /// The latest, oldest first.
    [[nodiscard]] std::deque<Message> recent() const;

    /// Reports a failure of the work instead of passing it on. Returns whether it succeeded.
    bool attempt(const std::function<void()>& work);

private:
    mutable std::mutex mutex;
    std::deque<Message> messages;
    LogHandler earlier_handler;
};

}  // namespace dapple::viewer
