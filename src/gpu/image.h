#pragma once

#include <memory>
#include <span>
#include <vector>

#include "dapple/image.h"
#include "dapple/material.h"
#include "gpu/frame_graph.h"

namespace dapple::gpu {

constexpr uint sampler_index(Wrap u, Wrap v, bool nearest) {
    return (static_cast<uint>(u) * 3 + static_cast<uint>(v)) * 2 + (nearest ? 1 : 0);
}

/// Texels that shaders read through gpu/textures.glsl. It must not outlive its graph.
class SampledImage {
public:
    /// `size` is that of the first level. Block-compressed formats need Capabilities::block_compression.
    SampledImage(FrameGraph& graph, Size size, TexelFormat format, bool srgb,
                 std::span<const std::span<const std::uint8_t>> levels);
    SampledImage(SampledImage&&) = default;
    SampledImage& operator=(SampledImage&&) = delete;
    ~SampledImage();

    [[nodiscard]] uint index() const;

    /// Takes levels of the same sizes as before, after the passes so far.
    void overwrite(Size size, std::span<const std::span<const std::uint8_t>> levels) const;

private:
    struct Handles;
    FrameGraph* owner;
    std::shared_ptr<Handles> handles;
};

}  // namespace dapple::gpu
