#pragma once

#include <cstddef>
#include <functional>

namespace dapple {

/// Runs jobs 0 to count - 1 on all cores and rethrows if one throws. For jobs long enough to hide an indirect call.
void run_jobs(std::size_t count, const std::function<void(std::size_t)>& job);

}  // namespace dapple
