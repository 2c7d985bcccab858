#include "geometry/textures.h"

#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <map>
#include <queue>

#include "base/log.h"
#include "geometry/features.h"
#include "scene/texels.h"

namespace dapple {
namespace {

constexpr double mebibyte = 1U << 20U;
constexpr std::uint64_t addressable_bytes = (std::uint64_t{TEXEL_ALIGNMENT} * sizeof(uint)) << (32 - TEXTURE_FLAG_BITS);

/// One image in one encoding, as the device will hold it.
struct Resident {
    const Image* image = nullptr;
    TexelEncoding encoding = TexelEncoding::linear;
    bool in_buffer = false;
    uint first_level = 0;
    uint place = 0;

    [[nodiscard]] bool compressed() const { return image->format != TexelFormat::rgba8; }
    [[nodiscard]] bool srgb() const {
        return encoding == TexelEncoding::srgb || encoding == TexelEncoding::covered_srgb;
    }
    [[nodiscard]] uvec2 size() const { return glm::max(to_glm(image->size) >> first_level, 1U); }
    [[nodiscard]] uint level_count() const {
        return static_cast<uint>(compressed() ? image->levels.size() : full_level_count(image->size)) - first_level;
    }
    [[nodiscard]] std::size_t bytes_in(uint level) const {
        return level_bytes(image->format, image->size, first_level + level);
    }
    [[nodiscard]] std::uint64_t bytes() const {
        if (in_buffer) {
            return std::uint64_t{round_up(level_start(size(), level_count() - 1) + 1, TEXEL_ALIGNMENT)} * sizeof(uint);
        }
        std::uint64_t sum = 0;
        for (uint level = 0; level < level_count(); ++level) {
            sum += bytes_in(level);
        }
        return sum;
    }

    /// Makes the levels of an rgba8 image in memory laid out by level_start().
    std::vector<std::span<const std::uint8_t>> write_to(uint* first) const {
        std::vector<std::span<std::uint8_t>> levels;
        levels.reserve(level_count());
        for (uint level = 0; level < level_count(); ++level) {
            levels.emplace_back(reinterpret_cast<std::uint8_t*>(first + level_start(size(), level)), bytes_in(level));
        }
        write_levels(*image, encoding, first_level, levels);
        return {levels.begin(), levels.end()};
    }
};

void fit_device(Resident& resident, const gpu::Capabilities& capabilities) {
    const Image& image = *resident.image;
    if (resident.compressed() && !capabilities.block_compression) {
        fail("image '{}' is block-compressed, which this device cannot read", image.name);
    }
    const uint largest = std::min(capabilities.largest_image, LARGEST_BUFFER_TEXTURE);
    while (std::max(resident.size().x, resident.size().y) > largest) {
        if (resident.level_count() == 1) {
            fail("image '{}' is larger than {} texels a side, and has no mip level that fits", image.name, largest);
        }
        ++resident.first_level;
    }
    if (resident.first_level > 0) {
        warn("image '{}' is {}x{}, and the limit is {} a side: using it at {}x{}", image.name, image.size.width,
             image.size.height, largest, resident.size().x, resident.size().y);
    }
}

/// Drops the largest level of all until the rest fit, and returns their bytes.
std::uint64_t fit_budget(std::span<Resident> residents, std::uint64_t budget) {
    std::priority_queue<std::pair<std::size_t, Resident*>> largest;
    std::uint64_t total = 0;
    for (Resident& resident : residents) {
        total += resident.bytes();
        largest.emplace(resident.bytes_in(0), &resident);
    }
    const std::uint64_t wanted = total;
    std::size_t dropped = 0;
    while (total > budget && !largest.empty()) {
        Resident& resident = *largest.top().second;
        largest.pop();
        if (resident.level_count() > 1) {
            total -= resident.bytes();
            ++resident.first_level;
            ++dropped;
            total += resident.bytes();
            largest.emplace(resident.bytes_in(0), &resident);
        }
    }
    if (wanted > budget) {
        warn(
            "textures need {:.1f} MiB and may use {:.1f} (textures.budget): dropped their {} largest mip levels, "
            "which leaves {:.1f} MiB",
            wanted / mebibyte, budget / mebibyte, dropped, total / mebibyte);
    }
    return total;
}

/// The host fills the buffer in place, which spares a copy of every texture.
Buffer<uint> fill_buffer(FrameGraph& graph, std::span<Resident> residents) {
    std::size_t count = 0;
    for (Resident& resident : residents) {
        if (resident.in_buffer) {
            resident.place = static_cast<uint>(count / TEXEL_ALIGNMENT);
            count += resident.bytes() / sizeof(uint);
        }
    }
    if (count == 0) {
        return {};
    }
    Buffer<uint> buffer = graph.persistent<uint>(count);
    graph.host("mipmaps", [residents, texels = on_host(buffer, gpu::Access::write)] {
        tbb::parallel_for_each(residents, [&](const Resident& resident) {
            if (resident.in_buffer) {
                resident.write_to(&texels[std::size_t{resident.place} * TEXEL_ALIGNMENT]);
            }
        });
    });
    graph.wait();
    return buffer;
}

std::vector<gpu::SampledImage> create_images(FrameGraph& graph, std::span<Resident> residents) {
    constexpr std::uint64_t most_staged_bytes = 256U << 20U;
    std::vector<gpu::SampledImage> images;
    std::vector<uint> made;
    std::uint64_t staged = 0;
    for (Resident& resident : residents) {
        if (resident.in_buffer) {
            continue;
        }
        const Image& image = *resident.image;
        std::vector<std::span<const std::uint8_t>> levels;
        if (resident.compressed()) {
            levels.assign(image.levels.begin() + resident.first_level, image.levels.end());
        } else {
            made.resize(level_start(resident.size(), resident.level_count() - 1) + 1);
            levels = resident.write_to(made.data());
        }
        const Size size{resident.size().x, resident.size().y};
        resident.place = images.emplace_back(graph, size, image.format, resident.srgb(), levels).index();
        staged += resident.bytes();
        if (staged > most_staged_bytes) {
            graph.wait();
            staged = 0;
        }
    }
    return images;
}

TextureBinding binding_of(const Texture& texture, const Resident& resident) {
    const auto flag = [](bool set, uint bit) { return set ? bit : 0U; };
    const bool is_normal = resident.encoding == TexelEncoding::normal;
    const uint flags = flag(texture.wrap_u == Wrap::clamp, TEXTURE_CLAMPS_U) |
                       flag(texture.wrap_v == Wrap::clamp, TEXTURE_CLAMPS_V) |
                       flag(texture.wrap_u == Wrap::mirror, TEXTURE_MIRRORS_U) |
                       flag(texture.wrap_v == Wrap::mirror, TEXTURE_MIRRORS_V) |
                       flag(texture.nearest, TEXTURE_NEAREST) | flag(texture.uv_set == 1, TEXTURE_SECOND_UVS) |
                       flag(texture.transform != Texture().transform, TEXTURE_TRANSFORMED) |
                       flag(resident.srgb(), TEXTURE_SRGB) | flag(!resident.in_buffer, TEXTURE_IS_IMAGE);
    const uint sampling = gpu::sampler_index(texture.wrap_u, texture.wrap_v, texture.nearest) |
                          flag(is_normal && resident.compressed(), TEXTURE_LACKS_SPREAD) |
                          flag(is_normal && resident.image->format == TexelFormat::bc5, TEXTURE_LACKS_Z);
    const auto rows = std::bit_cast<std::array<vec3, 2>>(texture.transform);
    return {.place = flags | (resident.place << TEXTURE_FLAG_BITS),
            .shape = resident.in_buffer ? resident.size().x | (resident.size().y << 16U) : sampling,
            .u_row = rows[0],
            .v_row = rows[1]};
}

}  // namespace

Textures::Textures(FrameGraph& graph, std::span<const Image> images, std::span<const TextureUse> uses,
                   std::uint64_t budget_bytes, TextureStorage storage) {
    const gpu::Capabilities& capabilities = graph.device().capabilities();
    const bool by_hand = storage == TextureStorage::fastest && capabilities.host_memory;
    std::vector<Resident> residents;
    std::map<std::pair<Index, TexelEncoding>, std::size_t> resident_of;
    for (const auto& [texture, encoding] : uses) {
        if (texture.image != none && resident_of.try_emplace({texture.image, encoding}, residents.size()).second) {
            Resident& resident = residents.emplace_back(&images[texture.image], encoding);
            resident.in_buffer = by_hand && !resident.compressed();
            fit_device(resident, capabilities);
            features |= resident.in_buffer ? BUFFER_TEXTURES : IMAGE_TEXTURES;
        }
    }
    if (residents.empty()) {
        return;
    }
    if ((features & BUFFER_TEXTURES) != 0) {
        budget_bytes = std::min({budget_bytes, capabilities.largest_buffer, addressable_bytes});
    }
    bytes = fit_budget(residents, budget_bytes);
    texels = fill_buffer(graph, residents);
    sampled_images = create_images(graph, residents);
    for (const gpu::SampledImage* next = sampled_images.data(); const Resident& resident : residents) {
        stored.push_back({static_cast<Index>(resident.image - images.data()), resident.encoding, resident.first_level,
                          resident.place, resident.in_buffer ? nullptr : next++});
    }

    std::vector<TextureBinding> table(uses.size());
    std::ranges::transform(uses, table.begin(), [&](const TextureUse& use) {
        const auto found = resident_of.find({use.texture.image, use.encoding});
        return found == resident_of.end() ? TextureBinding{} : binding_of(use.texture, residents[found->second]);
    });
    bindings = graph.upload(table);
}

void Textures::replace(FrameGraph& graph, Index index, const Image& image) const {
    for (const Stored& entry : stored) {
        if (entry.image != index) {
            continue;
        }
        const Resident resident{.image = &image, .encoding = entry.encoding, .first_level = entry.first_level};
        std::vector<uint> made(level_start(resident.size(), resident.level_count() - 1) + 1);
        const auto levels = resident.write_to(made.data());
        if (entry.sampled != nullptr) {
            entry.sampled->overwrite({resident.size().x, resident.size().y}, levels);
        } else {
            graph.update<uint>(texels, made, std::size_t{entry.place} * TEXEL_ALIGNMENT);
        }
    }
}

TextureTable read(const Textures& textures) {
    return {read(textures.bindings), read(textures.texels)};
}

}  // namespace dapple
