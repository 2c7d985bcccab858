#pragma once

#include <string_view>

#include "base/log.h"

namespace dapple {

/// Returns what `work` returns. If it fails, the message begins with `subject`: the file or object that was at fault.
template <typename Work>
decltype(auto) concerning(std::string_view subject, const Work& work) {
    try {
        return work();
    } catch (const Error& error) {
        fail("{}: {}", subject, error.what());
    }
}

}  // namespace dapple
