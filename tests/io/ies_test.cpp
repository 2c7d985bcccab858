#include "io/ies.h"

#include "base/math.h"
#include "expectations.h"
#include "io/scene_file/scene_file.h"
#include "scene/light_profile.h"
#include "temporary_folder.h"

namespace dapple {
namespace {

/// Vertical angles of 0 and 90 degrees. `rest` is the horizontal angles, and then two values for each.
std::string file_with(int planes, std::string_view rest) {
    return fmt::format("IESNA:LM-63-2002\n[TEST] 1\nTILT=NONE\n1 -1 1 2 {} 1 2 0 0 0\n1 1 10\n0 90\n{}\n", planes,
                       rest);
}

float candela_at(const std::string& file, float vertical, float horizontal) {
    const Luminaire luminaire = parse_ies(file);
    return luminaire.candela * profile_factor(luminaire.profile, glm::radians(vertical), glm::radians(horizontal));
}

void expect_around(const std::string& file, const std::vector<std::pair<float, float>>& expected) {
    for (const auto& [horizontal, candela] : expected) {
        EXPECT_NEAR(candela_at(file, 0, horizontal), candela, 1e-3) << "at " << horizontal << " degrees of\n" << file;
    }
}

TEST(Ies, EachSymmetryFillsTheCircle) {
    expect_around(file_with(1, "0  10 0"), {{0, 10}, {123, 10}});
    expect_around(file_with(2, "0 90  10 0 40 0"), {{30, 20}, {150, 20}, {180, 10}, {210, 20}, {270, 40}, {330, 20}});
    expect_around(file_with(3, "0 90 180  10 0 40 0 70 0"), {{30, 20}, {180, 70}, {210, 60}, {330, 20}});
    expect_around(file_with(3, "90 180 270  10 0 40 0 70 0"), {{0, 40}, {60, 20}, {120, 20}, {300, 60}, {360, 40}});
    expect_around(file_with(3, "0 180 360  10 0 70 0 10 0"), {{30, 20}, {270, 40}});
    expect_around(file_with(3, "0 120 240  10 0 70 0 50 0"), {{60, 40}, {300, 30}, {360, 10}});
}

TEST(Ies, LightIsBlendedBetweenVerticalAnglesAndEndsWithThem) {
    EXPECT_NEAR(candela_at(file_with(1, "0  100 40"), 30, 0), 80, 1e-3);
    EXPECT_EQ(candela_at(file_with(1, "0  100 40"), 91, 0), 0);
}

TEST(Ies, FilesAreReadAsPeopleSaveThem) {
    const std::string numbers = "1,1000,+2,2,1,1,1,0,0,0\r0.5,1.10000,1e1\r0,\r90,0,\t100,-0.1\rEND\r\x1A";
    const std::string plain = "IES:LM-63-2019\r[MORE] 30\xB0 TILT=5\rtilt = none\r" + numbers;
    std::string wide = "\xFF\xFE";
    for (const char letter : plain) {
        wide += {letter, '\0'};
    }
    for (const std::string& file :
         {plain, "\xEF\xBB\xBF" + plain, wide, "IESNA:LM-63-1995\r\nTILT=lamp.tlt\r\n" + numbers,
          "IESNA:LM-63-1995\nTILT=INCLUDE\n1\n3\n0 45 90\n1 .9 .8\n" + numbers}) {
        EXPECT_NEAR(candela_at(file, 45, 0), 50, 1e-3) << file;
    }
    EXPECT_NEAR(candela_at("IESNA91\nTILT=NONE\n" + numbers, 0, 0), 110, 1e-3) << "the ballast-lamp factor";
}

TEST(Ies, ABrokenFileSaysWhatIsWrong) {
    const auto is_refused = [](std::string_view words, const std::string& file) {
        return refuses(words, [&] { parse_ies(file); });
    };
    EXPECT_TRUE(is_refused("no line that starts with TILT=", ""));
    EXPECT_TRUE(is_refused("cut short in its candela values", file_with(2, "0 90  1 2 3")));
    EXPECT_TRUE(is_refused("'NAN' in its candela values", file_with(1, "0  1 nan")));
    EXPECT_TRUE(is_refused("horizontal angles must rise", file_with(2, "90 0  1 2 3 4")));
    EXPECT_TRUE(is_refused("run from 0 to 45", file_with(2, "0 45  1 2 3 4")));
    EXPECT_TRUE(is_refused("number of horizontal angles is 1e+09", file_with(1'000'000'000, "")));
    EXPECT_TRUE(is_refused("has 0 candela", file_with(1, "0  0 0")));
    EXPECT_TRUE(is_refused("only type C", "TILT=NONE\n1 -1 1 2 1 2"));
    const std::string whole = file_with(2, "0 90  1 2 3 4");
    for (std::size_t length = 0; length + 1 < whole.size(); ++length) {
        EXPECT_TRUE(is_refused("it", whole.substr(0, length)));
    }
}

TEST(Ies, ASceneFileTakesTheIntensityFromTheFileUnlessItGivesOne) {
    const TemporaryFolder folder;
    folder.write("half.ies", file_with(1, "0  300 300"));
    folder.write("empty.ies", "");
    const auto read = [&](const std::string& lights) {
        return read_scene_file("version = 1\nlights = [" + lights + "]", folder / "a.toml", {});
    };
    const Scene scene = read(R"({ type = "point", ies = "half.ies" }, { type = "point", ies = "half.ies", candela = 5 },
        { type = "point", ies = "half.ies", lumens = 100 },
        { type = "spot", ies = "half.ies", lumens = 100, inner_angle = 30, outer_angle = 60 },
        { type = "spot", lumens = 100, inner_angle = 30, outer_angle = 60 })");
    EXPECT_EQ(scene.light_profiles.size(), 1U);
    EXPECT_EQ(scene.lights[0].intensity, 300);
    EXPECT_EQ(scene.lights[1].intensity, 5);
    EXPECT_NEAR(scene.lights[2].intensity, 100 / (2 * std::numbers::pi), 1e-3);
    EXPECT_NEAR(scene.lights[3].intensity, scene.lights[4].intensity, 1e-2);
    EXPECT_TRUE(refuses("empty.ies: it is not an IES", [&] { read(R"({ type = "point", ies = "empty.ies" })"); }));
}

TEST(BarnDoors, NeedALengthAndShadows) {
    const auto read = [](const std::string& keys) {
        read_scene_file("version = 1\n[[lights]]\ntype = 'rectangle'\nnits = 1\n" + keys, "a.toml", {});
    };
    EXPECT_TRUE(refuses("barn_door_length", [&] { read("barn_door_angle = 20"); }));
    EXPECT_TRUE(refuses("needs 'shadows'", [&] { read("barn_door_length = 1\nshadows = false"); }));
}

}  // namespace
}  // namespace dapple
