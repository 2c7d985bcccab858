#include "geometry/mipmaps.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "base/math.h"
#include "scene/texels.h"

namespace dapple {
namespace {

using Texel = glm::u8vec4;

std::uint8_t to_byte(float value) {
    return static_cast<std::uint8_t>(std::lrint(value * 255));
}

// Each codec turns a texel into values that can be averaged, and an average back into a texel.
struct LinearCodec {
    [[nodiscard]] static vec4 decode(Texel texel) { return texel; }
    [[nodiscard]] static Texel encode(const vec4& mean) { return mean + 0.5F; }
};

struct SrgbCodec {
    static constexpr int steps = 16383;  // A fifth of a code apart, even next to black

    SrgbCodec() {
        for (std::size_t code = 0; code < linear.size(); ++code) {
            const float value = static_cast<float>(code) / 255;
            linear[code] = steps * (value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F));
        }
        for (std::size_t step = 0; step < codes.size(); ++step) {
            const float value = static_cast<float>(step) / steps;
            codes[step] = to_byte(value <= 0.0031308F ? value * 12.92F : 1.055F * std::pow(value, 1 / 2.4F) - 0.055F);
        }
    }
    [[nodiscard]] vec4 decode(Texel texel) const {
        return {linear[texel.r], linear[texel.g], linear[texel.b], texel.a};
    }
    [[nodiscard]] Texel encode(const vec4& mean) const {
        const ivec4 rounded = mean + 0.5F;
        return {codes[rounded.r], codes[rounded.g], codes[rounded.b], rounded.a};
    }

    std::array<float, 256> linear{};
    std::array<std::uint8_t, steps + 1> codes{};
};

struct CoveredCodec {
    static constexpr float least_weight = 1.0F / 1024;  // Where nothing is covered, all count alike

    [[nodiscard]] vec4 decode(Texel texel) const {
        const vec4 color = srgb.decode(texel);
        return vec4(vec3(color), 1) * (color.a + least_weight);
    }
    [[nodiscard]] Texel encode(const vec4& mean) const { return srgb.encode({vec3(mean) / mean.a, mean.a}); }

    SrgbCodec srgb;
};

/// The fourth value is the second moment of the tilt, which averages as the mean does (Olano and Baker 2010).
struct NormalCodec {
    [[nodiscard]] static vec4 decode(Texel texel) {
        const vec3 moments{texel.x - 127.5F, texel.y - 127.5F, texel.a * 0.5F};
        return {vec3(texel), dot(moments, moments)};
    }
    [[nodiscard]] static Texel encode(const vec4& mean) {
        const vec2 tilt = vec2(mean) - 127.5F;
        const float deviation = 2 * std::sqrt(std::max(mean.a - dot(tilt, tilt), 0.0F));
        return vec4(vec3(mean), std::min(deviation, 255.0F)) + 0.5F;
    }
};

/// The share of each of three neighbours in one texel of the next level: a box, whose edges cut texels if the length
/// is odd. The third is there only then.
vec3 box_weights(uint length, uint target) {
    if (length == 1) {
        return {1, 0, 0};
    }
    const uint half = length / 2;
    return length % 2 == 0 ? vec3(0.5F, 0.5F, 0) : vec3(half - target, half, target + 1) / static_cast<float>(length);
}

uint tap_count(uint length) {
    return length == 1 ? 1 : 2 + length % 2;
}

template <typename Codec>
void halve_row(const Codec& codec, const Texel* source, uvec2 size, uint row, Texel* target) {
    const uint width = std::max(size.x / 2, 1U);
    const Texel* upper = source + std::size_t{2} * row * size.x;
    if (size.x % 2 == 0 && size.y % 2 == 0) {
        const Texel* lower = upper + size.x;
        for (uint x = 0; x < width; ++x, upper += 2, lower += 2) {
            const vec4 left = codec.decode(upper[0]) + codec.decode(lower[0]);
            target[x] = codec.encode((left + codec.decode(upper[1]) + codec.decode(lower[1])) * 0.25F);
        }
        return;
    }
    const vec3 down = box_weights(size.y, row);
    for (uint x = 0; x < width; ++x) {
        const vec3 across = box_weights(size.x, x);
        vec4 mean(0);
        for (uint j = 0; j < tap_count(size.y); ++j) {
            for (uint i = 0; i < tap_count(size.x); ++i) {
                mean += codec.decode(upper[j * size.x + 2 * x + i]) * (across[i] * down[j]);
            }
        }
        target[x] = codec.encode(mean);
    }
}

template <typename Codec>
void halve(std::span<const std::uint8_t> source, uvec2 size, std::span<std::uint8_t> target) {
    constexpr uint texels_per_task = 16384;
    static const Codec codec;
    const uvec2 half = glm::max(size / 2U, 1U);
    const tbb::blocked_range<uint> all_rows(0, half.y, divide_up(texels_per_task, half.x));
    tbb::parallel_for(all_rows, [&](const tbb::blocked_range<uint>& rows) {
        for (uint row = rows.begin(); row < rows.end(); ++row) {
            halve_row(codec, reinterpret_cast<const Texel*>(source.data()), size, row,
                      reinterpret_cast<Texel*>(target.data()) + std::size_t{row} * half.x);
        }
    });
}

auto* halving_for(TexelEncoding encoding) {
    switch (encoding) {
        case TexelEncoding::srgb:
            return halve<SrgbCodec>;
        case TexelEncoding::covered_srgb:
            return halve<CoveredCodec>;
        case TexelEncoding::normal:
            return halve<NormalCodec>;
        case TexelEncoding::linear:
            break;
    }
    return halve<LinearCodec>;
}

}  // namespace

void write_levels(const Image& image, TexelEncoding encoding, std::size_t first_level,
                  std::span<const std::span<std::uint8_t>> targets) {
    // A file's own levels of a normal map say nothing of what they averaged away.
    const std::size_t given = encoding == TexelEncoding::normal ? 1 : image.levels.size();
    std::array<std::vector<std::uint8_t>, 2> dropped;
    std::span<const std::uint8_t> larger;
    for (std::size_t level = 0; level < first_level + targets.size(); ++level) {
        if (level < first_level) {
            dropped[level % 2].resize(level_bytes(TexelFormat::rgba8, image.size, level));
        }
        const std::span<std::uint8_t> target = level < first_level ? dropped[level % 2] : targets[level - first_level];
        if (level < given) {
            std::memcpy(target.data(), image.levels[level].data(), target.size());
        } else {
            halving_for(encoding)(larger, glm::max(to_glm(image.size) >> static_cast<uint>(level - 1), 1U), target);
        }
        if (level == 0 && encoding == TexelEncoding::normal) {
            for (std::size_t alpha = 3; alpha < target.size(); alpha += 4) {
                target[alpha] = 0;
            }
        }
        larger = target;
    }
}

}  // namespace dapple
