#pragma once

namespace dapple::viewer {

/// For std::visit.
template <typename... Functions>
struct Overloads : Functions... {
    using Functions::operator()...;
};

}  // namespace dapple::viewer
