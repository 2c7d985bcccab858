#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "commands.h"
#include "dapple/error.h"

namespace dapple::cli {

// The viewer is a program of its own, so that no other command loads a window library.
void run(const ViewCommand& command) {
    std::string program = std::filesystem::canonical("/proc/self/exe").replace_filename("dapple-viewer");
    std::vector<std::string> arguments = command.arguments;
    std::vector<char*> pointers{program.data()};
    for (std::string& argument : arguments) {
        pointers.push_back(argument.data());
    }
    pointers.push_back(nullptr);
    execv(program.c_str(), pointers.data());
    throw Error(fmt::format("cannot start {}: {}; `./dev build dapple-viewer` builds it", program,
                            std::generic_category().message(errno)));
}

}  // namespace dapple::cli
