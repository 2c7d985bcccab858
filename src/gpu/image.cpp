#include "gpu/image.h"

#include <algorithm>

#include "gpu/canvas.h"
#include "gpu/memory.h"
#include "gpu/pipelines.h"

namespace dapple::gpu {
namespace {

constexpr VkImageSubresourceRange all_levels{VK_IMAGE_ASPECT_COLOR_BIT, 0, VK_REMAINING_MIP_LEVELS, 0, 1};

VkFormat format_of(TexelFormat format, bool srgb) {
    switch (format) {
        case TexelFormat::bc1:
            return srgb ? VK_FORMAT_BC1_RGBA_SRGB_BLOCK : VK_FORMAT_BC1_RGBA_UNORM_BLOCK;
        case TexelFormat::bc2:
            return srgb ? VK_FORMAT_BC2_SRGB_BLOCK : VK_FORMAT_BC2_UNORM_BLOCK;
        case TexelFormat::bc3:
            return srgb ? VK_FORMAT_BC3_SRGB_BLOCK : VK_FORMAT_BC3_UNORM_BLOCK;
        case TexelFormat::bc4:
            return VK_FORMAT_BC4_UNORM_BLOCK;
        case TexelFormat::bc5:
            return VK_FORMAT_BC5_UNORM_BLOCK;
        case TexelFormat::bc7:
            return srgb ? VK_FORMAT_BC7_SRGB_BLOCK : VK_FORMAT_BC7_UNORM_BLOCK;
        case TexelFormat::rgba8:
            break;
    }
    return srgb ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM;
}

}  // namespace

struct SampledImage::Handles {
    Handles(Vulkan& device, Pipelines& table) : vulkan(&device), pipelines(&table) {}
    Handles(const Handles&) = delete;
    Handles& operator=(const Handles&) = delete;
    ~Handles() {
        if (index) {
            pipelines->remove_image(*index);
        }
        vkDestroyImageView(vulkan->device, view, nullptr);
        vmaDestroyImage(vulkan->allocator, image, allocation);
    }

    Vulkan* vulkan;
    Pipelines* pipelines;
    VkImage image = VK_NULL_HANDLE;
    VmaAllocation allocation = nullptr;
    VkImageView view = VK_NULL_HANDLE;
    std::optional<uint> index;
    std::shared_ptr<void> charge;
};

SampledImage::SampledImage(FrameGraph& graph, Size size, TexelFormat format, bool srgb,
                           std::span<const std::span<const std::uint8_t>> levels)
    : owner(&graph), handles(std::make_shared<Handles>(graph.device().vulkan(), graph.pipelines())) {
    Vulkan& vulkan = *handles->vulkan;
    const auto info =
        vulkan.shared(VkImageCreateInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                        .imageType = VK_IMAGE_TYPE_2D,
                                        .format = format_of(format, srgb),
                                        .extent = {size.width, size.height, 1},
                                        .mipLevels = static_cast<uint>(levels.size()),
                                        .arrayLayers = 1,
                                        .samples = VK_SAMPLE_COUNT_1_BIT,
                                        .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    const VmaAllocationCreateInfo request{.usage = VMA_MEMORY_USAGE_AUTO_PREFER_DEVICE};
    check(vmaCreateImage(vulkan.allocator, &info, &request, &handles->image, &handles->allocation, nullptr),
          "allocate a texture");
    VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                               .image = handles->image,
                               .viewType = VK_IMAGE_VIEW_TYPE_2D,
                               .format = info.format,
                               .subresourceRange = all_levels};
    if (format == TexelFormat::bc4) {
        view.components.g = view.components.b = VK_COMPONENT_SWIZZLE_R;
    }
    check(vkCreateImageView(vulkan.device, &view, nullptr, &handles->view), "create a texture view");
    handles->index = graph.pipelines().add_image(handles->view);
    overwrite(size, levels);
}

void SampledImage::overwrite(Size size, std::span<const std::span<const std::uint8_t>> levels) const {
    FrameGraph& graph = *owner;
    std::vector<VkBufferImageCopy> regions;
    std::uint64_t bytes = 0;
    for (uint level = 0; level < levels.size(); ++level) {
        regions.push_back({.bufferOffset = bytes,
                           .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1},
                           .imageExtent = {std::max(size.width >> level, 1U), std::max(size.height >> level, 1U), 1}});
        bytes += levels[level].size();
    }
    if (!handles->charge) {
        handles->charge = graph.charge_memory(bytes);
    }
    const auto staged = std::make_shared<Block>(*handles->vulkan, bytes, Placement::upload);
    for (uint level = 0; level < levels.size(); ++level) {
        std::ranges::copy(std::as_bytes(levels[level]), staged->host + regions[level].bufferOffset);
    }
    graph.record("upload", [target = handles, staged, regions](const Commands& commands) {
        change_layout(commands.buffer, target->image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
        vkCmdCopyBufferToImage(commands.buffer, staged->buffer, target->image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                               static_cast<uint>(regions.size()), regions.data());
        change_layout(commands.buffer, target->image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                      VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    });
}

SampledImage::~SampledImage() {
    if (handles) {
        // An empty pass keeps the image until every pass before it has run.
        owner->record("release", [kept = std::move(handles)](const Commands& /*commands*/) {});
    }
}

uint SampledImage::index() const {
    return handles->index.value_or(0);
}

}  // namespace dapple::gpu
