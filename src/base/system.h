#pragma once

#include <filesystem>
#include <optional>
#include <string>

// Everything that is particular to an operating system.
namespace dapple {

std::optional<std::string> environment_variable(const char* name);
void set_environment_variable(const char* name, const std::string& value);

/// The file of the shared library or program that holds this function.
std::filesystem::path module_path(const void* function);

/// Loads a shared library for the life of the process and finds a function in it. Throws with the system's reason.
void* library_function(const std::filesystem::path& library, const char* name);

/// Where caches go: DAPPLE_CACHE, or `dapple` in the user's cache folder. It may not exist or be writable.
std::filesystem::path cache_folder();

int process_id();

}  // namespace dapple
