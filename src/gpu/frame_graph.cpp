#include "gpu/frame_graph.h"

#include <algorithm>

#include "gpu/count_groups.h"
#include "gpu/graph_state.h"
#include "gpu_shaders.h"

namespace dapple::gpu {
namespace {

constexpr uint not_a_number = 0xFFFFFFFFU;  // As a float, and as two half floats

}  // namespace

void declare(const Range& range, Access access) {
    if (!range.graph->is_rehearsing()) {
        range.graph->state->declared.push_back({range.block, range.offset, range.offset + range.size, access});
    }
}

FrameGraph::FrameGraph(Device& device) : state(std::make_unique<State>(device)) {}

FrameGraph::~FrameGraph() {
    vkDeviceWaitIdle(state->device->vulkan().device);
}

Device& FrameGraph::device() const {
    return *state->device;
}

Pipelines& FrameGraph::pipelines() const {
    return state->pipelines;
}

std::size_t FrameGraph::pipeline_count() const {
    return state->pipelines.count();
}

void FrameGraph::set_features(uint features) {
    state->features = features;
}

uint FrameGraph::features() const {
    return state->features;
}

ScopeEnd FrameGraph::without_features() {
    return ScopeEnd([this, features = std::exchange(state->features, 0)] { state->features = features; });
}

ScopeEnd FrameGraph::aside() {
    const bool has_queue = state->device->vulkan().second_queue != VK_NULL_HANDLE;
    return ScopeEnd([this, earlier = std::exchange(state->aside, has_queue)] { state->aside = earlier; });
}

void FrameGraph::keep_transients() {
    state->keeps_transients = true;
}

void FrameGraph::set_strict(bool strict) {
    state->strict = strict;
}

std::shared_ptr<const Range> FrameGraph::allocate(std::uint64_t bytes, bool transient) {
    if (is_rehearsing()) {
        return std::make_shared<const Range>(range_of(*this, state->stand_in, 0, 0));
    }
    TransientPool& pool = state->aside ? state->transients_aside : state->transients;
    auto range = transient ? pool.allocate(*this, state->ledger, bytes)
                           : std::make_shared<const Range>(range_of(*this, state->new_block(bytes), 0, bytes));
    if (state->strict) {
        fill_range(*range, not_a_number);
    }
    return range;
}

std::shared_ptr<const Range> FrameGraph::upload_bytes(std::span<const std::byte> bytes) {
    if (is_rehearsing()) {
        return allocate(bytes.size(), false);
    }
    const std::shared_ptr<Block> block = state->new_block(bytes.size());
    auto range = std::make_shared<const Range>(range_of(*this, block, 0, bytes.size()));
    if (block->host != nullptr) {
        std::ranges::copy(bytes, block->host);
    } else {
        update_range(*range, 0, bytes);
    }
    return range;
}

// Transfers keep what has been declared for the pass that is being put together, so they may happen in its arguments.
void FrameGraph::fill_range(const Range& range, uint word) {
    if (range.size == 0) {
        return;
    }
    std::vector<Use> waiting = std::exchange(state->declared, {});
    declare(range, Access::write);
    record("clear", [buffer = range.block->buffer, offset = range.offset, size = round_up<std::uint64_t>(range.size, 4),
                     word](const Commands& commands) { vkCmdFillBuffer(commands.buffer, buffer, offset, size, word); });
    state->declared = std::move(waiting);
}

void FrameGraph::update_range(const Range& range, std::uint64_t offset, std::span<const std::byte> bytes) {
    if (bytes.empty() || is_rehearsing()) {
        return;
    }
    std::vector<Use> waiting = std::exchange(state->declared, {});
    declare(range, Access::write);
    record("upload", [source = stage(state->device->vulkan(), bytes), target = range.block->buffer,
                      region = VkBufferCopy{0, range.offset + offset, bytes.size()}](const Commands& commands) {
        vkCmdCopyBuffer(commands.buffer, source->buffer, target, 1, &region);
    });
    state->declared = std::move(waiting);
}

void FrameGraph::download_range(const Range& range, std::span<std::byte> bytes) {
    if (is_rehearsing()) {
        return;
    }
    if (range.host != nullptr || bytes.empty()) {
        wait();
        std::copy_n(range.host, bytes.size(), bytes.data());
        return;
    }
    const std::shared_ptr<Block> copy = state->copy_to_host(range);
    wait();
    std::copy_n(copy->host, bytes.size(), bytes.data());
}

void FrameGraph::download_range_later(const Range& range, std::function<void(const std::byte*)> receive) {
    if (is_rehearsing() || range.size == 0) {
        return;
    }
    const std::shared_ptr<Block> copy = state->copy_to_host(range);
    state->passes.back().finished = [copy, receive = std::move(receive)] { receive(copy->host); };
}

std::shared_ptr<Block> FrameGraph::State::copy_to_host(const Range& range) {
    auto target = std::make_shared<Block>(device->vulkan(), range.size, Placement::download);
    declare(range, Access::read);
    add("download").commands = [source = range.block->buffer, target,
                                region = VkBufferCopy{range.offset, 0, range.size}](const Commands& commands) {
        vkCmdCopyBuffer(commands.buffer, source, target->buffer, 1, &region);
    };
    return target;
}

void FrameGraph::dispatch(std::string_view name, Program program, uvec3 groups, std::span<const std::byte> parameters) {
    const VkPipeline* pipeline = state->pipelines.request({program.shader, state->features, program.variant});
    record(
        name,
        [pipeline, groups](const Commands& commands) {
            vkCmdBindPipeline(commands.buffer, VK_PIPELINE_BIND_POINT_COMPUTE, *pipeline);
            commands.bind(VK_PIPELINE_BIND_POINT_COMPUTE);
            vkCmdDispatch(commands.buffer, groups.x, groups.y, groups.z);
        },
        parameters);
    state->make_last_movable();
}

Buffer<uvec3> FrameGraph::groups_of(std::string_view name, const Threads& threads) {
    const Range& range = *threads.counter.range;
    const auto known = std::ranges::find_if(state->group_counts, [&](const State::GroupCount& count) {
        return count.counter.block == range.block && count.counter.begin == range.offset &&
               count.group_size == threads.group_size && count.least == threads.least;
    });
    if (known != state->group_counts.end()) {
        return known->groups;
    }
    std::vector<Use> waiting = std::exchange(state->declared, {});
    Buffer<uvec3> groups = transient<uvec3>(1);
    const ScopeEnd plain = without_features();
    dispatch(name, shaders::count_groups, uvec3(1),
             bytes_of(CountGroups{read(threads.counter), write(groups), threads.group_size, threads.least}));
    state->declared = std::move(waiting);
    if (!is_rehearsing()) {
        state->group_counts.push_back(
            {{range.block, range.offset, range.offset + sizeof(uint)}, threads.group_size, threads.least, groups});
    }
    return groups;
}

void FrameGraph::dispatch_list(std::string_view name, Program program, const Threads& threads,
                               std::span<const std::byte> parameters) {
    if (!threads.counter) {
        dispatch(name, program, groups_for(static_cast<uint>(threads.count), threads.group_size), parameters);
        return;
    }
    const Buffer<uvec3> groups = groups_of(name, threads);
    declare(*groups.range, Access::read);
    const VkPipeline* pipeline = state->pipelines.request({program.shader, state->features, program.variant});
    record(
        name,
        [pipeline, buffer = groups.range->block->buffer, offset = groups.range->offset](const Commands& commands) {
            vkCmdBindPipeline(commands.buffer, VK_PIPELINE_BIND_POINT_COMPUTE, *pipeline);
            commands.bind(VK_PIPELINE_BIND_POINT_COMPUTE);
            vkCmdDispatchIndirect(commands.buffer, buffer, offset);
        },
        parameters);
    state->make_last_movable();
}

void FrameGraph::prepare(Program program) {
    state->pipelines.request({program.shader, state->features, program.variant});
}

void FrameGraph::host(std::string_view name, std::function<void()> work) {
    if (!is_rehearsing()) {
        state->add(name).host_work = std::move(work);
    }
}

void FrameGraph::record(std::string_view name, std::function<void(const Commands&)> commands,
                        std::span<const std::byte> parameters) {
    if (is_rehearsing()) {
        return;
    }
    Pass& pass = state->add(name);
    pass.commands = std::move(commands);
    pass.parameters.assign(parameters.begin(), parameters.end());
}

void FrameGraph::submit() {
    if (is_rehearsing()) {
        return;
    }
    std::vector<Pass> passes = std::exchange(state->passes, {});
    state->group_counts.clear();
    if (state->pipelines.lacks_any()) {
        const ScopeEnd timed = time_task("build pipelines");
        state->recorder.note_pipeline_build();
        state->pipelines.build();
    }
    const ScopeEnd timed = time_task("submit");
    state->executor.run(std::move(passes), state->strict);
}

void FrameGraph::wait() {
    if (!is_rehearsing()) {
        submit();
        state->executor.wait();
    }
}

void FrameGraph::abandon() {
    vkDeviceWaitIdle(state->device->vulkan().device);
    state->declared.clear();
    state->passes.clear();
    state->group_counts.clear();
}

bool FrameGraph::rehearse(const std::function<void()>& work) {
    const ScopeEnd timed = time_task("rehearse");
    if (!state->stand_in) {
        state->stand_in = std::make_shared<Block>(state->device->vulkan(), 0, Placement::device);
    }
    const ScopeEnd restore([this, features = state->features] { state->features = features; });
    return state->pipelines.rehearse(work);
}

bool FrameGraph::is_rehearsing() const {
    return state->pipelines.is_rehearsing();
}

std::size_t FrameGraph::pending_pipelines() {
    return state->pipelines.pending();
}

void FrameGraph::wait_for_pipelines() {
    state->pipelines.finish_background();
}

}  // namespace dapple::gpu
