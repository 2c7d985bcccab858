#include "gpu/ray_pipeline.h"

#include "base/log.h"
#include "gpu/memory.h"
#include "gpu/pipelines.h"

namespace dapple::gpu {
namespace {

constexpr std::uint32_t group_count = 3;   // Generation, miss and hit
constexpr std::size_t handle_bytes = 32;   // Vulkan fixes this
constexpr std::size_t group_spacing = 64;  // The most alignment that it may ask for

VkPipeline create(Vulkan& vulkan, const RayPipeline::Shaders& shaders, uint variant, VkPipelineCache cache,
                  VkPipelineLayout layout) {
    const Stage generation(vulkan, *shaders.generation, VK_SHADER_STAGE_RAYGEN_BIT_KHR, 0, variant);
    const Stage miss(vulkan, *shaders.miss, VK_SHADER_STAGE_MISS_BIT_KHR, 0, variant);
    const Stage closest_hit(vulkan, *shaders.closest_hit, VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR, 0, variant);
    const Stage any_hit(vulkan, *shaders.any_hit, VK_SHADER_STAGE_ANY_HIT_BIT_KHR, 0, variant);
    const std::array stages{generation.info, miss.info, closest_hit.info, any_hit.info};

    constexpr VkStructureType group = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR;
    constexpr std::uint32_t unused = VK_SHADER_UNUSED_KHR;
    const std::array<VkRayTracingShaderGroupCreateInfoKHR, group_count> groups{
        {{group, nullptr, VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR, 0, unused, unused, unused},
         {group, nullptr, VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR, 1, unused, unused, unused},
         {group, nullptr, VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR, unused, 2, 3, unused}}};
    const VkRayTracingPipelineCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
                                                 .stageCount = stages.size(),
                                                 .pStages = stages.data(),
                                                 .groupCount = groups.size(),
                                                 .pGroups = groups.data(),
                                                 .maxPipelineRayRecursionDepth = 1,
                                                 .layout = layout};
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(vulkan.load<PFN_vkCreateRayTracingPipelinesKHR>("vkCreateRayTracingPipelinesKHR")(
              vulkan.device, VK_NULL_HANDLE, cache, 1, &info, nullptr, &pipeline),
          fmt::format("compile {}", shaders.generation->name));
    return pipeline;
}

std::vector<std::byte> binding_table_of(const Vulkan& vulkan, VkPipeline pipeline) {
    std::vector<std::byte> table(group_count * group_spacing);
    for (std::uint32_t group = 0; group < group_count; ++group) {
        check(vulkan.load<PFN_vkGetRayTracingShaderGroupHandlesKHR>("vkGetRayTracingShaderGroupHandlesKHR")(
                  vulkan.device, pipeline, group, 1, handle_bytes, &table[group * group_spacing]),
              "read a ray-tracing pipeline's shader groups");
    }
    return table;
}

/// The launch's size: one row, since drivers reorder the threads of a launch that has more.
Buffer<uint> size_from(FrameGraph& graph, const Buffer<uint>& counter) {
    Buffer<uint> size = graph.filled<uint>(3, 1);
    read(counter);
    write(size);
    graph.record("clear", [from = counter.range->block->buffer, to = size.range->block->buffer,
                           region = VkBufferCopy{counter.range->offset, size.range->offset, sizeof(uint)}](
                              const Commands& commands) { vkCmdCopyBuffer(commands.buffer, from, to, 1, &region); });
    return size;
}

}  // namespace

RayPipeline::Launch RayPipeline::prepare(FrameGraph& graph, uint variant, const Threads& threads) {
    Vulkan& vulkan = graph.device().vulkan();
    const VkPipeline* pipeline = graph.pipelines().request(
        {shaders.generation, 0, variant}, [&vulkan, stages = shaders, variant](auto cache, auto layout) {
            return create(vulkan, stages, variant, cache, layout);
        });
    if (graph.is_rehearsing()) {
        return [](std::string_view /*name*/, std::span<const std::byte> /*parameters*/) {};
    }
    Buffer<std::byte>& table = binding_tables[variant];
    if (!table) {
        graph.pipelines().build();
        table = graph.upload(binding_table_of(vulkan, *pipeline));
    }
    const Buffer<uint> size = threads.counter ? size_from(graph, threads.counter) : Buffer<uint>();

    return [&graph, &vulkan, pipeline, table, size, count = static_cast<std::uint32_t>(threads.count)](
               std::string_view name, std::span<const std::byte> parameters) {
        const auto region = [start = std::bit_cast<VkDeviceAddress>(read(table))](std::size_t group) {
            return VkStridedDeviceAddressRegionKHR{start + (group * group_spacing), handle_bytes, handle_bytes};
        };
        const auto commands = [&vulkan, pipeline, count, indirect = std::bit_cast<VkDeviceAddress>(read(size)),
                               generation = region(0), miss = region(1), hit = region(2)](const Commands& target) {
            const VkStridedDeviceAddressRegionKHR callable{};
            vkCmdBindPipeline(target.buffer, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, *pipeline);
            target.bind(VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR);
            if (indirect != 0) {
                vulkan.load<PFN_vkCmdTraceRaysIndirectKHR>("vkCmdTraceRaysIndirectKHR")(
                    target.buffer, &generation, &miss, &hit, &callable, indirect);
            } else {
                vulkan.load<PFN_vkCmdTraceRaysKHR>("vkCmdTraceRaysKHR")(target.buffer, &generation, &miss, &hit,
                                                                        &callable, count, 1, 1);
            }
        };
        graph.record(name, commands, parameters);
    };
}

}  // namespace dapple::gpu
