#include "io/image/texture.h"

#include <webp/decode.h>

#include "io/image/codecs.h"

namespace dapple {

Image blank_texture(std::int64_t width, std::int64_t height, limits::Budget& budget) {
    Image image{.size = limits::checked_image_size(width, height)};
    budget.spend(image.size.area() * 4);
    image.levels.emplace_back(image.size.area() * 4);
    return image;
}

Image decode_webp(Bytes bytes, limits::Budget& budget) {
    int width = 0;
    int height = 0;
    if (WebPGetInfo(bytes.data(), bytes.size(), &width, &height) == 0) {
        fail("its WebP header is damaged");
    }
    Image image = blank_texture(width, height, budget);
    std::vector<std::uint8_t>& texels = image.levels[0];
    if (WebPDecodeRGBAInto(bytes.data(), bytes.size(), texels.data(), texels.size(), width * 4) == nullptr) {
        fail("its WebP data is damaged, truncated or animated");
    }
    return image;
}

Image decode_texture(Bytes bytes, limits::Budget& budget) {
    const std::string_view start = as_text(bytes);
    if (start.starts_with("\x89PNG")) {
        return decode_png(bytes, budget);
    }
    if (start.starts_with("\xFF\xD8")) {
        return decode_jpeg(bytes, budget);
    }
    if (start.starts_with("RIFF")) {
        return decode_webp(bytes, budget);
    }
    fail("it is not a PNG, JPEG or WebP image");
}

}  // namespace dapple
