#include "base/parallel.h"

#include <tbb/parallel_for.h>

namespace dapple {

void run_jobs(std::size_t count, const std::function<void(std::size_t)>& job) {
    tbb::parallel_for(std::size_t{0}, count, job, tbb::simple_partitioner());
}

}  // namespace dapple
