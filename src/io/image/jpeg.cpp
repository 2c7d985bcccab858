#include <turbojpeg.h>

#include <algorithm>
#include <memory>

#include "io/image/codecs.h"

namespace dapple {
namespace {

using Codec = std::unique_ptr<void, decltype(&tj3Destroy)>;

Codec make_codec(TJINIT direction) {
    Codec codec(tj3Init(direction), tj3Destroy);
    if (!codec) {
        throw std::bad_alloc();
    }
    return codec;
}

// Cameras and editors leave faults that cost no pixels. They are told by their words, because the error code also
// says "warning" for a fatal error that follows one.
void check_decoding(const Codec& codec, int status) {
    constexpr auto harmless = std::to_array<std::string_view>(
        {"extraneous bytes", "unknown JFIF revision", "Unknown Adobe color transform", "Invalid SOS parameters"});
    if (status == 0) {
        return;
    }
    const std::string_view problem = tj3GetErrorStr(codec.get());
    if (std::ranges::none_of(harmless, [&](std::string_view words) { return problem.contains(words); })) {
        fail("its JPEG data cannot be read: {}", problem);
    }
}

}  // namespace

Image decode_jpeg(Bytes bytes, limits::Budget& budget) {
    // Each scan of a progressive file visits the whole image; encoders write about ten.
    constexpr int most_scans = 500;
    const Codec codec = make_codec(TJINIT_DECOMPRESS);
    tj3Set(codec.get(), TJPARAM_SCANLIMIT, most_scans);
    check_decoding(codec, tj3DecompressHeader(codec.get(), bytes.data(), bytes.size()));
    Image image =
        blank_texture(tj3Get(codec.get(), TJPARAM_JPEGWIDTH), tj3Get(codec.get(), TJPARAM_JPEGHEIGHT), budget);
    check_decoding(codec,
                   tj3Decompress8(codec.get(), bytes.data(), bytes.size(), image.levels[0].data(), 0, TJPF_RGBA));
    return image;
}

std::vector<std::uint8_t> encode_jpeg(const DisplayImage& image) {
    constexpr int quality = 95;
    const auto width = static_cast<int>(image.size.width);
    const auto height = static_cast<int>(image.size.height);
    const Codec codec = make_codec(TJINIT_COMPRESS);
    tj3Set(codec.get(), TJPARAM_QUALITY, quality);
    tj3Set(codec.get(), TJPARAM_SUBSAMP, TJSAMP_444);
    tj3Set(codec.get(), TJPARAM_NOREALLOC, 1);
    std::size_t size = tj3JPEGBufSize(width, height, TJSAMP_444);
    std::vector<std::uint8_t> bytes(size);
    std::uint8_t* output = bytes.data();
    if (tj3Compress8(codec.get(), image.pixels.front().data(), width, 0, height, TJPF_RGBX, &output, &size) != 0) {
        fail("it cannot be encoded as JPEG: {}", tj3GetErrorStr(codec.get()));
    }
    bytes.resize(size);
    return bytes;
}

}  // namespace dapple
