#include "base/system.h"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>

#include "base/log.h"

namespace dapple {

std::optional<std::string> environment_variable(const char* name) {
    const char* value = std::getenv(name);
    if (value == nullptr || *value == '\0') {
        return std::nullopt;
    }
    return value;
}

void set_environment_variable(const char* name, const std::string& value) {
    setenv(name, value.c_str(), 1);
}

std::filesystem::path module_path(const void* function) {
    Dl_info info{};
    return dladdr(function, &info) != 0 ? std::filesystem::weakly_canonical(info.dli_fname) : std::filesystem::path();
}

void* library_function(const std::filesystem::path& library, const char* name) {
    void* handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
    void* function = handle != nullptr ? dlsym(handle, name) : nullptr;
    if (function == nullptr) {
        fail("cannot load {}: {}", library.string(), dlerror());
    }
    return function;
}

std::filesystem::path cache_folder() {
    if (const auto chosen = environment_variable("DAPPLE_CACHE")) {
        return *chosen;
    }
    if (const auto cache = environment_variable("XDG_CACHE_HOME")) {
        return std::filesystem::path(*cache) / "dapple";
    }
    return std::filesystem::path(environment_variable("HOME").value_or(".")) / ".cache" / "dapple";
}

int process_id() {
    return getpid();
}

}  // namespace dapple
