#include <numeric>

#include "test_scenes.h"

namespace dapple {
namespace {

template <typename Entry>
Entry entry_named(const std::vector<Entry>& entries, std::string_view name) {
    const auto found = std::ranges::find(entries, name, &Entry::name);
    return found == entries.end() ? Entry() : *found;
}

using Statistics = RenderTest;

TEST_F(Statistics, EveryFrameIsReportedOnceWithTimesThatAddUp) {
    show(room + ceiling_lamp);
    renderer().finished_frames();
    settings.scale = 0.5F;
    settle(3);
    const std::vector<FrameStatistics> frames = renderer().finished_frames();
    ASSERT_EQ(frames.size(), 3U);
    EXPECT_EQ(frames[2].frame, frames[0].frame + 2);
    EXPECT_TRUE(renderer().finished_frames().empty());

    const FrameStatistics last = renderer().statistics();
    EXPECT_EQ(last.frame, frames[2].frame);
    EXPECT_EQ(last.rendered, (Size{24, 24}));
    EXPECT_EQ(last.scale, 0.5F);
    EXPECT_GT(entry_named(last.tasks, "list passes").milliseconds, 0);
    double sum = 0;
    for (const TimeSpan& span : last.timeline) {
        sum += span.track == Track::task || span.track == Track::second_queue ? 0 : span.milliseconds;
        EXPECT_GE(span.start, frames[1].timeline.front().start) << span.name;
    }
    EXPECT_GT(sum, 0);
    EXPECT_NEAR(sum, last.milliseconds, 1e-6);
    EXPECT_TRUE(last.rays.empty());
}

TEST_F(Statistics, RaysAreCountedWithoutThoseThatAreSkipped) {
    // The floor fills the left half of the picture.
    show(R"(
        environment = { type = "constant", radiance = 0 }
        shapes = [{ type = "plane", size = [20, 20], position = [-10, 0, 0], material = "grey" }]
        cameras = [{ position = [0, 5, 0], rotation = [-90, 0, 0], height = 2 }]
        lights = [{ type = "point", candela = 8, position = [0, 2, 0] }])");
    renderer().count_rays(true);
    for (const auto& [side, tolerance] : {std::pair{20U, 0.0}, {150U, 0.02}}) {
        size = {side, side};
        settle(1);
        const std::vector<RayCount> rays = renderer().statistics().rays;
        const double pixels = side * side;
        EXPECT_NEAR(entry_named(rays, "visibility.trace").rays / pixels, 1, tolerance);
        EXPECT_NEAR(entry_named(rays, "bounce.trace").rays / pixels, 0.5, tolerance);
    }
    renderer().count_rays(false);
}

TEST_F(Statistics, MemoryAndTheWorldAreAccountedFor) {
    show(room + ceiling_lamp);
    settle(1);
    const FrameStatistics small = renderer().statistics();
    EXPECT_EQ(small.world.instances, 2U);
    EXPECT_EQ(small.world.merged_triangles, 24U);
    EXPECT_EQ(small.world.tracer, renderer().device().tracers.front());
    EXPECT_EQ(std::transform_reduce(small.memory.begin(), small.memory.end(), std::uint64_t{0}, std::plus(),
                                    [](const MemoryUse& use) { return use.bytes; }),
              small.device_bytes);
    EXPECT_GT(small.budget_bytes, small.device_bytes);

    constexpr std::uint32_t side = 64;
    renderer().set_environment({.type = EnvironmentType::map,
                                .map = {{side, side}, std::vector<Float4>(std::size_t{side} * side, {1, 1, 1, 1})}});
    reference(1);
    EXPECT_EQ(entry_named(renderer().statistics().memory, "lights").bytes - entry_named(small.memory, "lights").bytes,
              sizeof(vec3) * side * side);
}

}  // namespace
}  // namespace dapple
