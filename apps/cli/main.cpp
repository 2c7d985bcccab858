#include <fmt/base.h>

#include <cstdio>
#include <exception>
#include <new>

#include "commands.h"
#include "dapple/error.h"
#include "progress.h"

namespace dapple::cli {
namespace {

constexpr int failed = 1;
constexpr int wrong_command_line = 2;

void run(const PrintCommand& command) {
    fmt::print("{}", command.text);
}

int report(const char* message, int status) noexcept {
    std::fprintf(stderr, "error: %s\n", message);
    return status;
}

}  // namespace
}  // namespace dapple::cli

int main(int argument_count, char** arguments) {
    using namespace dapple::cli;
    try {
        dapple::set_log_handler(say);
        std::visit([](const auto& command) { run(command); }, parse_command_line(argument_count, arguments));
        return std::fflush(stdout) == 0 ? 0 : report("cannot write to standard output", failed);
    } catch (const UsageError& error) {
        return report(error.what(), wrong_command_line);
    } catch (const std::bad_alloc&) {
        return report("out of memory", failed);
    } catch (const std::exception& error) {
        return report(error.what(), failed);
    }
}
