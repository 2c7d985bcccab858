#include <cmath>

#include "base/files.h"
#include "io/image/codecs.h"
#include "io/names.h"
#include "scene/context.h"

namespace dapple {
namespace {

template <typename Picture, typename Encode>
void write_as(const std::filesystem::path& file, const Picture& image, ImageKind kind, const Encode& encode) {
    if (image_kind(file) != kind) {
        fail("{}: {}", file.string(),
             kind == ImageKind::radiance ? "linear radiance is written as .exr or .pfm"
                                         : "a tone-mapped picture is written as .png or .jpg");
    }
    write_file(file, concerning(file.string(), [&] {
                   if (limits::checked_image_size(image.size.width, image.size.height).area() != image.pixels.size()) {
                       fail("{} pixels do not fill {} x {}", image.pixels.size(), image.size.width, image.size.height);
                   }
                   return encode(image);
               }));
}

RadianceImage decode_radiance(Bytes bytes) {
    const std::string_view start = as_text(bytes);
    if (start.starts_with("#?")) {
        return decode_hdr(bytes);
    }
    if (start.starts_with("v/1\x01")) {
        return decode_exr(bytes);
    }
    if (start.starts_with("PF") || start.starts_with("Pf")) {
        return decode_pfm(bytes);
    }
    fail("it is not a Radiance .hdr, OpenEXR or PFM image");
}

// Lossy compression rings below zero, and a sun can overflow a half float.
float usable_radiance(float value) {
    constexpr float largest_half = 65504;
    if (value > 0) {
        return std::isinf(value) ? largest_half : value;
    }
    return 0;
}

}  // namespace

ImageKind image_kind(const std::filesystem::path& file) {
    const std::string extension = extension_of(file);
    if (extension == ".exr" || extension == ".pfm") {
        return ImageKind::radiance;
    }
    if (extension == ".png" || extension == ".jpg" || extension == ".jpeg") {
        return ImageKind::display;
    }
    fail("{}: a picture's name must end in .png, .jpg, .exr or .pfm", file.string());
}

RadianceImage read_radiance_image(const std::filesystem::path& file) {
    const std::vector<std::uint8_t> bytes = read_file(file);
    RadianceImage image = concerning(file.string(), [&] { return decode_radiance(bytes); });
    for (Float4& pixel : image.pixels) {
        for (float& channel : pixel) {
            channel = usable_radiance(channel);
        }
    }
    return image;
}

void write_image(const std::filesystem::path& file, const RadianceImage& image) {
    write_as(file, image, ImageKind::radiance, extension_of(file) == ".exr" ? encode_exr : encode_pfm);
}

void write_image(const std::filesystem::path& file, const DisplayImage& image) {
    write_as(file, image, ImageKind::display, extension_of(file) == ".png" ? encode_png : encode_jpeg);
}

}  // namespace dapple
