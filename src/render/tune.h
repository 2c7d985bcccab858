#pragma once
#include <cstdlib>
namespace dapple {
inline float tune(const char* name, float usual) {
    const char* value = std::getenv(name);
    return value != nullptr ? std::strtof(value, nullptr) : usual;
}
}  // namespace dapple
