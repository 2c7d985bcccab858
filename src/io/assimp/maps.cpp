#include "io/assimp/maps.h"

#include <algorithm>

#include "base/files.h"
#include "base/parallel.h"
#include "io/image/codecs.h"
#include "io/image/packed_pixels.h"
#include "io/image/texture.h"
#include "io/names.h"
#include "scene/context.h"

namespace dapple::assimp {
namespace {

Image decode_embedded(const aiTexture& texture, limits::Budget& budget) {
    const auto* const start = reinterpret_cast<const std::uint8_t*>(texture.pcData);
    if (texture.mHeight == 0) {
        return decode_texture({start, texture.mWidth}, budget,
                              fmt::format("embedded.{}", std::data(texture.achFormatHint)));
    }
    const Size size = limits::checked_image_size(texture.mWidth, texture.mHeight);
    return unpack_pixels({start, size.area() * sizeof(aiTexel)}, size, bgr_layout(4), budget);
}

Image decode(const Source& source, const std::string& name, limits::Budget& budget) {
    if (const aiTexture* const embedded = source.scene->GetEmbeddedTexture(name.c_str())) {
        return decode_embedded(*embedded, budget);
    }
    if (const std::optional<std::filesystem::path> file = find_moved_file(source.file, name)) {
        return decode_texture(read_file(*file), budget, file->string());
    }
    warn("{}: there is no file {}, so that texture is left out", source.file.string(), name);
    return {};
}

template <typename Test>
double share_of_texels(const Image& image, const Test& test) {
    std::size_t count = 0;
    for (std::size_t start = 0; start < image.levels[0].size(); start += 4) {
        count += test(std::span(image.levels[0]).subspan(start, 4)) ? 1 : 0;
    }
    return static_cast<double>(count) / static_cast<double>(image.size.area());
}

bool is_plain(const Image* image) {
    return image == nullptr || image->format == TexelFormat::rgba8;
}

}  // namespace

Maps::Maps(const Source& source, const std::set<std::string>& names, Scene& scene) : scene_(&scene) {
    const std::vector<std::string> list(names.begin(), names.end());
    std::vector<Image> images(list.size());
    run_jobs(list.size(), [&](std::size_t index) {
        images[index] = concerning(list[index], [&] { return decode(source, list[index], budget_); });
        images[index].name = list[index];
    });
    for (std::size_t index = 0; index < list.size(); ++index) {
        if (!images[index].levels.empty()) {
            decoded_.emplace(list[index], std::move(images[index]));
        }
    }
}

const Image* Maps::find(const std::string& name) const {
    const auto found = decoded_.find(name);
    return found == decoded_.end() ? nullptr : &found->second;
}

bool Maps::is_grey(const std::string& name) const {
    const Image* const image = find(name);
    if (image == nullptr || !is_plain(image)) {
        return image != nullptr && image->format == TexelFormat::bc4;
    }
    // A normal map is mostly (128, 128, 255).
    constexpr int compression_noise = 16;
    return share_of_texels(*image, [](Bytes texel) { return std::abs(texel[2] - texel[0]) < compression_noise; }) > 0.5;
}

Index Maps::as_it_is(const std::string& name) {
    if (!has(name)) {
        return none;
    }
    const auto [entry, is_new] = added_.emplace(name, static_cast<Index>(scene_->images.size()));
    if (is_new) {
        scene_->images.push_back(*find(name));
    }
    return entry->second;
}

Index Maps::with_opacity(const std::string& color, const std::string& opacity) {
    const Image* const colors = find(color);
    const Image* const mask = find(opacity);
    if (mask == nullptr || mask == colors || !is_plain(colors) || !is_plain(mask)) {
        return as_it_is(color);
    }
    const bool has_alpha = share_of_texels(*mask, [](Bytes texel) { return texel[3] != 0xFF; }) > 0;
    return pack(fmt::format("{} with the opacity of {}", color, opacity),
                {{{colors, 0}, {colors, 1}, {colors, 2}, {mask, has_alpha ? 3U : 1U}}});
}

Index Maps::metallic_roughness(const std::string& metallic, const std::string& roughness) {
    if ((!has(metallic) && !has(roughness)) || !is_plain(find(metallic)) || !is_plain(find(roughness))) {
        return none;
    }
    // In a grey image any channel will do, and these two also suit one that is already packed as glTF's are.
    return pack(fmt::format("metalness {} and roughness {}", metallic, roughness),
                {{{}, {find(roughness), 1}, {find(metallic), 2}, {}}});
}

bool Maps::is_cutout(Index image) const {
    constexpr std::uint8_t margin = 32;
    constexpr double most_soft_edges = 0.2;
    const auto translucent = [](Bytes texel) { return texel[3] > margin && texel[3] < 0xFF - margin; };
    const Image& texels = scene_->images[image];
    return !is_plain(&texels) || share_of_texels(texels, translucent) < most_soft_edges;
}

Index Maps::pack(const std::string& name, const std::array<Channel, 4>& channels) {
    const auto [entry, is_new] = added_.emplace(name, static_cast<Index>(scene_->images.size()));
    if (!is_new) {
        return entry->second;
    }
    Size size;
    for (const Channel& channel : channels) {
        size = channel.image != nullptr && channel.image->size.area() > size.area() ? channel.image->size : size;
    }
    Image& packed = scene_->images.emplace_back(blank_texture(size.width, size.height, budget_));
    packed.name = name;
    auto output = packed.levels[0].begin();
    for (std::uint32_t y = 0; y < size.height; ++y) {
        for (std::uint32_t x = 0; x < size.width; ++x) {
            for (const auto [image, index] : channels) {
                const Size from = image == nullptr ? size : image->size;
                const std::size_t texel =
                    (std::size_t{y * from.height / size.height} * from.width) + (x * from.width / size.width);
                *output++ = image == nullptr ? 0xFF : image->levels[0][(texel * 4) + index];
            }
        }
    }
    return entry->second;
}

}  // namespace dapple::assimp
