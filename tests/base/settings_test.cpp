#include "dapple/settings.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <set>

#include "base/nearest.h"
#include "dapple/error.h"

namespace dapple {
namespace {

std::string refusal(std::string_view key, std::string_view value) {
    Settings settings;
    try {
        settings.set(key, value);
    } catch (const Error& error) {
        EXPECT_EQ(settings, Settings{});
        return error.what();
    }
    return "accepted";
}

TEST(Settings, TextReachesTheMemberOfEachKind) {
    Settings settings;
    settings.set("mode", "reference");
    settings.set("camera.exposure", "+1.5");
    settings.set("seed", "2147483647");
    settings.set("camera.auto_exposure", "off");
    EXPECT_EQ(settings.mode, Mode::reference);
    EXPECT_EQ(settings.exposure, 1.5F);
    EXPECT_EQ(settings.seed, 2147483647);
    EXPECT_FALSE(settings.auto_exposure);
    EXPECT_EQ(settings.get("seed"), "2147483647");
    EXPECT_EQ(settings.get("tracer"), "auto");
}

TEST(Settings, EveryKeyIsUniqueAndItsDefaultSurvivesText) {
    std::set<std::string_view> keys;
    for (const SettingInfo& info : all_settings()) {
        EXPECT_TRUE(keys.insert(info.key).second) << info.key;
        Settings settings;
        settings.set(info.key, settings.get(info.key));
        EXPECT_EQ(settings, Settings{}) << info.key;
    }
}

TEST(Settings, EveryRangeIncludesItsEndsAndNothingBeyond) {
    for (const SettingInfo& info : all_settings()) {
        if (info.type == SettingType::choice) {
            continue;
        }
        const double width = info.most - info.least;
        EXPECT_EQ(refusal(info.key, fmt::to_string(info.least)), "accepted");
        EXPECT_EQ(refusal(info.key, fmt::to_string(info.most)), "accepted");
        EXPECT_NE(refusal(info.key, fmt::to_string(info.least - width)), "accepted") << info.key;
        EXPECT_NE(refusal(info.key, fmt::to_string(info.most + width)), "accepted") << info.key;
    }
}

TEST(Settings, ARefusalSaysWhatWouldBeTaken) {
    EXPECT_EQ(refusal("seed", "1.5"), "the setting 'seed' takes a whole number from 0 to 2147483647, not '1.5'");
    EXPECT_EQ(refusal("mode", "fast"), "the setting 'mode' takes one of realtime, reference, not 'fast'");
    EXPECT_EQ(refusal("debug.strict", "yes"), "the setting 'debug.strict' takes true or false, not 'yes'");
    EXPECT_EQ(refusal("sede", "1"), "there is no setting 'sede'; the nearest is 'seed'");
    for (const char* text : {"", "nan", "inf", "1e999", "0,5", "0.5x"}) {
        EXPECT_NE(refusal("scale", text), "accepted") << text;
    }
}

TEST(Settings, ValidationFindsMembersAssignedOutOfRange) {
    EXPECT_NO_THROW(Settings{}.validate());
    EXPECT_THROW((Settings{.scale = std::nanf("")}.validate()), Error);
    EXPECT_THROW((Settings{.seed = -1}.validate()), Error);
}

TEST(Presets, AllAreValidAndBalancedIsTheDefault) {
    for (const std::string_view name : preset_names()) {
        EXPECT_NO_THROW(preset(name).validate()) << name;
    }
    EXPECT_EQ(preset("balanced"), Settings{});
    EXPECT_THROW(preset("ultra"), Error);
}

TEST(NearestName, SeesThroughSlipsCaseAndMissingWords) {
    const std::array<std::string_view, 5> names{"camera.auto_exposure", "camera.exposure", "base_color", "scale",
                                                "seed"};
    EXPECT_EQ(nearest_name("sacle", names), "scale");
    EXPECT_EQ(nearest_name("SEED", names), "seed");
    EXPECT_EQ(nearest_name("exposure", names), "camera.exposure");
    EXPECT_EQ(nearest_name("colour", names), "base_color");
    EXPECT_EQ(nearest_name("anything", {}), "");
}

}  // namespace
}  // namespace dapple
