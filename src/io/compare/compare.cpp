#include "dapple/compare.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "base/files.h"
#include "io/compare/metrics.h"
#include "io/image/texture.h"
#include "io/names.h"
#include "scene/context.h"
#include "scene/srgb.h"

namespace dapple::compare {
namespace {

constexpr uint block_side = 6;
constexpr float middle_grey = 0.18F;

using Mask = std::vector<std::uint8_t>;

/// Turns a picture's pixels into light, light into what is shown, and that into the codes of PSNR and SSIM.
template <typename Picture>
class Viewing;

template <>
class Viewing<RadianceImage> {
public:
    Viewing(const RadianceImage& reference, const Mask& measured) {
        std::vector<float> greens;
        for (std::size_t pixel = 0; pixel < measured.size(); ++pixel) {
            if (measured[pixel] != 0 && reference.pixels[pixel][1] > 0) {
                greens.push_back(reference.pixels[pixel][1]);
            }
        }
        if (!greens.empty()) {
            std::ranges::nth_element(greens, greens.begin() + std::ssize(greens) / 2);
            exposure = middle_grey / std::max(greens[greens.size() / 2], 1 / brightest);
        }
    }

    [[nodiscard]] vec3 light(const Float4& pixel) const {
        const vec3 exposed = vec3(to_glm(pixel)) * exposure;
        return glm::mix(vec3(0), glm::min(exposed, brightest), glm::greaterThan(exposed, vec3(0)));
    }
    static vec3 shown(vec3 light) { return light / (1.0F + light); }
    static vec3 code(const Float4& /*pixel*/, vec3 color) { return glm::pow(color, vec3(1 / 2.2F)); }

private:
    static constexpr float brightest = 1e30F;
    float exposure = 1;
};

template <>
class Viewing<DisplayImage> {
public:
    using Pixel = std::array<std::uint8_t, 4>;

    Viewing(const DisplayImage& /*reference*/, const Mask& /*measured*/) {
        for (std::size_t byte = 0; byte < linear.size(); ++byte) {
            linear.at(byte) = from_srgb(static_cast<float>(byte) / 255);
        }
    }

    [[nodiscard]] vec3 light(const Pixel& pixel) const {
        const auto over_black = [&](int channel) { return linear.at((pixel.at(channel) * pixel[3] + 127) / 255); };
        return {over_black(0), over_black(1), over_black(2)};
    }
    static vec3 shown(vec3 light) { return light; }
    static vec3 code(const Pixel& pixel, vec3 /*color*/) {
        return vec3(pixel[0], pixel[1], pixel[2]) * (static_cast<float>(pixel[3]) / (255 * 255));
    }

private:
    std::array<float, 256> linear{};
};

template <typename Picture>
std::optional<double> light_error(const Picture& image, const Picture& reference, const Viewing<Picture>& viewing,
                                  const Mask& measured) {
    const Size blocks{image.size.width / block_side, image.size.height / block_side};
    std::vector<dvec2> rows(blocks.height, dvec2(0));  // The difference, and the reference's own sum
    for_each_row(blocks, [&](uint row) {
        for (uint column = 0; column < blocks.width; ++column) {
            vec3 first(0);
            vec3 second(0);
            float count = 0;
            for (uint within = 0; within < block_side * block_side; ++within) {
                const uvec2 place = uvec2(column, row) * block_side + uvec2(within % block_side, within / block_side);
                if (const std::size_t pixel = std::size_t{place.y} * image.size.width + place.x; measured[pixel] != 0) {
                    first += viewing.light(image.pixels[pixel]);
                    second += viewing.light(reference.pixels[pixel]);
                    ++count;
                }
            }
            first = viewing.shown(first / std::max(count, 1.0F));
            second = viewing.shown(second / std::max(count, 1.0F));
            rows[row] += dvec2(glm::dot(glm::abs(first - second), vec3(count)), glm::dot(second, vec3(count)));
        }
    });
    const dvec2 sums = std::accumulate(rows.begin(), rows.end(), dvec2(0));
    return sums.y > 0 ? std::optional(sums.x / sums.y) : std::nullopt;
}

/// The mean of the measured pixels that are at least `margin` from every edge, or of all if there are none.
double mean_of(const Plane& plane, const Mask& measured, uint margin = 0) {
    double sum = 0;
    std::uint64_t count = 0;
    for (uint y = margin; y + margin < plane.size.height; ++y) {
        for (uint x = margin; x + margin < plane.size.width; ++x) {
            if (measured[std::size_t{y} * plane.size.width + x] != 0) {
                sum += plane.row(y)[x];
                ++count;
            }
        }
    }
    return count > 0 ? sum / static_cast<double>(count) : mean_of(plane, measured);
}

DisplayImage colored(const Plane& errors, const Mask& measured) {
    constexpr std::array ramp{vec3(0, 0, 0), vec3(80, 20, 125), vec3(185, 55, 120), vec3(250, 135, 85),
                              vec3(255, 250, 190)};
    DisplayImage map{errors.size, decltype(DisplayImage::pixels)(errors.size.area())};
    for_each_row(errors.size, [&](uint y) {
        for (uint x = 0; x < errors.size.width; ++x) {
            const std::size_t pixel = std::size_t{y} * errors.size.width + x;
            const float place = measured[pixel] != 0 ? errors.row(y)[x] * (ramp.size() - 1) : 0;
            const std::size_t below = std::min(static_cast<std::size_t>(place), ramp.size() - 2);
            const glm::u8vec3 color(glm::mix(ramp.at(below), ramp.at(below + 1), place - static_cast<float>(below)) +
                                    0.5F);
            map.pixels[pixel] = {color.r, color.g, color.b, 255};
        }
    });
    return map;
}

template <typename Picture>
Mask measured_pixels(const Picture& image, const Picture& reference, const CompareOptions& options) {
    const Size size = reference.size;
    if (image.size != size) {
        fail("the pictures differ in size: {}x{} and {}x{}", image.size.width, image.size.height, size.width,
             size.height);
    }
    if (size.area() == 0 || image.pixels.size() != size.area() || reference.pixels.size() != size.area()) {
        fail("a picture is empty, or its pixels do not fill {}x{}", size.width, size.height);
    }
    Mask measured(size.area());
    std::ranges::transform(reference.pixels, measured.begin(),
                           [&](const auto& pixel) { return !options.covered_only || pixel[3] > 0; });
    if (!std::ranges::contains(measured, 1)) {
        fail("the second picture's alpha is zero everywhere, so there is nothing to measure");
    }
    return measured;
}

template <typename Picture>
Comparison measure(const Picture& image, const Picture& reference, const CompareOptions& options) {
    const Mask measured = measured_pixels(image, reference, options);
    const Viewing<Picture> viewing(reference, measured);
    const Size size = reference.size;
    const auto color_planes = [&] { return ColorPlanes{Plane(size), Plane(size), Plane(size)}; };
    std::array colors{color_planes(), color_planes()};
    std::array lumas{Plane(size), Plane(size)};
    Plane squared_errors(size);
    for_each_row(size, [&](uint y) {
        for (uint x = 0; x < size.width; ++x) {
            // What is not measured is made equal, so that filters carry none of its difference to its neighbours.
            const std::size_t index = std::size_t{y} * size.width + x;
            const auto develop = [&](int which, const Picture& picture) {
                const vec3 color = viewing.shown(viewing.light(picture.pixels[index]));
                for (int channel = 0; channel < 3; ++channel) {
                    colors.at(which).at(channel).row(y)[x] = color[channel];
                }
                const vec3 code = viewing.code(picture.pixels[index], color);
                lumas.at(which).row(y)[x] = glm::dot(code, vec3(0.299F, 0.587F, 0.114F));
                return code;
            };
            const vec3 apart = develop(0, measured[index] != 0 ? image : reference) - develop(1, reference);
            squared_errors.row(y)[x] = glm::dot(apart, apart) / 3;
        }
    });
    const Plane errors = flip(std::move(colors[0]), std::move(colors[1]), options.pixels_per_degree);
    return {.flip = mean_of(errors, measured),
            .psnr = 10 * std::log10(1 / std::max(mean_of(squared_errors, measured), 1e-12)),
            .ssim = mean_of(ssim(lumas[0], lumas[1]), measured, ssim_radius),
            .light_error = light_error(image, reference, viewing, measured),
            .measured_pixels = static_cast<std::uint64_t>(std::ranges::count(measured, 1)),
            .error_map = colored(errors, measured)};
}

}  // namespace
}  // namespace dapple::compare

namespace dapple {

AnyImage read_image(const std::filesystem::path& file) {
    if (extension_of(file) == ".hdr" || image_kind(file) == ImageKind::radiance) {
        return read_radiance_image(file);
    }
    const std::vector<std::uint8_t> bytes = read_file(file);
    limits::Budget budget;
    const Image decoded = concerning(file.string(), [&] { return decode_texture(bytes, budget); });
    if (decoded.format != TexelFormat::rgba8) {
        fail("{}: it is a block-compressed texture, not a picture", file.string());
    }
    DisplayImage image{decoded.size, decltype(DisplayImage::pixels)(decoded.size.area())};
    std::memcpy(image.pixels.data(), decoded.levels.front().data(), std::span(image.pixels).size_bytes());
    return image;
}

Comparison compare_images(const AnyImage& image, const AnyImage& reference, const CompareOptions& options) {
    if (image.index() != reference.index()) {
        fail(
            "one picture holds radiance (.exr, .pfm, .hdr) and the other is tone-mapped (.png, .jpg); give two of a "
            "kind");
    }
    if (!(options.pixels_per_degree >= 10 && options.pixels_per_degree <= 300)) {
        fail("pixels per degree must be from 10 to 300, not {}", options.pixels_per_degree);
    }
    return std::visit(
        [&]<typename Picture>(const Picture& first) {
            return compare::measure(first, std::get<Picture>(reference), options);
        },
        image);
}

}  // namespace dapple
