#include "fuzz/damage.h"
#include "fuzz/exercise.h"
#include "io/gltf_writer.h"
#include "io/image/codecs.h"
#include "io/scene_file/scene_file.h"

namespace dapple {
namespace {

using Rgbe = std::array<std::uint8_t, 4>;

struct RgbePicture {
    std::vector<Rgbe> pixels;
    std::vector<std::uint8_t> file;
};

// Rows are made of random runs and literal stretches, and written as they are made.
RgbePicture random_rgbe_picture(std::minstd_rand& random) {
    const std::size_t width = 8 + (random() % 300);
    const std::size_t height = 1 + (random() % 3);
    const std::string header = fmt::format("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {} +X {}\n", height, width);
    RgbePicture picture{.pixels = std::vector<Rgbe>(width * height), .file = {header.begin(), header.end()}};
    const auto put = [&](std::size_t byte) { picture.file.push_back(static_cast<std::uint8_t>(byte)); };
    for (std::size_t y = 0; y < height; ++y) {
        std::ranges::for_each(std::array<std::size_t, 4>{2, 2, width / 256, width % 256}, put);
        for (std::size_t channel = 0; channel < 4; ++channel) {
            for (std::size_t x = 0; x < width;) {
                const bool run = random() % 2 == 0;
                const std::size_t count = 1 + (random() % std::min<std::size_t>(width - x, run ? 127 : 128));
                put(run ? 128 + count : count);
                for (std::size_t step = 0; step < count; ++step) {
                    if (step == 0 || !run) {
                        put(random());
                    }
                    picture.pixels[(y * width) + x++][channel] = picture.file.back();
                }
            }
        }
    }
    return picture;
}

TEST(ReaderProperties, AnyRunLengthCodingOfAnHdrGivesItsPixels) {
    std::minstd_rand random(1);
    for (int trial = 0; trial < 200; ++trial) {
        const RgbePicture picture = random_rgbe_picture(random);
        std::vector<Float4> expected;
        for (const Rgbe& pixel : picture.pixels) {
            const auto value = [&](int count) {
                return pixel[3] == 0 ? 0 : std::ldexp(static_cast<float>(count), pixel[3] - 136);
            };
            expected.push_back({value(pixel[0]), value(pixel[1]), value(pixel[2]), 1});
        }
        ASSERT_EQ(decode_hdr(picture.file).pixels, expected) << "trial " << trial;
    }
}

TEST(ReaderProperties, ADamagedHdrIsRefusedOrWholeAndAShortOneIsRefused) {
    std::minstd_rand random(2);
    for (int trial = 0; trial < 1000; ++trial) {
        std::vector<std::uint8_t> file = random_rgbe_picture(random).file;
        ASSERT_THROW(decode_hdr(Bytes(file).first(random() % file.size())), Error) << "trial " << trial;
        file[random() % std::min<std::size_t>(file.size(), 100)] = static_cast<std::uint8_t>(random());
        try {
            const RadianceImage image = decode_hdr(file);
            ASSERT_EQ(image.pixels.size(), image.size.area()) << "trial " << trial;
        } catch (const Error& error) {
            ASSERT_STRNE(error.what(), "");
        }
    }
}

TEST(ReaderProperties, AnyAccessorLayoutGivesTheSameTriangles) {
    std::minstd_rand random(3);
    for (int trial = 0; trial < 300; ++trial) {
        const std::size_t count = 1 + (random() % 40);
        const std::size_t stride = 2 * (2 + (random() % 6));
        const std::size_t offset = 2 * (random() % 4);
        std::vector<std::int16_t> numbers(offset + ((count - 1) * stride) + 3);
        std::ranges::generate(numbers, [&] { return static_cast<std::int16_t>(random()); });
        std::vector<std::uint32_t> indices(3 * (1 + (random() % 20)));
        std::ranges::generate(indices, [&] { return static_cast<std::uint32_t>(random() % count); });

        GltfWriter file;
        file.view(numbers, fmt::format(R"(,"byteStride":{})", stride * 2));
        file.accessor(fmt::format(R"({{"bufferView":0,"byteOffset":{},"componentType":5122,"type":"VEC3","count":{}}})",
                                  offset * 2, count));
        file.accessor(indices, "SCALAR");
        file.accessor<std::uint16_t>({indices.begin(), indices.end()}, "SCALAR");
        file.accessor<std::uint8_t>({indices.begin(), indices.end()}, "SCALAR");
        const Primitive primitive = first_primitive(
            file.load_mesh(fmt::format(R"({{"attributes":{{"POSITION":0}},"indices":{}}})", 1 + (trial % 3))));
        ASSERT_EQ(primitive.indices.size(), indices.size());
        for (std::size_t corner = 0; corner < indices.size(); ++corner) {
            const auto source = std::span(numbers).subspan(offset + (indices[corner] * stride), 3);
            ASSERT_TRUE(std::ranges::equal(primitive.positions[primitive.indices[corner]], source))
                << "trial " << trial;
        }
    }
}

TEST(ReaderProperties, ADamagedGltfIsRefusedOrValid) {
    constexpr int trials = 2000;
    const Messages unheard;
    const std::filesystem::path file = test_data("everything.gltf");
    const std::string sound(as_text(read_file(file)));
    ASSERT_TRUE(exercise_reader([&] { return load_scene(file); }));
    std::minstd_rand random(4);
    int accepted = 0;
    for (int trial = 0; trial < trials; ++trial) {
        std::string text = sound;
        replace_a_number(text, random);
        if (trial % 2 == 0) {
            text[random() % text.size()] = static_cast<char>('A' + (random() % 26));
        }
        ASSERT_NO_THROW(accepted += exercise_reader([&] { return read_model(bytes_of(text), file, {}); })) << text;
    }
    // Otherwise the damage would be too slight or too gross to test anything.
    EXPECT_GT(accepted, trials / 10);
    EXPECT_LT(accepted, trials * 9 / 10);
}

TEST(ReaderProperties, ALetterOutsideAsciiIsNeverWhiteSpaceInASceneFile) {
    for (const std::string_view letter : {"°", "é", "λ", "ж", "あ"}) {
        const std::string text = fmt::format("version = 1{}\n", letter);
        EXPECT_TRUE(refuses("line 1", [&] { read_scene_file(text, "scene.toml", {}); })) << letter;
    }
}

}  // namespace
}  // namespace dapple
