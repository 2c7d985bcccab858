#pragma once

#include <cstddef>
#include <functional>

namespace dapple {

/// Runs jobs 0 to count - 1 on all cores and rethrows if one throws. For jobs long enough to hide an indirect call.
void run_jobs(std::size_t count, const std::function<void(std::size_t)>& job);

/// The same for jobs of a fraction of a microsecond. A few are not worth waking another thread for.
template <typename Job>
void run_small_jobs(std::size_t count, const Job& job) {
    constexpr std::size_t batch = 128;
    const auto run_batch = [&](std::size_t number) {
        for (std::size_t index = number * batch; index < count && index < (number + 1) * batch; ++index) {
            job(index);
        }
    };
    if (count <= batch) {
        run_batch(0);
    } else {
        run_jobs((count + batch - 1) / batch, run_batch);
    }
}

}  // namespace dapple
