#include "gpu/executor.h"

#include <algorithm>
#include <bit>

#include "gpu/frame_graph.h"

namespace dapple::gpu {
namespace {

constexpr std::size_t batches_in_flight = 3;
constexpr std::size_t parameter_alignment = 256;  // The most that Vulkan may ask of a uniform buffer's offset

bool conflicts(const Use& a, const Use& b) {
    return (a.access == Access::write || b.access == Access::write) && a.block == b.block && a.begin < b.end &&
           b.begin < a.end;
}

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

/// One submission, and everything that must live until it has run.
struct Executor::Batch {
    VkCommandPool pool = VK_NULL_HANDLE;
    VkCommandBuffer commands = VK_NULL_HANDLE;
    VkDescriptorSet parameter_set = VK_NULL_HANDLE;
    std::unique_ptr<Block> parameters;
    VkQueryPool timestamps = VK_NULL_HANDLE;
    std::uint32_t timestamp_capacity = 0;
    std::vector<Pass> passes;
    std::uint64_t finished_at = 0;  ///< On the timeline
    double submitted_at = 0;        ///< On the recorder's clock
};

Executor::Executor(Vulkan& owner, Pipelines& shared_pipelines, Recorder& times)
    : vulkan(&owner), pipelines(&shared_pipelines), recorder(&times), batches(batches_in_flight) {
    const VkSemaphoreTypeCreateInfo type{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                         .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    const VkSemaphoreCreateInfo semaphore{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type};
    check(vkCreateSemaphore(owner.device, &semaphore, nullptr, &timeline), "create a semaphore");
    for (Batch& batch : batches) {
        const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                           .queueFamilyIndex = owner.physical.queue_family};
        check(vkCreateCommandPool(owner.device, &pool, nullptr, &batch.pool), "create a command pool");
        const VkCommandBufferAllocateInfo buffer{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                 .commandPool = batch.pool,
                                                 .commandBufferCount = 1};
        check(vkAllocateCommandBuffers(owner.device, &buffer, &batch.commands), "create a command buffer");
        batch.parameter_set = pipelines->allocate_parameter_set();
    }
}

Executor::~Executor() {
    vkDeviceWaitIdle(vulkan->device);
    for (const Batch& batch : batches) {
        vkDestroyQueryPool(vulkan->device, batch.timestamps, nullptr);
        vkDestroyCommandPool(vulkan->device, batch.pool, nullptr);
    }
    vkDestroySemaphore(vulkan->device, timeline, nullptr);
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
    check(vkGetSemaphoreCounterValue(vulkan->device, timeline, &reached), "ask the device how far it is");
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
    if (batch.timestamp_capacity <= passes.size()) {
        vkDestroyQueryPool(vulkan->device, std::exchange(batch.timestamps, VK_NULL_HANDLE), nullptr);
        batch.timestamp_capacity = std::bit_ceil(static_cast<std::uint32_t>(passes.size() + 1));
        const VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                         .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                         .queryCount = batch.timestamp_capacity};
        check(vkCreateQueryPool(vulkan->device, &info, nullptr, &batch.timestamps), "create timers");
    }
}

void Executor::submit(std::span<Pass> passes, bool strict) {
    Batch& batch = batches[submitted % batches.size()];
    retire(batch);
    reserve(batch, passes);
    check(vkResetCommandPool(vulkan->device, batch.pool, 0), "reset a command pool");
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                         .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check(vkBeginCommandBuffer(batch.commands, &begin), "record commands");

    std::uint32_t timestamp = 0;
    const auto mark_time = [&] {
        vkCmdWriteTimestamp2(batch.commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, batch.timestamps, timestamp++);
    };
    vkCmdResetQueryPool(batch.commands, batch.timestamps, 0, static_cast<std::uint32_t>(passes.size() + 1));
    mark_time();

    Commands commands{
        .buffer = batch.commands, .layout = pipelines->layout, .sets = {pipelines->image_set, batch.parameter_set}};
    std::vector<Use> since_barrier;
    for (const Pass& pass : passes) {
        if (strict || std::ranges::find_first_of(pass.uses, since_barrier, conflicts) != pass.uses.end()) {
            barrier(batch.commands);
            since_barrier.clear();
        }
        since_barrier.insert(since_barrier.end(), pass.uses.begin(), pass.uses.end());
        std::ranges::copy(pass.parameters, batch.parameters->host + commands.parameter_offset);
        pass.commands(commands);
        commands.parameter_offset += static_cast<std::uint32_t>(round_up(pass.parameters.size(), parameter_alignment));
        mark_time();
    }
    barrier(batch.commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_2_HOST_BIT);
    check(vkEndCommandBuffer(batch.commands), "record commands");

    const VkCommandBufferSubmitInfo buffer{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                           .commandBuffer = batch.commands};
    const VkSemaphoreSubmitInfo signal{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
                                       .semaphore = timeline,
                                       .value = submitted + 1,
                                       .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
    const VkSubmitInfo2 info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                             .commandBufferInfoCount = 1,
                             .pCommandBufferInfos = &buffer,
                             .signalSemaphoreInfoCount = 1,
                             .pSignalSemaphoreInfos = &signal};
    batch.submitted_at = recorder->now();
    check(vkQueueSubmit2(vulkan->queue, 1, &info, VK_NULL_HANDLE), "start work on the device");
    batch.finished_at = ++submitted;
    batch.passes.assign(std::make_move_iterator(passes.begin()), std::make_move_iterator(passes.end()));
}

void Executor::retire(Batch& batch) {
    if (batch.passes.empty()) {
        return;
    }
    const VkSemaphoreWaitInfo until{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                    .semaphoreCount = 1,
                                    .pSemaphores = &timeline,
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
    std::vector<std::uint64_t> ticks(batch.passes.size() + 1);
    check(vkGetQueryPoolResults(vulkan->device, batch.timestamps, 0, static_cast<std::uint32_t>(ticks.size()),
                                std::span(ticks).size_bytes(), ticks.data(), sizeof(std::uint64_t),
                                VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
          "read timers");
    const double milliseconds_per_tick = vulkan->physical.properties.limits.timestampPeriod * 1e-6;
    const auto milliseconds = [&](std::uint64_t count) { return static_cast<double>(count) * milliseconds_per_tick; };

    // A batch starts after it is submitted and ends before now, which keeps the two clocks in step.
    clock_offset = std::min(std::max(clock_offset, batch.submitted_at - milliseconds(ticks.front())),
                            recorder->now() - milliseconds(ticks.back()));
    for (std::size_t index = 0; index < batch.passes.size(); ++index) {
        if (const Pass& pass = batch.passes[index]; !pass.name.empty()) {
            recorder->add_pass(pass.frame, pass.name, Track::device, milliseconds(ticks[index]) + clock_offset,
                               milliseconds(std::max(ticks[index + 1], ticks[index]) - ticks[index]));
        }
    }
}

}  // namespace dapple::gpu
