#pragma once

#include <span>

#include "session/session.h"

namespace dapple::viewer {

/// Runs a line of the console: KEY=VALUE, KEY alone, or a command. The answer or the error goes to the messages.
void run_line(Session& session, std::string_view line);

/// The commands, keys and KEY=CHOICE lines that begin with this text.
std::vector<std::string> completions(std::string_view start);

/// The options that give `dapple render` this camera and moment.
std::string camera_options(const Session& session);

}  // namespace dapple::viewer
