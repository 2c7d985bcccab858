#include "io/image/texture.h"

#include <webp/decode.h>

#include "io/image/codecs.h"
#include "io/names.h"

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

Image decode_texture(Bytes bytes, limits::Budget& budget, std::string_view name) {
    using Decoder = Image (*)(Bytes, limits::Budget&);
    constexpr auto decoders = std::to_array<std::pair<std::string_view, Decoder>>({
        {"\x89PNG", decode_png},
        {"\xFF\xD8", decode_jpeg},
        {"RIFF", decode_webp},
        {"DDS ", decode_dds},
        {"\xABKTX 20", decode_ktx2},
        {"BM", decode_bmp},
    });
    for (const auto& [signature, decode] : decoders) {
        if (as_text(bytes).starts_with(signature)) {
            return decode(bytes, budget);
        }
    }
    if (extension_of(name) != ".tga") {
        fail("it is not a PNG, JPEG, WebP, DDS, KTX2, BMP or TGA image");
    }
    return decode_tga(bytes, budget);
}

}  // namespace dapple
