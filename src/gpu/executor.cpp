#include "gpu/executor.h"

#include <algorithm>
#include <bit>
#include <ranges>

#include "gpu/frame_graph.h"

namespace dapple::gpu {
namespace {

constexpr std::size_t batches_in_flight = 3;
constexpr std::size_t parameter_alignment = 256;  // The most that Vulkan may ask of a uniform buffer's offset

/// All resources are buffers or finished images, so one global barrier serves every hazard.
void barrier(VkCommandBuffer commands, VkPipelineStageFlags2 next_stages = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT) {
    const VkMemoryBarrier2 memory{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER_2,
                                  .srcStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                                  .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
                                  .dstStageMask = next_stages,
                                  .dstAccessMask = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT};
    const VkDependencyInfo dependency{
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .memoryBarrierCount = 1, .pMemoryBarriers = &memory};
    vkCmdPipelineBarrier2(commands, &dependency);
}

}  // namespace

/// Passes that are submitted together, and everything that must live until they have run.
struct Executor::Batch {
    struct CommandPool {
        VkCommandPool pool = VK_NULL_HANDLE;
        std::vector<VkCommandBuffer> buffers;
        std::size_t used = 0;
    };
    /// Passes of one name in a row share a timer, since a timestamp would keep them from overlapping.
    struct Timer {
        const Pass* pass = nullptr;
        Track track = Track::device;
        std::uint32_t start = 0;
        std::uint32_t end = 0;
    };

    std::vector<CommandPool> pools;  ///< For each lane
    VkDescriptorSet parameter_set = VK_NULL_HANDLE;
    std::unique_ptr<Block> parameters;
    VkQueryPool timestamps = VK_NULL_HANDLE;
    std::uint32_t timestamp_capacity = 0;
    std::uint32_t timestamp_count = 0;
    std::vector<Timer> timers;
    std::vector<Pass> passes;
    std::uint64_t finished_at = 0;  ///< On the main timeline
    double submitted_at = 0;        ///< On the recorder's clock
};

Executor::Executor(Vulkan& owner, Pipelines& shared_pipelines, Recorder& times)
    : vulkan(&owner),
      pipelines(&shared_pipelines),
      recorder(&times),
      lanes{{owner.queue, owner.physical.queue_family}},
      batches(batches_in_flight) {
    if (owner.second_queue != VK_NULL_HANDLE) {
        lanes.push_back({owner.second_queue, owner.families.back()});
    }
    const VkSemaphoreTypeCreateInfo type{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                         .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    const VkSemaphoreCreateInfo semaphore{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type};
    for (Lane& lane : lanes) {
        check(vkCreateSemaphore(owner.device, &semaphore, nullptr, &lane.timeline), "create a semaphore");
        const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                           .queueFamilyIndex = lane.family};
        for (Batch& batch : batches) {
            check(vkCreateCommandPool(owner.device, &pool, nullptr, &batch.pools.emplace_back().pool),
                  "create a command pool");
        }
    }
    for (Batch& batch : batches) {
        batch.parameter_set = pipelines->allocate_parameter_set();
    }
}

Executor::~Executor() {
    vkDeviceWaitIdle(vulkan->device);
    for (const Batch& batch : batches) {
        vkDestroyQueryPool(vulkan->device, batch.timestamps, nullptr);
        for (const Batch::CommandPool& commands : batch.pools) {
            vkDestroyCommandPool(vulkan->device, commands.pool, nullptr);
        }
    }
    for (const Lane& lane : lanes) {
        vkDestroySemaphore(vulkan->device, lane.timeline, nullptr);
    }
}

void Executor::run(std::vector<Pass> passes, bool strict) {
    for (auto first = passes.begin(); first != passes.end();) {
        const auto host = std::find_if(first, passes.end(), [](const Pass& pass) { return bool{pass.host_work}; });
        if (host != first) {
            submit({first, host}, strict);
            first = host;
            continue;
        }
        wait();
        recorder->begin_task();
        const ScopeEnd timed([&] { recorder->end_task(host->frame != 0 ? host->name : "", Track::host_pass); });
        host->host_work();
        ++first;
    }
    vulkan->instance.throw_reports();
}

void Executor::wait() {
    for (std::size_t age = 0; age < batches.size(); ++age) {
        retire(batches[(submitted + age) % batches.size()]);
    }
    vulkan->instance.throw_reports();
}

void Executor::poll() {
    std::uint64_t reached = 0;
    check(vkGetSemaphoreCounterValue(vulkan->device, lanes.front().timeline, &reached), "ask the device how far it is");
    for (std::size_t age = 0; age < batches.size(); ++age) {
        if (Batch& batch = batches[(submitted + age) % batches.size()]; batch.finished_at <= reached) {
            retire(batch);
        }
    }
}

void Executor::reserve(Batch& batch, std::span<const Pass> passes) {
    std::size_t bytes = largest_parameters;
    for (const Pass& pass : passes) {
        bytes += round_up(pass.parameters.size(), parameter_alignment);
    }
    if (!batch.parameters || batch.parameters->size < bytes) {
        batch.parameters = std::make_unique<Block>(*vulkan, std::bit_ceil(bytes), Placement::upload);
        const VkDescriptorBufferInfo buffer{batch.parameters->buffer, 0, largest_parameters};
        const VkWriteDescriptorSet entry{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                         .dstSet = batch.parameter_set,
                                         .descriptorCount = 1,
                                         .descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC,
                                         .pBufferInfo = &buffer};
        vkUpdateDescriptorSets(vulkan->device, 1, &entry, 0, nullptr);
    }
    if (batch.timestamp_capacity <= 2 * passes.size()) {
        vkDestroyQueryPool(vulkan->device, std::exchange(batch.timestamps, VK_NULL_HANDLE), nullptr);
        batch.timestamp_capacity = std::bit_ceil(static_cast<std::uint32_t>((2 * passes.size()) + 1));
        const VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                         .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                         .queryCount = batch.timestamp_capacity};
        check(vkCreateQueryPool(vulkan->device, &info, nullptr, &batch.timestamps), "create timers");
    }
}

VkCommandBuffer Executor::begin_commands(Batch& batch, bool aside) {
    Batch::CommandPool& pool = batch.pools[aside ? 1 : 0];
    if (pool.used == 0) {
        check(vkResetCommandPool(vulkan->device, pool.pool, 0), "reset a command pool");
    }
    if (pool.used == pool.buffers.size()) {
        const VkCommandBufferAllocateInfo info{
            .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool.pool, .commandBufferCount = 1};
        check(vkAllocateCommandBuffers(vulkan->device, &info, &pool.buffers.emplace_back()), "create a command buffer");
    }
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                         .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check(vkBeginCommandBuffer(pool.buffers[pool.used], &begin), "record commands");
    return pool.buffers[pool.used++];
}

void Executor::start(VkCommandBuffer commands, const Stretch& stretch) {
    barrier(commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_2_HOST_BIT);
    check(vkEndCommandBuffer(commands), "record commands");
    const auto point_on = [](const Lane& lane, std::uint64_t value) {
        return VkSemaphoreSubmitInfo{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
                                     .semaphore = lane.timeline,
                                     .value = value,
                                     .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
    };
    Lane& own = stretch.aside ? lanes.back() : lanes.front();
    const Lane& other = stretch.aside ? lanes.front() : lanes.back();
    const VkSemaphoreSubmitInfo after = point_on(other, other.stretches);
    const VkSemaphoreSubmitInfo signal = point_on(own, own.stretches + 1);
    const VkCommandBufferSubmitInfo buffer{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                           .commandBuffer = commands};
    const VkSubmitInfo2 info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                             .waitSemaphoreInfoCount = stretch.waits ? 1U : 0U,
                             .pWaitSemaphoreInfos = &after,
                             .commandBufferInfoCount = 1,
                             .pCommandBufferInfos = &buffer,
                             .signalSemaphoreInfoCount = 1,
                             .pSignalSemaphoreInfos = &signal};
    check(vkQueueSubmit2(own.queue, 1, &info, VK_NULL_HANDLE), "start work on the device");
    ++own.stretches;
}

void Executor::submit(std::span<Pass> passes, bool strict) {
    Batch& batch = batches[submitted % batches.size()];
    retire(batch);
    reserve(batch, passes);
    std::vector<Pass> kept(std::make_move_iterator(passes.begin()), std::make_move_iterator(passes.end()));
    std::ranges::for_each(batch.pools, [](Batch::CommandPool& pool) { pool.used = 0; });
    batch.timers.clear();
    batch.timestamp_count = 0;

    Commands commands{.layout = pipelines->layout, .sets = {pipelines->image_set, batch.parameter_set}};
    const auto mark_time = [&] {
        vkCmdWriteTimestamp2(commands.buffer, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, batch.timestamps,
                             batch.timestamp_count);
        return batch.timestamp_count++;
    };
    const auto is_timed_together = [](const Pass& a, const Pass& b) { return a.name == b.name && a.frame == b.frame; };
    std::uint32_t main_time = 0;  // A wait for the second queue counts for the passes that waited
    for (const Stretch& stretch : stretches_of(kept, lanes.size() > 1 && !strict)) {
        commands.buffer = begin_commands(batch, stretch.aside);
        const bool is_first = batch.timestamp_count == 0;
        if (is_first) {
            vkCmdResetQueryPool(commands.buffer, batch.timestamps, 0,
                                static_cast<std::uint32_t>((2 * kept.size()) + 1));
        }
        std::uint32_t time = is_first || stretch.aside ? mark_time() : main_time;
        std::vector<Use> since_barrier;
        for (const auto& run : stretch.passes | std::views::chunk_by(is_timed_together)) {
            if (!strict) {
                gather_independent(run);
            }
            for (const Pass& pass : run) {
                if (strict || pass.conflicts_with(since_barrier)) {
                    barrier(commands.buffer);
                    since_barrier.clear();
                }
                since_barrier.append_range(pass.uses);
                std::ranges::copy(pass.parameters, batch.parameters->host + commands.parameter_offset);
                pass.commands(commands);
                commands.parameter_offset +=
                    static_cast<std::uint32_t>(round_up(pass.parameters.size(), parameter_alignment));
            }
            const std::uint32_t begun = std::exchange(time, mark_time());
            batch.timers.push_back({&run.front(), stretch.aside ? Track::second_queue : Track::device, begun, time});
        }
        main_time = stretch.aside ? main_time : time;
        batch.submitted_at = is_first ? recorder->now() : batch.submitted_at;
        start(commands.buffer, stretch);
    }
    ++submitted;
    batch.finished_at = lanes.front().stretches;
    batch.passes = std::move(kept);
}

void Executor::retire(Batch& batch) {
    if (batch.passes.empty()) {
        return;
    }
    const VkSemaphoreWaitInfo until{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                    .semaphoreCount = 1,
                                    .pSemaphores = &lanes.front().timeline,
                                    .pValues = &batch.finished_at};
    recorder->begin_task();
    const VkResult result = vkWaitSemaphores(vulkan->device, &until, UINT64_MAX);
    recorder->end_task("wait for the device");
    check(result, "finish work on the device");
    report_times(batch);
    for (const Pass& pass : std::exchange(batch.passes, {})) {
        if (pass.finished) {
            pass.finished();
        }
    }
}

void Executor::report_times(const Batch& batch) {
    std::vector<std::uint64_t> ticks(batch.timestamp_count);
    check(vkGetQueryPoolResults(vulkan->device, batch.timestamps, 0, static_cast<std::uint32_t>(ticks.size()),
                                std::span(ticks).size_bytes(), ticks.data(), sizeof(std::uint64_t),
                                VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
          "read timers");
    const double milliseconds_per_tick = vulkan->physical.properties.limits.timestampPeriod * 1e-6;
    const auto milliseconds = [&](std::uint64_t count) { return static_cast<double>(count) * milliseconds_per_tick; };

    // A batch starts after it is submitted and ends before now, which keeps the two clocks in step.
    clock_offset = std::min(std::max(clock_offset, batch.submitted_at - milliseconds(ticks.front())),
                            recorder->now() - milliseconds(ticks.back()));
    for (const auto& [pass, track, start, end] : batch.timers) {
        if (!pass->name.empty()) {
            recorder->add_pass(pass->frame, pass->name, track, milliseconds(ticks[start]) + clock_offset,
                               milliseconds(std::max(ticks[end], ticks[start]) - ticks[start]));
        }
    }
}

}  // namespace dapple::gpu
