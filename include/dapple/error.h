#pragma once

#include <functional>
#include <stdexcept>
#include <string_view>

namespace dapple {

/// Bad input or a device failure. The message names the file, the object and the cause.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

enum class Severity { note, warning };

/// Receives what the library has to say short of an error, one line at a time, from any thread.
using LogHandler = std::function<void(Severity, std::string_view)>;

/// Replaces the handler and returns the old one. The first prints to standard error.
LogHandler set_log_handler(LogHandler handler);

}  // namespace dapple
