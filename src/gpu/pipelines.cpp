#include "gpu/pipelines.h"

#include <fmt/ranges.h>

#include "base/cache.h"
#include "base/log.h"
#include "gpu/frame_graph.h"
#include "gpu/image.h"

namespace dapple::gpu {
namespace {

constexpr std::uint32_t most_parameter_sets = 8;
constexpr std::size_t largest_cache = 64U << 20U;  // Past this it is mostly the pipelines of older versions

VkSampler create_sampler(VkDevice device, Wrap u, Wrap v, bool nearest) {
    constexpr std::array modes{VK_SAMPLER_ADDRESS_MODE_REPEAT, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                               VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT};
    // Anisotropic filtering may blend texels whatever the filter, so it stays off for sharp magnification.
    const VkSamplerCreateInfo info{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                   .magFilter = nearest ? VK_FILTER_NEAREST : VK_FILTER_LINEAR,
                                   .minFilter = VK_FILTER_LINEAR,
                                   .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
                                   .addressModeU = modes.at(static_cast<std::size_t>(u)),
                                   .addressModeV = modes.at(static_cast<std::size_t>(v)),
                                   .anisotropyEnable = nearest ? VK_FALSE : VK_TRUE,
                                   .maxAnisotropy = 8,
                                   .maxLod = VK_LOD_CLAMP_NONE};
    VkSampler sampler = VK_NULL_HANDLE;
    check(vkCreateSampler(device, &info, nullptr, &sampler), "create a sampler");
    return sampler;
}

}  // namespace

Stage::Stage(Vulkan& owner, const Shader& shader, VkShaderStageFlagBits kind, std::uint32_t features,
             std::uint32_t variant)
    : vulkan(&owner), constants{features, variant} {
    static constexpr std::array<VkSpecializationMapEntry, 2> entries{{{0, 0, 4}, {1, 4, 4}}};
    specialization = {entries.size(), entries.data(), sizeof constants, constants.data()};
    const VkShaderModuleCreateInfo source{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                          .codeSize = shader.code.size_bytes(),
                                          .pCode = shader.code.data()};
    check(vkCreateShaderModule(owner.device, &source, nullptr, &info.module), fmt::format("load {}", shader.name));
    info.stage = kind;
    info.pName = "main";
    info.pSpecializationInfo = &specialization;
}

Stage::~Stage() {
    vkDestroyShaderModule(vulkan->device, info.module, nullptr);
}

Pipelines::Pipelines(Vulkan& owner) : vulkan(&owner) {
    for (const Wrap u : {Wrap::repeat, Wrap::clamp, Wrap::mirror}) {
        for (const Wrap v : {Wrap::repeat, Wrap::clamp, Wrap::mirror}) {
            for (const bool nearest : {false, true}) {
                samplers.at(sampler_index(u, v, nearest)) = create_sampler(owner.device, u, v, nearest);
            }
        }
    }
    create_layouts();
    image_set = allocate(set_layouts[0]);

    std::vector<std::uint8_t> saved = read_cache(cache_name()).value_or(std::vector<std::uint8_t>());
    saved_bytes = saved.size() <= largest_cache ? saved.size() : 0;
    const VkPipelineCacheCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                         .initialDataSize = saved_bytes,
                                         .pInitialData = saved.data()};
    check(vkCreatePipelineCache(owner.device, &info, nullptr, &cache), "create the pipeline cache");
}

Pipelines::~Pipelines() {
    closing = true;
    if (job.valid()) {
        job.wait();
    }
    deliver(in_background);
    for (const auto& [key, pipeline] : pipelines) {
        vkDestroyPipeline(vulkan->device, pipeline, nullptr);
    }
    vkDestroyPipelineCache(vulkan->device, cache, nullptr);
    vkDestroyDescriptorPool(vulkan->device, pool, nullptr);
    vkDestroyPipelineLayout(vulkan->device, layout, nullptr);
    for (VkDescriptorSetLayout set_layout : set_layouts) {
        vkDestroyDescriptorSetLayout(vulkan->device, set_layout, nullptr);
    }
    for (VkSampler sampler : samplers) {
        vkDestroySampler(vulkan->device, sampler, nullptr);
    }
}

void Pipelines::create_layouts() {
    const std::uint32_t images = vulkan->physical.capabilities.most_images;
    const std::array<VkDescriptorSetLayoutBinding, 2> table{
        {{0, VK_DESCRIPTOR_TYPE_SAMPLER, sampler_count, VK_SHADER_STAGE_ALL, samplers.data()},
         {1, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, images, VK_SHADER_STAGE_ALL, nullptr}}};
    const std::array<VkDescriptorBindingFlags, 2> flags{0, VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT |
                                                               VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT |
                                                               VK_DESCRIPTOR_BINDING_UPDATE_UNUSED_WHILE_PENDING_BIT};
    const VkDescriptorSetLayoutBindingFlagsCreateInfo table_flags{
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, nullptr, flags.size(), flags.data()};
    const VkDescriptorSetLayoutBinding parameters{0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, 1, VK_SHADER_STAGE_ALL};
    const std::array<VkDescriptorSetLayoutCreateInfo, 2> sets{
        {{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, &table_flags,
          VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT, table.size(), table.data()},
         {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, 1, &parameters}}};
    for (std::size_t set = 0; set < sets.size(); ++set) {
        check(vkCreateDescriptorSetLayout(vulkan->device, &sets.at(set), nullptr, &set_layouts.at(set)),
              "create a descriptor layout");
    }
    const VkPipelineLayoutCreateInfo layout_info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                                 .setLayoutCount = sets.size(),
                                                 .pSetLayouts = set_layouts.data()};
    check(vkCreatePipelineLayout(vulkan->device, &layout_info, nullptr, &layout), "create the pipeline layout");

    const std::array<VkDescriptorPoolSize, 3> sizes{{{VK_DESCRIPTOR_TYPE_SAMPLER, sampler_count},
                                                     {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, images},
                                                     {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, most_parameter_sets}}};
    const VkDescriptorPoolCreateInfo pool_info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                               .flags = VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT,
                                               .maxSets = 1 + most_parameter_sets,
                                               .poolSizeCount = sizes.size(),
                                               .pPoolSizes = sizes.data()};
    check(vkCreateDescriptorPool(vulkan->device, &pool_info, nullptr, &pool), "create the descriptor pool");
}

VkDescriptorSet Pipelines::allocate(VkDescriptorSetLayout set_layout) {
    const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, 1,
                                           &set_layout};
    VkDescriptorSet set = VK_NULL_HANDLE;
    check(vkAllocateDescriptorSets(vulkan->device, &info, &set), "allocate descriptors");
    return set;
}

VkDescriptorSet Pipelines::allocate_parameter_set() {
    return allocate(set_layouts[1]);
}

std::uint32_t Pipelines::add_image(VkImageView view) {
    if (free_images.empty()) {
        if (next_image == vulkan->physical.capabilities.most_images) {
            fail("the scene has more than {} textures", next_image);
        }
        free_images.push_back(next_image++);
    }
    const std::uint32_t index = free_images.back();
    free_images.pop_back();
    const VkDescriptorImageInfo image{VK_NULL_HANDLE, view, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    const VkWriteDescriptorSet entry{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = image_set,
                                     .dstBinding = 1,
                                     .dstArrayElement = index,
                                     .descriptorCount = 1,
                                     .descriptorType = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
                                     .pImageInfo = &image};
    vkUpdateDescriptorSets(vulkan->device, 1, &entry, 0, nullptr);
    return index;
}

std::string Pipelines::cache_name() const {
    return fmt::format("pipelines-{:02x}", fmt::join(vulkan->physical.properties.pipelineCacheUUID, ""));
}

}  // namespace dapple::gpu
