#include <png.h>

#include <algorithm>
#include <csetjmp>

#include "io/image/codecs.h"

namespace dapple {
namespace {

// libpng's simplified reader is not used because it applies gamma, which would bend normal maps and 16-bit colours.
class PngReader {
public:
    explicit PngReader(Bytes bytes)
        : rest_(bytes),
          png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, [](png_structp, png_const_charp) {})),
          info_(png_create_info_struct(png_)) {
        if (info_ == nullptr) {
            png_destroy_read_struct(&png_, nullptr, nullptr);
            throw std::bad_alloc();
        }
        png_set_read_fn(png_, this, on_read);
    }
    PngReader(const PngReader&) = delete;
    PngReader(PngReader&&) = delete;
    PngReader& operator=(const PngReader&) = delete;
    PngReader& operator=(PngReader&&) = delete;
    ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

    Image read(limits::Budget& budget) {
        guarded([&] { png_read_info(png_, info_); });
        Image image = blank_texture(png_get_image_width(png_, info_), png_get_image_height(png_, info_), budget);
        std::vector<png_bytep> rows(image.size.height);
        for (std::size_t row = 0; row < rows.size(); ++row) {
            rows[row] = &image.levels[0][row * image.size.width * 4];
        }
        guarded([&] {
            png_set_expand(png_);
            png_set_scale_16(png_);
            png_set_gray_to_rgb(png_);
            png_set_add_alpha(png_, 0xFF, PNG_FILLER_AFTER);
            png_set_interlace_handling(png_);
            png_read_update_info(png_, info_);
            png_read_image(png_, rows.data());
        });
        return image;
    }

private:
    // libpng reports an error by jumping here, past any destructor: `calls` must own nothing.
    template <typename Calls>
    void guarded(const Calls& calls) {
        if (setjmp(png_jmpbuf(png_)) != 0) {  // NOLINT(cert-err52-cpp, modernize-avoid-setjmp-longjmp)
            fail("its PNG data cannot be read: {}", problem_);
        }
        calls();
    }

    static void on_error(png_structp png, png_const_charp message) {
        static_cast<PngReader*>(png_get_error_ptr(png))->problem_ = message;
        png_longjmp(png, 1);
    }

    static void on_read(png_structp png, png_bytep output, std::size_t size) {
        Bytes& rest = static_cast<PngReader*>(png_get_io_ptr(png))->rest_;
        if (size > rest.size()) {
            png_error(png, "it is truncated");
        }
        std::ranges::copy(rest.first(size), output);
        rest = rest.subspan(size);
    }

    Bytes rest_;
    std::string problem_;
    png_structp png_;
    png_infop info_;
};

}  // namespace

Image decode_png(Bytes bytes, limits::Budget& budget) {
    return PngReader(bytes).read(budget);
}

std::vector<std::uint8_t> encode_png(const DisplayImage& image) {
    const bool opaque = std::ranges::all_of(image.pixels, [](const auto& pixel) { return pixel[3] == 0xFF; });
    std::vector<std::array<std::uint8_t, 3>> colors(opaque ? image.pixels.size() : 0);
    for (std::size_t pixel = 0; pixel < colors.size(); ++pixel) {
        std::copy_n(image.pixels[pixel].begin(), 3, colors[pixel].begin());
    }
    png_image png{.version = PNG_IMAGE_VERSION,
                  .width = image.size.width,
                  .height = image.size.height,
                  .format = opaque ? PNG_FORMAT_RGB : PNG_FORMAT_RGBA,
                  .flags = PNG_IMAGE_FLAG_FAST};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    std::vector<std::uint8_t> bytes(size);
    const std::uint8_t* const pixels = opaque ? colors.front().data() : image.pixels.front().data();
    if (png_image_write_to_memory(&png, bytes.data(), &size, 0, pixels, 0, nullptr) == 0) {
        fail("it cannot be encoded as PNG: {}", std::data(png.message));
    }
    bytes.resize(size);
    return bytes;
}

}  // namespace dapple
