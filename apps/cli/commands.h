#pragma once

#include "options.h"

// Results go to standard output, and everything else to standard error.
namespace dapple::cli {

void run(const RenderCommand& command);
void run(const ViewCommand& command);
void run(const BenchCommand& command);
void run(const ListenCommand& command);
void run(const CompareCommand& command);
void run(const InfoCommand& command);
void run(const PrepareCommand& command);
void run(const DevicesCommand& command);
void run(const SettingsCommand& command);

}  // namespace dapple::cli
