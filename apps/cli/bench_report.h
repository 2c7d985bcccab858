#pragma once

#include <optional>
#include <string>

#include "bench_comparison.h"

namespace dapple::cli {

std::string report_page(const BenchResult& result, const std::optional<RunComparison>& comparison);
std::string comparison_page(const RunComparison& comparison);

}  // namespace dapple::cli
