#include "base/log.h"

#include <cstdio>
#include <mutex>

namespace dapple {
namespace {

struct Logger {
    std::mutex mutex;
    LogHandler handler = [](Severity severity, std::string_view message) {
        fmt::print(stderr, "{}{}\n", severity == Severity::warning ? "warning: " : "", message);
    };
};

Logger& logger() {
    static Logger instance;
    return instance;
}

}  // namespace

LogHandler set_log_handler(LogHandler handler) {
    const std::scoped_lock lock(logger().mutex);
    return std::exchange(logger().handler, std::move(handler));
}

void log(Severity severity, std::string_view message) {
    const std::scoped_lock lock(logger().mutex);
    if (logger().handler) {
        logger().handler(severity, message);
    }
}

}  // namespace dapple
