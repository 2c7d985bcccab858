#include "geometry/custom_deformation.h"

#include <shaderc/shaderc.hpp>

#include <map>
#include <mutex>

#include "base/log.h"

namespace dapple {
namespace {

constexpr const char* host_shader =
#include "custom_deform.inc"
    ;

struct CompiledDeformation {
    std::vector<std::uint32_t> code;
    gpu::Shader shader;
};

}  // namespace

const gpu::Shader& deformation_shader(const Material& material) {
    // Pipelines are found by their shader's address, so these stay for good.
    static std::map<std::string, CompiledDeformation> compiled;
    static std::mutex compiling;
    const std::scoped_lock lock(compiling);
    if (const auto found = compiled.find(material.deformation); found != compiled.end()) {
        return found->second.shader;
    }
    shaderc::CompileOptions options;
    options.SetTargetEnvironment(shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_3);
    const shaderc::SpvCompilationResult result = shaderc::Compiler().CompileGlslToSpv(
        fmt::format("#version 460\n{}\n#line 1 \"deformation\"\n{}\n", host_shader, material.deformation),
        shaderc_compute_shader, "deformation", options);
    if (result.GetCompilationStatus() != shaderc_compilation_status_success) {
        fail(
            "material \"{}\": its deformation must define vec3 deform(vec3 position, Deformation at), and does not "
            "compile:\n{}",
            material.name, result.GetErrorMessage());
    }
    CompiledDeformation& entry = compiled[material.deformation];
    entry.code.assign(result.cbegin(), result.cend());
    entry.shader = {"custom_deform.glsl", entry.code};
    return entry.shader;
}

void set_touch(CustomDeform& pass, const Stirring& stirring, const mat4x3& world_from_mesh, const Bounds& bounds) {
    pass.time = stirring.time;
    pass.step = length(bounds.extent()) / 1000;
    const mat3 inverse = glm::inverse(mat3(world_from_mesh));
    for (const Push& push : pushes_of(stirring)) {
        constexpr int samples = 16;
        for (int sample = samples; sample > 0; --sample) {
            const float recency = static_cast<float>(sample) / samples;
            const vec3 place = inverse * (glm::mix(push.earlier, push.now, recency) - world_from_mesh[3]);
            const float gap = length(mat3(world_from_mesh) * (place - clamp(place, bounds.lower, bounds.upper)));
            if (const float touch = recency * (1 - glm::smoothstep(0.0F, push.radius, gap)); touch > pass.touch) {
                pass.touch = touch;
                pass.toucher = place + pass.center;
            }
        }
    }
}

}  // namespace dapple
