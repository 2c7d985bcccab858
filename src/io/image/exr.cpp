#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>

#include <algorithm>

#include "io/image/codecs.h"

namespace dapple {
namespace {

constexpr std::array channel_names{"R", "G", "B", "A"};

Imf::Slice channel_slice(const RadianceImage& image, std::size_t channel, const Imath::Box2i& window) {
    return Imf::Slice::Make(Imf::FLOAT, &image.pixels.front()[channel], window, sizeof(Float4),
                            sizeof(Float4) * image.size.width, 1, 1, channel == 3 ? 1 : 0);
}

RadianceImage read_pixels(Imf::InputFile& file) {
    const Imath::Box2i window = file.header().dataWindow();
    const Imf::ChannelList& channels = file.header().channels();
    const bool colored = channels.findChannel("R") != nullptr;
    if (!colored && (channels.findChannel("Y") == nullptr || channels.findChannel("RY") != nullptr)) {
        fail("it has neither R, G and B channels nor Y alone; save it as a single RGB layer");
    }
    RadianceImage image{.size = limits::checked_image_size(std::int64_t{window.max.x} - window.min.x + 1,
                                                           std::int64_t{window.max.y} - window.min.y + 1)};
    image.pixels.resize(image.size.area());
    Imf::FrameBuffer frame;
    for (std::size_t channel = 0; channel < channel_names.size(); ++channel) {
        frame.insert(channel == 0 && !colored ? "Y" : channel_names[channel], channel_slice(image, channel, window));
    }
    file.setFrameBuffer(frame);
    file.readPixels(window.min.y, window.max.y);
    if (!colored) {
        for (Float4& pixel : image.pixels) {
            pixel = {pixel[0], pixel[0], pixel[0], pixel[3]};
        }
    }
    return image;
}

}  // namespace

RadianceImage decode_exr(Bytes bytes) {
    try {
        Imf::StdISStream stream;
        stream.str(std::string(as_text(bytes)));
        Imf::InputFile file(stream);
        return read_pixels(file);
    } catch (const Iex::BaseExc& problem) {
        fail("its OpenEXR data cannot be read: {}", problem.what());
    }
}

std::vector<ExrChannel> exr_channels(const RadianceImage& image) {
    const bool opaque = std::ranges::all_of(image.pixels, [](const Float4& pixel) { return pixel[3] == 1; });
    std::vector<ExrChannel> channels;
    channels.reserve(channel_names.size());
    for (std::size_t channel = 0; channel < (opaque ? 3U : 4U); ++channel) {
        channels.push_back({channel_names[channel], &image.pixels.front()[channel], sizeof(Float4)});
    }
    return channels;
}

std::vector<std::uint8_t> encode_exr(const RadianceImage& image) {
    return encode_exr_channels(image.size, exr_channels(image));
}

std::vector<std::uint8_t> encode_exr_channels(Size size, std::span<const ExrChannel> channels) {
    const auto height = static_cast<int>(size.height);
    Imf::Header header(static_cast<int>(size.width), height);
    header.compression() = Imf::ZIP_COMPRESSION;
    header.zipCompressionLevel() = 1;  // Noise in the low bits leaves little for slower levels to find
    Imf::FrameBuffer frame;
    for (const ExrChannel& channel : channels) {
        const Imf::PixelType type = channel.is_whole ? Imf::UINT : Imf::FLOAT;
        header.channels().insert(channel.name, Imf::Channel(type));
        frame.insert(channel.name, Imf::Slice::Make(type, channel.first, header.dataWindow(), channel.stride,
                                                    channel.stride * size.width));
    }
    Imf::StdOSStream stream;
    {
        // The table of scan lines is written when the file closes.
        Imf::OutputFile file(stream, header);
        file.setFrameBuffer(frame);
        file.writePixels(height);
    }
    const std::string bytes = stream.str();
    return {bytes.begin(), bytes.end()};
}

std::vector<ImageChannel> decode_exr_channels(Bytes bytes) {
    try {
        Imf::StdISStream stream;
        stream.str(std::string(as_text(bytes)));
        Imf::InputFile file(stream);
        const Imath::Box2i window = file.header().dataWindow();
        const Size size = limits::checked_image_size(std::int64_t{window.max.x} - window.min.x + 1,
                                                     std::int64_t{window.max.y} - window.min.y + 1);
        std::vector<ImageChannel> channels;
        Imf::FrameBuffer frame;
        for (auto entry = file.header().channels().begin(); entry != file.header().channels().end(); ++entry) {
            constexpr std::uint64_t most_values = 1U << 30U;
            if ((channels.size() + 1) * size.area() > most_values) {
                fail("its channels hold more than {} values", most_values);
            }
            ImageChannel& channel = channels.emplace_back(entry.name(), size);
            if (entry.channel().type == Imf::UINT) {
                channel.whole_numbers.resize(size.area());
                frame.insert(channel.name, Imf::Slice::Make(Imf::UINT, channel.whole_numbers.data(), window));
            } else {
                channel.numbers.resize(size.area());
                frame.insert(channel.name, Imf::Slice::Make(Imf::FLOAT, channel.numbers.data(), window));
            }
        }
        file.setFrameBuffer(frame);
        file.readPixels(window.min.y, window.max.y);
        return channels;
    } catch (const Iex::BaseExc& problem) {
        fail("its OpenEXR data cannot be read: {}", problem.what());
    }
}

}  // namespace dapple
