// The two formats with a text header before linear pixels: Radiance's RGBE and the portable float map.
#include <algorithm>
#include <charconv>
#include <cmath>

#include "io/image/codecs.h"

namespace dapple {
namespace {

constexpr std::string_view blanks = " \t\r\n";

// Removes the first word from `text`, with the blanks before it.
std::string_view take_word(std::string_view& text) {
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    const std::string_view word = text.substr(0, text.find_first_of(blanks));
    text.remove_prefix(word.size());
    return word;
}

// Removes the first line from `text`, and returns it without its end.
std::string_view take_line(std::string_view& text) {
    const std::size_t end = text.find('\n');
    if (end == std::string_view::npos) {
        fail("it is truncated in its header");
    }
    const std::string_view line = text.substr(0, end);
    text.remove_prefix(end + 1);
    return line.ends_with('\r') ? line.substr(0, end - 1) : line;
}

template <typename Number>
Number take_number(std::string_view& text) {
    const std::string_view word = take_word(text);
    const char* const end = std::to_address(word.end());
    Number number = 0;
    const auto [stop, problem] = std::from_chars(std::to_address(word.begin()), end, number);
    if (problem != std::errc() || stop != end) {
        constexpr std::size_t quoted_length = 20;
        fail("its header has {:?} where a number belongs", word.substr(0, quoted_length));
    }
    return number;
}

using Rgbe = std::array<std::uint8_t, 4>;

// Each channel in turn, as runs and literal stretches.
void read_packed_row(ByteReader& reader, std::span<Rgbe> row) {
    constexpr std::uint8_t longest_literal = 128;
    for (std::size_t channel = 0; channel < 4; ++channel) {
        for (std::size_t x = 0; x < row.size();) {
            const auto code = reader.read<std::uint8_t>();
            const bool run = code > longest_literal;
            const std::size_t count = run ? code - longest_literal : code;
            if (count == 0 || count > row.size() - x) {
                fail("a run of {} pixels does not fit its row", count);
            }
            const Bytes values = reader.take(run ? 1 : count);
            for (std::size_t step = 0; step < count; ++step) {
                row[x++][channel] = values[run ? 0 : step];
            }
        }
    }
}

// Whole pixels. (1, 1, 1, n) repeats the one before, and each such marker in a row gives the next byte of the count.
void read_plain_row(ByteReader& reader, std::span<Rgbe> row) {
    constexpr std::size_t largest_shift = 16;
    std::size_t shift = 0;
    for (std::size_t x = 0; x < row.size();) {
        const auto pixel = reader.read<Rgbe>();
        if (pixel[0] != 1 || pixel[1] != 1 || pixel[2] != 1) {
            row[x++] = pixel;
            shift = 0;
            continue;
        }
        const std::size_t count = std::size_t{pixel[3]} << shift;
        if (x == 0 || shift > largest_shift || count > row.size() - x) {
            fail("a run of {} pixels does not fit its row", count);
        }
        std::ranges::fill(row.subspan(x, count), row[x - 1]);
        x += count;
        shift += 8;
    }
}

void read_row(ByteReader& reader, std::span<Rgbe> row) {
    const auto start = read_at<Rgbe>(reader.rest(), 0);
    if (start[0] != 2 || start[1] != 2 || start[2] >= 128) {
        read_plain_row(reader, row);
        return;
    }
    if (const std::size_t width = (std::size_t{start[2]} << 8U) | start[3]; width != row.size()) {
        fail("a row has {} pixels, and the header says {}", width, row.size());
    }
    reader.take(sizeof start);
    read_packed_row(reader, row);
}

// The lines before the size. EXPOSURE is ignored, as Blender and three.js ignore it.
void check_hdr_header(std::string_view& text) {
    if (!take_line(text).starts_with("#?")) {
        fail("it is not a Radiance picture, which begins with #?");
    }
    for (std::string_view line = take_line(text); !line.empty(); line = take_line(text)) {
        if (line.starts_with("FORMAT=") && !line.contains("32-bit_rle_rgbe")) {
            fail("it has {:?}, and only 32-bit_rle_rgbe is read", line);
        }
    }
}

}  // namespace

RadianceImage decode_hdr(Bytes bytes) {
    std::string_view text = as_text(bytes);
    check_hdr_header(text);
    std::string_view layout = take_line(text);
    const std::string_view vertical = take_word(layout);
    const auto height = take_number<std::int64_t>(layout);
    const std::string_view horizontal = take_word(layout);
    const auto width = take_number<std::int64_t>(layout);
    if ((vertical != "-Y" && vertical != "+Y") || (horizontal != "+X" && horizontal != "-X")) {
        fail("its size is not given as rows and then columns, such as -Y 512 +X 1024");
    }

    // The picture grows as rows arrive, so a truncated file does not cost what its header claims.
    RadianceImage image{.size = limits::checked_image_size(width, height)};
    std::vector<Rgbe> row(image.size.width);
    image.pixels.reserve(std::min<std::size_t>(image.size.area(), text.size()));
    std::array<float, 256> steps{};
    for (std::size_t exponent = 1; exponent < steps.size(); ++exponent) {
        steps[exponent] = std::ldexp(1.0F, static_cast<int>(exponent) - 128 - 8);
    }
    ByteReader reader(bytes_of(text));
    for (std::uint32_t y = 0; y < image.size.height; ++y) {
        read_row(reader, row);
        // Reversing the whole picture, below, turns its rows over and also mirrors them.
        if ((horizontal == "-X") != (vertical == "+Y")) {
            std::ranges::reverse(row);
        }
        for (const auto [red, green, blue, exponent] : row) {
            const auto value = [step = steps[exponent]](std::uint8_t count) {
                return static_cast<float>(count) * step;
            };
            image.pixels.push_back({value(red), value(green), value(blue), 1});
        }
    }
    if (vertical == "+Y") {
        std::ranges::reverse(image.pixels);
    }
    return image;
}

RadianceImage decode_pfm(Bytes bytes) {
    std::string_view text = as_text(bytes);
    const std::string_view magic = take_word(text);
    if (magic != "PF" && magic != "Pf") {
        fail("it is not a portable float map, which begins with PF or Pf");
    }
    const auto width = take_number<std::int64_t>(text);
    const auto height = take_number<std::int64_t>(text);
    const bool big_endian = take_number<double>(text) > 0;
    take_line(text);

    RadianceImage image{.size = limits::checked_image_size(width, height)};
    const bool grey = magic == "Pf";
    ByteReader reader(slice(bytes_of(text), 0, image.size.area() * (grey ? 1 : 3) * sizeof(float)));
    const auto next = [&] {
        const auto bits = reader.read<std::uint32_t>();
        return std::bit_cast<float>(big_endian ? std::byteswap(bits) : bits);
    };
    image.pixels.resize(image.size.area());
    for (std::size_t y = image.size.height; y > 0; --y) {
        for (Float4& pixel : std::span(image.pixels).subspan((y - 1) * image.size.width, image.size.width)) {
            const float first = next();
            pixel = {first, grey ? first : next(), grey ? first : next(), 1};
        }
    }
    return image;
}

std::vector<std::uint8_t> encode_pfm(const RadianceImage& image) {
    const std::string header = fmt::format("PF\n{} {}\n-1.0\n", image.size.width, image.size.height);
    std::vector<std::uint8_t> bytes(header.size() + (image.pixels.size() * sizeof(Float3)));
    std::ranges::copy(header, bytes.begin());
    std::size_t offset = header.size();
    for (std::size_t y = image.size.height; y > 0; --y) {
        for (const Float4& pixel : std::span(image.pixels).subspan((y - 1) * image.size.width, image.size.width)) {
            std::memcpy(&bytes[offset], pixel.data(), sizeof(Float3));
            offset += sizeof(Float3);
        }
    }
    return bytes;
}

}  // namespace dapple
