#include "progress.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <mutex>

namespace dapple::cli {
namespace {

constexpr double seconds_between_redraws = 0.1;
constexpr double seconds_between_log_lines = 15;
constexpr std::size_t bar_width = 30;
constexpr const char* erase_line = "\r\x1b[K";

std::mutex terminal_mutex;
bool bar_is_drawn = false;

void erase_bar() noexcept {
    if (bar_is_drawn) {
        std::fputs(erase_line, stderr);
        bar_is_drawn = false;
    }
}

std::string time_left(double elapsed_seconds, double share_done) {
    if (share_done <= 0) {
        return "";
    }
    const long seconds = std::lround(elapsed_seconds * (1 - share_done) / share_done);
    return fmt::format(", {}:{:02} left", seconds / 60, seconds % 60);
}

}  // namespace

void say(Severity severity, std::string_view message) {
    const std::scoped_lock lock(terminal_mutex);
    erase_bar();
    fmt::print(stderr, "{}{}\n", severity == Severity::warning ? "warning: " : "", message);
}

ProgressBar::ProgressBar(std::string text) : label(std::move(text)), on_terminal(isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
    const std::scoped_lock lock(terminal_mutex);
    erase_bar();
}

void ProgressBar::show(double share_done) {
    if (since_shown.seconds() < (on_terminal ? seconds_between_redraws : seconds_between_log_lines)) {
        return;
    }
    since_shown = {};
    const double share = std::clamp(share_done, 0.0, 1.0);
    const std::string figures = fmt::format("{:.0f}%{}", 100 * share, time_left(since_start.seconds(), share));
    if (!on_terminal) {
        say(Severity::note, fmt::format("{}: {}", label, figures));
        return;
    }
    const std::string filled(static_cast<std::size_t>(share * bar_width), '=');
    const std::scoped_lock lock(terminal_mutex);
    fmt::print(stderr, "{}{} [{:{}}] {}", erase_line, label, filled, bar_width, figures);
    bar_is_drawn = true;
}

}  // namespace dapple::cli
