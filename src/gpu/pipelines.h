#pragma once

#include <compare>
#include <functional>
#include <map>
#include <vector>

#include "gpu/shader.h"
#include "gpu/vulkan.h"

namespace dapple::gpu {

inline constexpr std::uint32_t sampler_count = 18;

/// One shader module with FEATURES and VARIANT set, for as long as a pipeline is being made from it.
class Stage {
public:
    Stage(Vulkan& owner, const Shader& shader, VkShaderStageFlagBits kind, std::uint32_t features,
          std::uint32_t variant);
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;
    ~Stage();

    VkPipelineShaderStageCreateInfo info{VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO};

private:
    Vulkan* vulkan;
    std::array<std::uint32_t, 2> constants;
    VkSpecializationInfo specialization{};
};

/// The one layout that every shader uses, the table of images, and all pipelines.
class Pipelines {
public:
    struct Key {
        const Shader* shader = nullptr;
        std::uint32_t features = 0;
        std::uint32_t variant = 0;
        auto operator<=>(const Key&) const = default;
    };
    using Maker = std::function<VkPipeline(VkPipelineCache, VkPipelineLayout)>;

    explicit Pipelines(Vulkan& owner);
    Pipelines(const Pipelines&) = delete;
    Pipelines& operator=(const Pipelines&) = delete;
    ~Pipelines();

    /// Where the pipeline will be once build() has run. Without a maker it is a compute pipeline.
    const VkPipeline* request(const Key& key, Maker maker = {});

    /// Builds what has been requested, in parallel, and saves the cache.
    void build();
    [[nodiscard]] std::size_t count() const { return pipelines.size(); }

    VkDescriptorSet allocate_parameter_set();
    std::uint32_t add_image(VkImageView view);
    void remove_image(std::uint32_t index) { free_images.push_back(index); }

    VkPipelineLayout layout = VK_NULL_HANDLE;
    VkDescriptorSet image_set = VK_NULL_HANDLE;

private:
    void create_layouts();
    VkDescriptorSet allocate(VkDescriptorSetLayout set_layout);
    [[nodiscard]] std::string cache_name() const;

    Vulkan* vulkan;
    std::array<VkSampler, sampler_count> samplers{};
    std::array<VkDescriptorSetLayout, 2> set_layouts{};
    VkDescriptorPool pool = VK_NULL_HANDLE;
    VkPipelineCache cache = VK_NULL_HANDLE;
    std::size_t saved_bytes = 0;
    std::map<Key, VkPipeline> pipelines;
    std::vector<std::pair<VkPipeline*, Maker>> requested;
    std::vector<std::uint32_t> free_images;
    std::uint32_t next_image = 0;
};

}  // namespace dapple::gpu
