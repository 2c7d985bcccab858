#pragma once

#include <functional>
#include <utility>

namespace dapple {

/// Calls a function when it goes out of scope. The function must not throw.
class [[nodiscard]] ScopeEnd {
public:
    explicit ScopeEnd(std::function<void()> function) : action(std::move(function)) {}
    ScopeEnd(const ScopeEnd&) = delete;
    ScopeEnd& operator=(const ScopeEnd&) = delete;
    ~ScopeEnd() { action(); }

private:
    std::function<void()> action;
};

}  // namespace dapple
