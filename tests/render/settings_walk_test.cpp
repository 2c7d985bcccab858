#include <ranges>

#include "test_scenes.h"

namespace dapple {
namespace {

/// A number's two ends, or every choice.
std::vector<std::string> extremes_of(const SettingInfo& setting) {
    switch (setting.type) {
        case SettingType::on_off:
            return {"false", "true"};
        case SettingType::choice:
            return {setting.choices.begin(), setting.choices.end()};
        default:
            return {fmt::format("{}", setting.least), fmt::format("{}", setting.most)};
    }
}

/// One renderer under validation, whose reports are thrown, and a scene and a camera that keep moving.
class SettingsWalk : public testing::Test {
protected:
    SettingsWalk() { renderer.set_scene(scene, usual); }

    testing::AssertionResult renders(const Settings& settings) {
        const double time = (frames++ % 30) / 30.0;
        renderer.render({{20, 12}, look_at({0.3 - time / 4, 1.4, 1.9}, {0, 0.8, -1}, 1), time}, settings);
        const auto is_light = [](float value) { return value >= 0 && std::isfinite(value); };
        return testing::AssertionResult(std::ranges::all_of(renderer.radiance().pixels | std::views::join, is_light));
    }

    bool is_available(const Settings& settings) const {
        return settings.tracer == TracerKind::automatic ||
               std::ranges::contains(renderer.device().tracers, settings.tracer);
    }

    void walk_from(const Settings& start) {
        for (const SettingInfo& setting : all_settings()) {
            for (const std::string& value : extremes_of(setting)) {
                Settings settings = start;
                settings.set(setting.key, value);
                if (settings != start && is_available(settings)) {
                    EXPECT_TRUE(renders(settings)) << setting.key << " = " << value;
                }
            }
        }
    }

    /// After enough usual frames for all that they do not use to be freed.
    std::uint64_t memory_at_rest() {
        for (int frame = 0; frame < 6; ++frame) {
            EXPECT_TRUE(renders(usual));
        }
        const std::vector<MemoryUse> memory = renderer.statistics().memory;
        std::uint64_t bytes = 0;
        for (const MemoryUse& use : memory | std::views::take(memory.size() - 1)) {
            bytes += use.bytes;
        }
        return bytes;
    }

    /// Strict, so that reading what nothing has written gives NaN.
    const Settings usual = [] {
        Settings settings;
        settings.reference_samples = 1;
        settings.probe_budget = 64;
        settings.probe_resolution = 8;
        settings.strict = true;
        return settings;
    }();

    WarningsFail warnings_fail;
    std::shared_ptr<Scene> scene = scene_from(room + ceiling_lamp + R"(
        [[shapes]]
        type = "sphere"
        material = { transmission = 1, solid = true, roughness = 0, base_color = 1 }
        keys = [{ time = 0, position = [0.6, 0.5, -0.4] }, { time = 1, position = [0.2, 0.5, -0.4] }]
        [[shapes]]
        type = "plane"
        size = [3, 3]
        position = [0, 0.005, 0]
        material = { roughness = 0.2 })");
    Renderer renderer{{.device = test_device_options().device, .validation = true}};
    int frames = 0;
};

TEST_F(SettingsWalk, EverySettingMayGoToItsExtremesBetweenFramesWithoutGrowthInMemory) {
    const std::uint64_t at_first = memory_at_rest();
    walk_from(usual);
    EXPECT_EQ(memory_at_rest(), at_first);
    const std::uint64_t all_bytes = renderer.statistics().device_bytes;

    // Many settings act only while another is on.
    Settings everything = usual;
    everything.scale = 0.7F;
    everything.depth_of_field = 1;
    everything.bloom = 0.1F;
    everything.rate_least_pixels = 0;
    everything.frame_generation = true;
    everything.target_milliseconds = 1000;
    everything.march_steps = 4;
    everything.gi_ray_length = 4;
    walk_from(everything);
    EXPECT_EQ(memory_at_rest(), at_first);
    EXPECT_LT(renderer.statistics().device_bytes, all_bytes + (1U << 20U));  // Buffers of parameters only ever grow
}

}  // namespace
}  // namespace dapple
