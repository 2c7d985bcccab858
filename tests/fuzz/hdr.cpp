#include <cstdlib>

#include "io/image/codecs.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const dapple::Bytes bytes(data, size);
    try {
        const dapple::RadianceImage image =
            dapple::as_text(bytes).starts_with('P') ? dapple::decode_pfm(bytes) : dapple::decode_hdr(bytes);
        if (image.pixels.empty() || image.pixels.size() != image.size.area()) {
            std::abort();
        }
    } catch (const dapple::Error&) {
        return 0;
    }
    return 0;
}
