#include "gpu/acceleration.h"

#include "base/log.h"
#include "gpu/memory.h"

namespace dapple::gpu {
namespace {

constexpr VkDeviceSize alignment = 256;  // Of a structure, and the most that a driver may ask of scratch memory
constexpr std::size_t most_instances = (1U << 24U) - 1;

/// The extension's functions, which the loader does not export.
struct Calls {
    explicit Calls(const Vulkan& vulkan)
        : create(vulkan.load<PFN_vkCreateAccelerationStructureKHR>("vkCreateAccelerationStructureKHR")),
          destroy(vulkan.load<PFN_vkDestroyAccelerationStructureKHR>("vkDestroyAccelerationStructureKHR")),
          address_of(vulkan.load<PFN_vkGetAccelerationStructureDeviceAddressKHR>(
              "vkGetAccelerationStructureDeviceAddressKHR")),
          sizes_of(vulkan.load<PFN_vkGetAccelerationStructureBuildSizesKHR>("vkGetAccelerationStructureBuildSizesKHR")),
          build(vulkan.load<PFN_vkCmdBuildAccelerationStructuresKHR>("vkCmdBuildAccelerationStructuresKHR")),
          write_properties(vulkan.load<PFN_vkCmdWriteAccelerationStructuresPropertiesKHR>(
              "vkCmdWriteAccelerationStructuresPropertiesKHR")),
          copy(vulkan.load<PFN_vkCmdCopyAccelerationStructureKHR>("vkCmdCopyAccelerationStructureKHR")) {}

    PFN_vkCreateAccelerationStructureKHR create;
    PFN_vkDestroyAccelerationStructureKHR destroy;
    PFN_vkGetAccelerationStructureDeviceAddressKHR address_of;
    PFN_vkGetAccelerationStructureBuildSizesKHR sizes_of;
    PFN_vkCmdBuildAccelerationStructuresKHR build;
    PFN_vkCmdWriteAccelerationStructuresPropertiesKHR write_properties;
    PFN_vkCmdCopyAccelerationStructureKHR copy;
};

std::vector<VkAccelerationStructureInstanceKHR> convert(std::span<const StructureInstance> instances) {
    if (instances.size() > most_instances) {
        fail("the scene has more than {} instances: use --tracer compute", most_instances);
    }
    std::vector<VkAccelerationStructureInstanceKHR> converted;
    converted.reserve(instances.size());
    for (const StructureInstance& instance : instances) {
        converted.push_back(
            {.transform = std::bit_cast<VkTransformMatrixKHR>(glm::transpose(instance.world_from_structure)),
             .instanceCustomIndex = instance.custom_index & 0xFFFFFFU,
             .mask = instance.mask & 0xFFU,
             .flags = instance.culls_backs ? 0U : uint{VK_GEOMETRY_INSTANCE_TRIANGLE_FACING_CULL_DISABLE_BIT_KHR},
             .accelerationStructureReference = instance.structure});
    }
    return converted;
}

}  // namespace

/// What the structures are built from.
struct Structures::Inputs {
    struct Structure {
        std::vector<VkAccelerationStructureGeometryKHR> geometries;
        std::vector<VkAccelerationStructureBuildRangeInfoKHR> ranges;
        VkAccelerationStructureBuildSizesInfoKHR sizes{VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
    };

    [[nodiscard]] VkAccelerationStructureBuildGeometryInfoKHR describe(const Structure& structure) const {
        return {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
                .type = type,
                .flags = flags,
                .geometryCount = static_cast<std::uint32_t>(structure.geometries.size()),
                .pGeometries = structure.geometries.data()};
    }

    VkAccelerationStructureTypeKHR type = VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR;
    VkBuildAccelerationStructureFlagsKHR flags = VK_BUILD_ACCELERATION_STRUCTURE_PREFER_FAST_TRACE_BIT_KHR;
    std::vector<Structure> structures;
    Buffer<vec3> positions;
    Buffer<uvec3> triangles;
    Buffer<VkAccelerationStructureInstanceKHR> instances;
};

struct Structures::Handles {
    Handles(FrameGraph& graph, VkAccelerationStructureTypeKHR type, std::span<const VkDeviceSize> sizes)
        : vulkan(&graph.device().vulkan()), calls(*vulkan) {
        VkDeviceSize total = 0;
        for (const VkDeviceSize size : sizes) {
            total += round_up(size, alignment);
        }
        storage = graph.persistent<std::byte>(total);
        VkAccelerationStructureCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
                                                  .buffer = storage.range->block->buffer,
                                                  .type = type};
        for (const VkDeviceSize size : sizes) {
            info.size = size;
            check(calls.create(vulkan->device, &info, nullptr, &structures.emplace_back()),
                  "create an acceleration structure");
            const VkAccelerationStructureDeviceAddressInfoKHR which{
                VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR, nullptr, structures.back()};
            addresses.push_back(calls.address_of(vulkan->device, &which));
            info.offset += round_up(size, alignment);
        }
    }
    Handles(const Handles&) = delete;
    Handles& operator=(const Handles&) = delete;
    ~Handles() {
        for (VkAccelerationStructureKHR structure : structures) {
            calls.destroy(vulkan->device, structure, nullptr);
        }
    }

    Vulkan* vulkan;
    Calls calls;
    Buffer<std::byte> storage;
    std::vector<VkAccelerationStructureKHR> structures;
    std::vector<std::uint64_t> addresses;
};

Structures::Structures(FrameGraph& graph, const Buffer<vec3>& positions, const Buffer<uvec3>& triangles,
                       std::span<const std::vector<TriangleGeometry>> meshes, Changes changes)
    : owner(&graph), inputs(std::make_shared<Inputs>(Inputs{.positions = positions, .triangles = triangles})) {
    for (const std::vector<TriangleGeometry>& mesh : meshes) {
        Inputs::Structure& structure = inputs->structures.emplace_back();
        for (const TriangleGeometry& part : mesh) {
            const VkAccelerationStructureGeometryTrianglesDataKHR data{
                .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
                .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
                .vertexData = {positions.range->address + (part.first_position * sizeof(vec3))},
                .vertexStride = sizeof(vec3),
                .maxVertex = static_cast<std::uint32_t>(part.position_count - 1),
                .indexType = VK_INDEX_TYPE_UINT32,
                .indexData = {triangles.range->address + (part.first_triangle * sizeof(uvec3))}};
            structure.geometries.push_back({.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
                                            .geometryType = VK_GEOMETRY_TYPE_TRIANGLES_KHR,
                                            .geometry = {.triangles = data},
                                            .flags = part.opaque ? VkGeometryFlagsKHR{VK_GEOMETRY_OPAQUE_BIT_KHR} : 0});
            structure.ranges.push_back({static_cast<std::uint32_t>(part.triangle_count)});
        }
    }
    inputs->flags |= changes == Changes::often ? VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_UPDATE_BIT_KHR : 0;
    create(changes);
}

Structures::Structures(FrameGraph& graph, std::span<const StructureInstance> instances, std::size_t capacity,
                       Changes changes)
    : owner(&graph), inputs(std::make_shared<Inputs>()) {
    inputs->type = VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR;
    inputs->instances = graph.persistent<VkAccelerationStructureInstanceKHR>(capacity);
    graph.update<VkAccelerationStructureInstanceKHR>(inputs->instances, convert(instances));
    const VkAccelerationStructureGeometryInstancesDataKHR data{
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
        .data = {inputs->instances.range->address}};
    inputs->structures.push_back({.geometries = {{.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
                                                  .geometryType = VK_GEOMETRY_TYPE_INSTANCES_KHR,
                                                  .geometry = {.instances = data}}},
                                  .ranges = {{static_cast<std::uint32_t>(instances.size())}}});
    create(changes);
}

Structures::~Structures() {
    owner->record("release", [kept = std::move(handles)](const Commands&) {});
}

void Structures::create(Changes changes) {
    const Vulkan& vulkan = owner->device().vulkan();
    inputs->flags |= changes == Changes::never ? VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_COMPACTION_BIT_KHR : 0;
    const Calls calls(vulkan);
    std::vector<VkDeviceSize> sizes;
    for (Inputs::Structure& structure : inputs->structures) {
        std::vector<std::uint32_t> counts;
        counts.reserve(structure.ranges.size());
        for (const VkAccelerationStructureBuildRangeInfoKHR& range : structure.ranges) {
            counts.push_back(inputs->instances ? static_cast<std::uint32_t>(inputs->instances.count)
                                               : range.primitiveCount);
        }
        const VkAccelerationStructureBuildGeometryInfoKHR info = inputs->describe(structure);
        calls.sizes_of(vulkan.device, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &info, counts.data(),
                       &structure.sizes);
        sizes.push_back(structure.sizes.accelerationStructureSize);
    }
    handles = std::make_shared<Handles>(*owner, inputs->type, sizes);
    build(false);
    if (changes == Changes::never) {
        compact();
        inputs.reset();
    }
}

void Structures::build(bool refitting) {
    std::vector<VkAccelerationStructureBuildGeometryInfoKHR> infos;
    std::vector<const VkAccelerationStructureBuildRangeInfoKHR*> ranges;
    VkDeviceSize scratch_bytes = 0;
    for (const Inputs::Structure& structure : inputs->structures) {
        VkAccelerationStructureBuildGeometryInfoKHR& info = infos.emplace_back(inputs->describe(structure));
        info.dstAccelerationStructure = handles->structures[ranges.size()];
        if (refitting) {
            info.mode = VK_BUILD_ACCELERATION_STRUCTURE_MODE_UPDATE_KHR;
            info.srcAccelerationStructure = info.dstAccelerationStructure;
        }
        info.scratchData.deviceAddress = scratch_bytes;
        scratch_bytes +=
            round_up(refitting ? structure.sizes.updateScratchSize : structure.sizes.buildScratchSize, alignment);
        ranges.push_back(structure.ranges.data());
    }
    // A refit recurs, so its scratch memory is worth sharing; a first build's would only swell the shared pool.
    const auto scratch = refitting || inputs->instances ? owner->transient<std::byte>(scratch_bytes)
                                                        : owner->persistent<std::byte>(scratch_bytes);
    for (VkAccelerationStructureBuildGeometryInfoKHR& info : infos) {
        info.scratchData.deviceAddress += scratch.range->address;
    }
    gpu::read(inputs->positions);
    gpu::read(inputs->triangles);
    gpu::read(inputs->instances);
    write(scratch);
    write(handles->storage);
    owner->record("trace.build", [kept = handles, sources = inputs, infos = std::move(infos),
                                  ranges = std::move(ranges)](const Commands& commands) {
        kept->calls.build(commands.buffer, static_cast<std::uint32_t>(infos.size()), infos.data(), ranges.data());
    });
}

void Structures::compact() {
    const Vulkan& vulkan = owner->device().vulkan();
    const auto count = static_cast<std::uint32_t>(handles->structures.size());
    const VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .queryType = VK_QUERY_TYPE_ACCELERATION_STRUCTURE_COMPACTED_SIZE_KHR,
                                     .queryCount = count};
    VkQueryPool created = VK_NULL_HANDLE;
    check(vkCreateQueryPool(vulkan.device, &info, nullptr, &created), "measure acceleration structures");
    const std::shared_ptr<VkQueryPool_T> pool(
        created, [device = vulkan.device](VkQueryPool used) { vkDestroyQueryPool(device, used, nullptr); });
    read();
    owner->record("trace.build", [built = handles, pool, info](const Commands& commands) {
        vkCmdResetQueryPool(commands.buffer, pool.get(), 0, info.queryCount);
        built->calls.write_properties(commands.buffer, info.queryCount, built->structures.data(), info.queryType,
                                      pool.get(), 0);
    });
    owner->wait();
    std::vector<VkDeviceSize> sizes(count);
    check(vkGetQueryPoolResults(vulkan.device, pool.get(), 0, count, std::span(sizes).size_bytes(), sizes.data(),
                                sizeof(VkDeviceSize), VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
          "measure acceleration structures");

    auto compacted = std::make_shared<Handles>(*owner, inputs->type, sizes);
    read();
    write(compacted->storage);
    owner->record("trace.build", [from = handles, to = compacted](const Commands& commands) {
        for (std::size_t index = 0; index < from->structures.size(); ++index) {
            const VkCopyAccelerationStructureInfoKHR copy{VK_STRUCTURE_TYPE_COPY_ACCELERATION_STRUCTURE_INFO_KHR,
                                                          nullptr, from->structures[index], to->structures[index],
                                                          VK_COPY_ACCELERATION_STRUCTURE_MODE_COMPACT_KHR};
            to->calls.copy(commands.buffer, &copy);
        }
    });
    handles = std::move(compacted);
    owner->wait();
}

void Structures::refit() {
    build(true);
}

void Structures::rebuild(std::span<const StructureInstance> instances) {
    owner->update<VkAccelerationStructureInstanceKHR>(inputs->instances, convert(instances));
    rebuild(instances.size());
}

Buffer<uvec4> Structures::instance_rows() const {
    return {inputs->instances.range,
            inputs->instances.count * sizeof(VkAccelerationStructureInstanceKHR) / sizeof(uvec4)};
}

void Structures::rebuild(std::size_t count) {
    inputs = std::make_shared<Inputs>(*inputs);  // Passes that have not run keep the old count
    inputs->structures.front().ranges.front().primitiveCount = static_cast<std::uint32_t>(count);
    build(false);
}

std::uint64_t Structures::address(std::size_t index) const {
    return handles->addresses[index];
}

void Structures::read() const {
    gpu::read(handles->storage);
}

}  // namespace dapple::gpu
