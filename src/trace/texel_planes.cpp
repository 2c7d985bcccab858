#include "trace/texel_planes.h"

#include "base/log.h"
#include "gpu/image.h"
#include "trace/candidate.h"
#include "trace/decode_blocks.h"
#include "trace_shaders.h"

namespace dapple::trace {
namespace {

constexpr uint finest_shift = 1;        // The pyramid starts at squares of 2x2 texels
constexpr uint most_cells_across = 16;  // A range is read from the first level at which it is no wider

std::vector<uint> decode_blocks(FrameGraph& graph, const Image& image) {
    if (!graph.device().capabilities().block_compression) {
        fail("image '{}' is block-compressed, which {} cannot read", image.name, graph.device().info().name);
    }
    const std::span<const std::uint8_t> level = image.levels.front();
    const gpu::SampledImage sampled(graph, image.size, image.format, false, std::span(&level, 1));
    const Buffer<uint> texels = graph.persistent<uint>(image.size.area());
    graph.compute("trace.decode", shaders::decode_blocks, image.size,
                  DecodeBlocks{write(texels), to_glm(image.size), sampled.index()});
    return graph.download(texels);
}

/// The first and last texel that an interval of coordinates can touch on one axis.
uvec2 wrapped_interval(float lower, float upper, uint last, uint wrap) {
    const auto size = static_cast<float>(last + 1);
    const float first_texel = std::floor(lower - 0.5F);
    const float last_texel = std::floor(upper + 0.5F);
    const bool one_period = std::floor(first_texel / size) == std::floor(last_texel / size);
    if (!std::isfinite(lower + upper) || (!one_period && static_cast<Wrap>(wrap) != Wrap::clamp)) {
        return {0, last};
    }
    const uint one = wrap_texel(first_texel, last, wrap);
    const uint other = wrap_texel(last_texel, last, wrap);
    return {std::min(one, other), std::max(one, other)};
}

}  // namespace

uint TexelPlanes::extract(FrameGraph& graph, const Image& image, uint component) {
    const std::vector<uint> decoded =
        image.format == TexelFormat::rgba8 ? std::vector<uint>() : decode_blocks(graph, image);
    const std::uint8_t* texels =
        decoded.empty() ? image.levels.front().data() : reinterpret_cast<const std::uint8_t*>(decoded.data());
    const std::size_t first_word = words.size();
    words.resize(first_word + divide_up<std::size_t>(image.size.area(), 4));
    auto* plane = reinterpret_cast<std::uint8_t*>(words.data() + first_word);
    std::uint8_t least = 255;
    for (std::size_t index = 0; index < image.size.area(); ++index) {
        plane[index] = texels[(4 * index) + component];
        least = std::min(least, plane[index]);
    }
    if (least == 255) {
        words.resize(first_word);
        return ABSENT;
    }

    const auto halve = [](uvec2 size, const auto& range_at) {
        Level level{.width = divide_up(size.x, 2U)};
        level.ranges.resize(std::size_t{level.width} * divide_up(size.y, 2U));
        for (std::size_t row = 0; row < size.y; ++row) {
            for (std::size_t column = 0; column < size.x; ++column) {
                level.ranges[(row / 2 * level.width) + (column / 2)].grow(range_at((row * size.x) + column));
            }
        }
        return level;
    };
    if (component == CHANNEL_ALPHA) {
        std::vector<Level>& levels = pyramids[static_cast<uint>(first_word)];
        levels.push_back(halve(to_glm(image.size), [&](std::size_t at) { return TexelRange{plane[at], plane[at]}; }));
        while (levels.back().ranges.size() > 1) {
            const Level& finer = levels.back();
            levels.push_back(halve(uvec2(finer.width, finer.ranges.size() / finer.width),
                                   [&](std::size_t at) { return finer.ranges[at]; }));
        }
    }
    return static_cast<uint>(first_word);
}

Channel TexelPlanes::add(FrameGraph& graph, const Scene& scene, const Texture& texture, uint component, float factor) {
    if (texture.image == none) {
        return {.plane = {.first_word = ABSENT}, .factor = factor};
    }
    const Image& image = scene.images[texture.image];
    const auto [entry, is_new] = first_words.try_emplace({texture.image, component});
    if (is_new) {
        entry->second = extract(graph, image, component);
    }
    const auto& matrix = texture.transform;
    return {.to_column = vec3(matrix[0], matrix[1], matrix[2]) * static_cast<float>(image.size.width),
            .to_row = vec3(matrix[3], matrix[4], matrix[5]) * static_cast<float>(image.size.height),
            .plane = {.first_word = entry->second,
                      .last_texel = (image.size.width - 1) | ((image.size.height - 1) << 16U),
                      .modes = static_cast<uint>(texture.wrap_u) | (static_cast<uint>(texture.wrap_v) << 2U) |
                               (texture.nearest ? PLANE_NEAREST : 0)},
            .uv_set = texture.uv_set,
            .factor = factor};
}

TexelRange TexelPlanes::range(const TexelPlane& plane, vec2 lower, vec2 upper) const {
    if (plane.first_word == ABSENT) {
        return {255, 255};
    }
    uvec2 columns = wrapped_interval(lower.x, upper.x, plane.last_texel & 0xFFFFU, plane.modes & 3U) >> finest_shift;
    uvec2 rows = wrapped_interval(lower.y, upper.y, plane.last_texel >> 16U, (plane.modes >> 2U) & 3U) >> finest_shift;
    auto level = pyramids.at(plane.first_word).begin();
    for (; std::max(columns.y - columns.x, rows.y - rows.x) >= most_cells_across; ++level) {
        columns /= 2U;
        rows /= 2U;
    }
    TexelRange result;
    for (std::size_t row = rows.x; row <= rows.y; ++row) {
        for (std::size_t column = columns.x; column <= columns.y; ++column) {
            result.grow(level->ranges[(row * level->width) + column]);
        }
    }
    return result;
}

}  // namespace dapple::trace
