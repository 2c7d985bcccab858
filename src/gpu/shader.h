#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace dapple::gpu {

/// SPIR-V that the build embeds.
struct Shader {
    std::string_view name;
    std::span<const std::uint32_t> code;
};

/// A shader with a value for its VARIANT constant.
struct Program {
    Program(const Shader& source, std::uint32_t value = 0) : shader(&source), variant(value) {}  // NOLINT(*-explicit-*)

    const Shader* shader;
    std::uint32_t variant;
};

}  // namespace dapple::gpu
