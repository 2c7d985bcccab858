#pragma once

#include <span>
#include <tuple>
#include <vector>

#include "geometry/mipmaps.h"
#include "geometry/texture_table.h"
#include "gpu/image.h"

namespace dapple {

inline bool is_same_texture(const Texture& one, const Texture& other) {
    const auto members = [](const Texture& texture) {
        return std::tie(texture.image, texture.uv_set, texture.wrap_u, texture.wrap_v, texture.nearest,
                        texture.transform);
    };
    return members(one) == members(other);
}

struct TextureUse {
    Texture texture;  ///< One without an image leaves its binding empty
    TexelEncoding encoding = TexelEncoding::linear;
};

/// Where uncompressed texels are kept.
enum class TextureStorage {
    fastest,  ///< A plain buffer on the CPU device, images on any other
    images,
};

/// Images with their mip levels on the device, and a binding for each use, in order. Past the budget, or the largest
/// size that the device takes, the largest levels are left out, with a warning.
class Textures {
public:
    Textures(FrameGraph& graph, std::span<const Image> images, std::span<const TextureUse> uses,
             std::uint64_t budget_bytes, TextureStorage storage = TextureStorage::fastest);

    /// Takes new texels for an rgba8 image of the same size.
    void replace(FrameGraph& graph, Index index, const Image& image) const;

    uint features = 0;
    std::uint64_t bytes = 0;

private:
    friend TextureTable read(const Textures& textures);

    struct Stored {
        Index image = none;
        TexelEncoding encoding = TexelEncoding::linear;
        uint first_level = 0;
        uint place = 0;
        const gpu::SampledImage* sampled = nullptr;  ///< Or else it is in the buffer
    };
    std::vector<Stored> stored;
    Buffer<TextureBinding> bindings;
    Buffer<uint> texels;
    std::vector<gpu::SampledImage> sampled_images;
};

TextureTable read(const Textures& textures);

}  // namespace dapple
