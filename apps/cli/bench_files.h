#pragma once

#include <array>
#include <filesystem>
#include <string>

#include "bench_comparison.h"

namespace dapple::cli {

inline constexpr const char* frames_file = "frames.csv";
inline constexpr const char* summary_file = "summary.json";
inline constexpr const char* report_file = "report.html";
inline constexpr const char* trace_file = "trace.json";
inline constexpr std::array bench_files{frames_file, summary_file, report_file, trace_file};

std::string frames_table(const BenchResult& result);
std::string summary(const BenchResult& result);

/// In the Trace Event format, which Perfetto and chrome://tracing open.
std::string trace(const BenchResult& result);

/// From the summary in a run's folder.
RunDigest read_run(const std::filesystem::path& folder);

/// The file appears under its name only when it is complete.
void write_text(const std::filesystem::path& file, const std::string& text);

}  // namespace dapple::cli
