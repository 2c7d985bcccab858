#include "gpu/raster_pipeline.h"

#include "base/log.h"
#include "gpu/count_groups.h"
#include "gpu/memory.h"
#include "gpu/pipelines.h"
#include "gpu_shaders.h"

namespace dapple::gpu {
namespace {

VkPipeline create_raster_pipeline(Vulkan& vulkan, const Pipelines::Key& key, bool meshes, const Shader& fragment_shader,
                                  VkPipelineCache cache, VkPipelineLayout layout) {
    const Stage first(vulkan, *key.shader, meshes ? VK_SHADER_STAGE_MESH_BIT_EXT : VK_SHADER_STAGE_VERTEX_BIT,
                      key.features, key.variant);
    const Stage fragment(vulkan, fragment_shader, VK_SHADER_STAGE_FRAGMENT_BIT, key.features, key.variant);
    const std::array stages{first.info, fragment.info};
    const VkPipelineVertexInputStateCreateInfo input{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineViewportStateCreateInfo viewport{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const std::array states{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkPipelineDynamicStateCreateInfo dynamic{.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                   .dynamicStateCount = states.size(),
                                                   .pDynamicStates = states.data()};
    const VkPipelineRenderingCreateInfo no_attachments{VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO};
    const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            .pNext = &no_attachments,
                                            .stageCount = stages.size(),
                                            .pStages = stages.data(),
                                            .pVertexInputState = &input,
                                            .pInputAssemblyState = &assembly,
                                            .pViewportState = &viewport,
                                            .pRasterizationState = &raster,
                                            .pMultisampleState = &samples,
                                            .pDynamicState = &dynamic,
                                            .layout = layout};
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(vkCreateGraphicsPipelines(vulkan.device, cache, 1, &info, nullptr, &pipeline),
          fmt::format("compile {}", key.shader->name));
    return pipeline;
}

std::shared_ptr<const Range> mesh_groups(FrameGraph& graph, const Draw& draw) {
    const ScopeEnd plain = graph.without_features();
    const Buffer<uvec3> groups = graph.transient<uvec3>(1);
    graph.compute("clear", shaders::count_groups, Threads{1},
                  CountGroups{read(draw.arguments), write(groups), draw.vertices_per_group});
    return groups.range;
}

void begin_rendering(VkCommandBuffer commands, Size size) {
    const VkRect2D area{.extent = {size.width, size.height}};
    const VkViewport viewport{0, 0, static_cast<float>(size.width), static_cast<float>(size.height), 0, 1};
    const VkRenderingInfo rendering{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO, .renderArea = area, .layerCount = 1};
    vkCmdBeginRendering(commands, &rendering);
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &area);
}

}  // namespace

Buffer<uint> draw_arguments(FrameGraph& graph) {
    Buffer<uint> arguments = graph.filled<uint>(sizeof(VkDrawIndirectCommand) / sizeof(uint));
    write(arguments);
    graph.record("clear",
                 [buffer = arguments.range->block->buffer,
                  offset = arguments.range->offset + offsetof(VkDrawIndirectCommand, instanceCount)](
                     const Commands& commands) { vkCmdFillBuffer(commands.buffer, buffer, offset, sizeof(uint), 1); });
    return arguments;
}

DrawLaunch prepare_draw(FrameGraph& graph, const RasterShaders& shaders, const Draw& draw) {
    Vulkan& vulkan = graph.device().vulkan();
    const VkPhysicalDeviceLimits& limits = vulkan.physical.properties.limits;
    if (draw.viewport.width > limits.maxFramebufferWidth || draw.viewport.height > limits.maxFramebufferHeight) {
        fail("cannot rasterise {}x{} samples: the device's limit is {}x{}", draw.viewport.width, draw.viewport.height,
             limits.maxFramebufferWidth, limits.maxFramebufferHeight);
    }
    const bool meshes = shaders.mesh != nullptr && vulkan.physical.capabilities.mesh_shaders;
    const Pipelines::Key key{meshes ? shaders.mesh : shaders.vertex, graph.features(), draw.variant};
    const VkPipeline* pipeline =
        graph.pipelines().request(key, [&vulkan, key, meshes, fragment = shaders.fragment](auto cache, auto layout) {
            return create_raster_pipeline(vulkan, key, meshes, *fragment, cache, layout);
        });
    const std::shared_ptr<const Range> counts = meshes ? mesh_groups(graph, draw) : draw.arguments.range;

    return [&graph, &vulkan, pipeline, meshes, counts, size = draw.viewport](std::string_view name,
                                                                             std::span<const std::byte> parameters) {
        declare(*counts, Access::read);
        const auto commands = [&vulkan, pipeline, meshes, size, buffer = counts->block->buffer,
                               offset = counts->offset](const Commands& target) {
            begin_rendering(target.buffer, size);
            vkCmdBindPipeline(target.buffer, VK_PIPELINE_BIND_POINT_GRAPHICS, *pipeline);
            target.bind(VK_PIPELINE_BIND_POINT_GRAPHICS);
            if (meshes) {
                vulkan.load<PFN_vkCmdDrawMeshTasksIndirectEXT>("vkCmdDrawMeshTasksIndirectEXT")(target.buffer, buffer,
                                                                                                offset, 1, 0);
            } else {
                vkCmdDrawIndirect(target.buffer, buffer, offset, 1, 0);
            }
            vkCmdEndRendering(target.buffer);
        };
        graph.record(name, commands, parameters);
    };
}

}  // namespace dapple::gpu
