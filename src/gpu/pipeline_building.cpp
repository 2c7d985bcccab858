// When, and on which thread, pipelines are built.
#include <tbb/parallel_for_each.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "base/cache.h"
#include "base/log.h"
#include "gpu/frame_graph.h"
#include "gpu/pipelines.h"

namespace dapple::gpu {
namespace {

VkPipeline make_compute_pipeline(Vulkan& vulkan, const Pipelines::Key& key, VkPipelineCache cache,
                                 VkPipelineLayout layout) {
    const Stage stage(vulkan, *key.shader, VK_SHADER_STAGE_COMPUTE_BIT, key.features, key.variant);
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = stage.info, .layout = layout};
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(vkCreateComputePipelines(vulkan.device, cache, 1, &info, nullptr, &pipeline),
          fmt::format("compile {}", key.shader->name));
    return pipeline;
}

}  // namespace

const VkPipeline* Pipelines::request(const Key& key, Maker maker) {
    const VkPipeline& pipeline = pipelines[key];
    if (pipeline == VK_NULL_HANDLE) {
        (rehearsing ? wished : needed)[key] = std::move(maker);
    }
    return &pipeline;
}

std::vector<Pipelines::Order> Pipelines::list_of(Orders orders) {
    std::vector<Order> list;
    for (auto& [key, maker] : orders) {
        list.push_back({key, std::move(maker)});
    }
    return list;
}

void Pipelines::make(std::vector<Order>& orders) {
    tbb::parallel_for_each(orders, [&](Order& order) {
        if (!closing) {
            order.made =
                order.maker ? order.maker(cache, layout) : make_compute_pipeline(*vulkan, order.key, cache, layout);
        }
    });
    std::size_t size = 0;
    vkGetPipelineCacheData(vulkan->device, cache, &size, nullptr);
    if (size != saved_bytes) {
        std::vector<std::uint8_t> bytes(size);
        vkGetPipelineCacheData(vulkan->device, cache, &size, bytes.data());
        write_cache(cache_name(), std::move(bytes));
        saved_bytes = size;
    }
}

void Pipelines::deliver(std::vector<Order>& orders) {
    for (const Order& order : orders) {
        pipelines[order.key] = order.made;
    }
    orders.clear();
}

void Pipelines::build() {
    finish_background();
    std::erase_if(needed, [&](const auto& entry) { return pipelines[entry.first] != VK_NULL_HANDLE; });
    std::vector<Order> orders = list_of(std::exchange(needed, {}));
    const ScopeEnd even_after_a_failure([&] { deliver(orders); });
    make(orders);
}

// lavapipe generates a shader's machine code when it is first dispatched, which holds up its only queue for seconds.
// An empty dispatch on a second device does that work elsewhere, and leaves the code in Mesa's cache on disk.
void Pipelines::generate_machine_code(const std::vector<Order>& orders) const {
    Device second({.device = "cpu"});
    FrameGraph graph(second);
    for (const Order& order : orders) {
        if (!order.maker && !closing) {
            graph.set_features(order.key.features);
            graph.compute("", {*order.key.shader, order.key.variant}, Threads{0}, uint{0});
            graph.wait();
        }
    }
}

bool Pipelines::rehearse(const std::function<void()>& work) {
    const bool is_busy = pending() > 0;
    wished.clear();
    {
        rehearsing = true;
        const ScopeEnd over([this] { rehearsing = false; });
        work();
    }
    if (wished.empty()) {
        return true;
    }
    if (!is_busy) {
        in_background = list_of(std::move(wished));
        job = std::async(std::launch::async, [this] {
            // An arena of its own keeps the frame's thread from taking these tasks, and leaves it half of the cores.
            tbb::task_arena(std::max(tbb::this_task_arena::max_concurrency() / 2, 1)).execute([this] {
                if (vulkan->physical.capabilities.host_memory) {
                    generate_machine_code(in_background);
                }
                make(in_background);
            });
        });
    }
    return false;
}

std::size_t Pipelines::pending() {
    if (job.valid() && job.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
        finish_background();
    }
    return in_background.size();
}

void Pipelines::finish_background() {
    if (job.valid()) {
        const ScopeEnd even_after_a_failure([this] { deliver(in_background); });
        job.get();
    }
}

}  // namespace dapple::gpu
