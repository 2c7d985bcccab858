#pragma once

#include <atomic>
#include <compare>
#include <functional>
#include <future>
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
    [[nodiscard]] bool lacks_any() const { return !needed.empty(); }

    /// What `work` requests is left out of build(). Returns whether all of it is there. Otherwise the rest is built on
    /// other threads, unless they are still busy with an earlier rehearsal's.
    bool rehearse(const std::function<void()>& work);
    [[nodiscard]] bool is_rehearsing() const { return rehearsing; }

    /// How many the other threads have yet to deliver.
    std::size_t pending();
    void finish_background();

    [[nodiscard]] std::size_t count() const { return pipelines.size(); }

    VkDescriptorSet allocate_parameter_set();
    std::uint32_t add_image(VkImageView view);
    void remove_image(std::uint32_t index) { free_images.push_back(index); }

    VkPipelineLayout layout = VK_NULL_HANDLE;
    VkDescriptorSet image_set = VK_NULL_HANDLE;

private:
    struct Order {
        Key key;
        Maker maker;
        VkPipeline made = VK_NULL_HANDLE;
    };
    using Orders = std::map<Key, Maker>;

    static std::vector<Order> list_of(Orders orders);
    void make(std::vector<Order>& orders);
    void deliver(std::vector<Order>& orders);
    void generate_machine_code(const std::vector<Order>& orders) const;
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
    Orders needed;  ///< By passes that are about to run
    Orders wished;  ///< By the rehearsal
    bool rehearsing = false;
    std::vector<Order> in_background;  ///< The job's alone while it runs, but for their number and keys
    std::future<void> job;
    std::atomic<bool> closing = false;
    std::vector<std::uint32_t> free_images;
    std::uint32_t next_image = 0;
};

}  // namespace dapple::gpu
