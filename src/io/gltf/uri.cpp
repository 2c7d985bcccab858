#include "io/gltf/uri.h"

#include <array>
#include <charconv>

#include "base/log.h"
#include "io/names.h"

namespace dapple::gltf {
namespace {

// A percent sign that two hexadecimal digits do not follow stands for itself.
std::string percent_decoded(std::string_view text) {
    std::string decoded;
    decoded.reserve(text.size());
    for (std::size_t at = 0; at < text.size(); ++at) {
        auto byte = static_cast<std::uint8_t>(text[at]);
        if (byte == '%' && at + 2 < text.size()) {
            std::uint8_t escaped = 0;
            const char* const end = &text[at + 2] + 1;
            if (std::from_chars(&text[at + 1], end, escaped, 16).ptr == end) {
                byte = escaped;
                at += 2;
            }
        }
        decoded.push_back(static_cast<char>(byte));
    }
    return decoded;
}

constexpr std::uint8_t not_a_digit = 64;

constexpr std::array<std::uint8_t, 256> base64_digits = [] {
    constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<std::uint8_t, 256> digits{};
    digits.fill(not_a_digit);
    for (std::size_t digit = 0; digit < alphabet.size(); ++digit) {
        digits[static_cast<std::uint8_t>(alphabet[digit])] = static_cast<std::uint8_t>(digit);
    }
    return digits;
}();

std::vector<std::uint8_t> base64_decoded(std::string_view text) {
    std::vector<std::uint8_t> bytes;
    bytes.reserve(text.size() * 3 / 4);
    std::uint32_t bits = 0;
    std::uint32_t bit_count = 0;
    for (const char letter : text) {
        const std::uint8_t digit = base64_digits[static_cast<std::uint8_t>(letter)];
        if (digit == not_a_digit) {
            if (!std::string_view("= \r\n").contains(letter)) {
                fail("its base64 data contains {:?}", letter);
            }
            continue;
        }
        bits = (bits << 6U) | digit;
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes.push_back(static_cast<std::uint8_t>(bits >> bit_count));
        }
    }
    return bytes;
}

}  // namespace

std::vector<std::uint8_t> decode_data_uri(std::string_view uri) {
    const std::size_t comma = uri.find(',');
    if (comma == std::string_view::npos) {
        fail("a data URI needs a comma before its data");
    }
    const std::string data = percent_decoded(uri.substr(comma + 1));
    return uri.substr(0, comma).ends_with(";base64") ? base64_decoded(data)
                                                     : std::vector<std::uint8_t>(data.begin(), data.end());
}

std::filesystem::path file_of_uri(std::string_view uri, const std::filesystem::path& folder) {
    if (uri.starts_with("file:///")) {
        uri.remove_prefix(std::string_view("file://").size());
    }
    if (uri.contains("://") || uri.starts_with("//")) {
        fail("{} is on a network, and nothing is fetched from one: save it beside the model and name it there", uri);
    }
    // Some exporters write a file's name as it is, percent signs included.
    for (const std::string& name : {percent_decoded(uri), std::string(uri)}) {
        if (const std::optional<std::filesystem::path> file = find_file(folder, name)) {
            return *file;
        }
    }
    fail("there is no file {}", (folder / percent_decoded(uri)).string());
}

}  // namespace dapple::gltf
