#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "dapple/error.h"

// Everything that goes to standard error while a command runs.
namespace dapple::cli {

/// Prints a line, above the progress bar if there is one. Any thread may call it.
void say(Severity severity, std::string_view message);

class Stopwatch {
public:
    [[nodiscard]] double seconds() const {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }

private:
    std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
};

/// A bar on a terminal, which is erased at the end. In a log, a line now and then.
class ProgressBar {
public:
    explicit ProgressBar(std::string text);
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar();

    void show(double share_done);

private:
    std::string label;
    bool on_terminal;
    Stopwatch since_start;
    Stopwatch since_shown;
};

}  // namespace dapple::cli
