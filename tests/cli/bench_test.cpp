// `dapple bench`: its arithmetic, and the files that the built program writes.
#include <gtest/gtest.h>

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <numeric>

#include "../../apps/cli/bench_result.h"
#include "io/bytes.h"
#include "temporary_folder.h"

namespace dapple::cli {
namespace {

using Json = nlohmann::json;

TEST(BenchArithmetic, PercentilesAreThoseOfTheFrames) {
    Series frames{"", std::vector<double>(200)};
    std::iota(frames.values.rbegin(), frames.values.rend(), 1.0);
    EXPECT_EQ(frames.median(), 100.5);
    EXPECT_EQ(frames.percentile_99(), 198);
    EXPECT_EQ((Series{"", {7}}.percentile_99()), 7);
}

TEST(BenchArithmetic, ASpikeIsAHitchWithItsCauseAndAStepIsNot) {
    BenchResult result;
    for (int frame = 0; frame < 60; ++frame) {
        FrameStatistics statistics{.passes = {{"sun.trace", frame < 30 ? 4.0 : 14.0}, {"sun.denoise", 1}}};
        if (frame == 12) {
            statistics.tasks = {{"apply edits", 6}, {std::string(waiting_task), 9}};
        }
        result.add_frame(frame, 0, statistics.passes[0].milliseconds + (frame == 12 ? 7 : 1), statistics);
    }
    const std::vector<Hitch> hitches = result.hitches();
    ASSERT_EQ(hitches.size(), 1U);
    EXPECT_EQ(hitches[0].row, 12U);
    EXPECT_EQ(hitches[0].usual, 5);
    EXPECT_EQ(hitches[0].cause, "apply edits");
    EXPECT_EQ(result.effects().at(0).values.back(), 15);
}

class Bench : public testing::Test {
protected:
    void write_scene(std::string_view name, std::string_view camera) {
        folder.write(std::string(name), fmt::format(R"(version = 1
            environment = {{ type = "constant", radiance = 0.5 }}
            cameras = [{}]
            lights = [{{ type = "rectangle", nits = 2, size = [10, 10], direction = [0, 0, 1], position = [0, 0, -1] }}])",
                                                    camera));
    }

    /// The arguments are shell text.
    bool succeeds(std::string_view arguments) {
        const std::string command =
            fmt::format("cd '{}' && '{}' {} >output 2>&1", folder.path().string(), DAPPLE_PROGRAM, arguments);
        return std::system(command.c_str()) == 0;  // NOLINT(bugprone-command-processor)
    }

    bool bench(std::string_view arguments) {
        return succeeds(
            fmt::format("bench --size 8x6 --device cpu --settle 1 --skip-tracers --view depth {}", arguments));
    }

    std::string text(const std::string& file) { return std::string(as_text(read_file(folder / file))); }

    TemporaryFolder folder;
};

TEST_F(Bench, ItPlaysTheScenesPathOrSwaysOrStandsAndSaysWhich) {
    write_scene("fixed.toml", "{}");
    write_scene("moving.toml", "{ keys = [{ time = 0, position = [0, 0, 0] }, { time = 0.5, position = [0, 0, 1] }] }");
    for (const auto& [arguments, frames, words] : {std::tuple{"moving.toml", 16, "camera path, from 0 s to 0.5 s"},
                                                   {"fixed.toml", 120, "sways 10 degrees"},
                                                   {"moving.toml --count 2", 2, "A still"}}) {
        ASSERT_TRUE(bench(fmt::format("{} -o run", arguments))) << text("output");
        const Json summary = Json::parse(text("run/summary.json"));
        EXPECT_EQ(summary["frames"], frames);
        EXPECT_EQ(summary["rays"]["visibility.trace"], 8 * 6);
        EXPECT_TRUE(text("run/report.html").contains(words)) << summary["path"];

        const Json events = Json::parse(text("run/trace.json"))["traceEvents"];
        EXPECT_EQ(std::ranges::count(events, "visibility.trace",
                                     [](const Json& event) { return event["name"].get<std::string>(); }),
                  frames);
    }
}

TEST_F(Bench, NamesFromTheSceneStayText) {
    write_scene("@<b>.toml", R"({ name = "=1+1,\"</title><script>\n" })");
    ASSERT_TRUE(bench("'@<b>.toml' --count 1 -o '<i>'")) << text("output");
    ASSERT_TRUE(bench("'@<b>.toml' --count 1 -o run --baseline '<i>'")) << text("output");
    const std::string page = text("run/report.html");
    EXPECT_TRUE(page.contains("=1+1,&#34;&#60;/title&#62;&#60;script&#62;") && page.contains("<h1>@&#60;b&#62;.toml"));
    EXPECT_FALSE(page.contains("<script") || page.contains("@<b>") || page.contains("baseline: <i>") ||
                 page.contains("://"));
    EXPECT_TRUE(text("run/frames.csv")
                    .ends_with(R"(,"'@<b>.toml","'=1+1,""</title><script> ")"
                               "\n"));
}

TEST_F(Bench, TwoRunsAreComparedAndABrokenOneIsRefusedBeforeAnyWork) {
    write_scene("fixed.toml", "{}");
    ASSERT_TRUE(bench("fixed.toml --count 3 -o before") && bench("fixed.toml --count 3 --seed 5 -o after"));
    for (const auto& [run, milliseconds] : {std::pair{"before", 8}, {"after", 6}}) {
        Json summary = Json::parse(text(fmt::format("{}/summary.json", run)));
        summary["wall_clock_ms"] = {1, milliseconds, 20};
        folder.write(fmt::format("{}/summary.json", run), summary.dump());
    }
    ASSERT_TRUE(succeeds("compare after before -o both.html")) << text("output");
    EXPECT_TRUE(text("output").contains("seed: 0 in the baseline, now 5")) << text("output");
    EXPECT_TRUE(text("both.html").contains("<td>8</td><td>6</td><td><span class=good>-25.0%"));

    folder.write("before/summary.json", R"({"scene": 3})");
    EXPECT_FALSE(bench("fixed.toml -o third --baseline before"));
    EXPECT_TRUE(text("output").contains("cannot read before/summary.json"));
    EXPECT_FALSE(std::filesystem::exists(folder / "third"));
}

}  // namespace
}  // namespace dapple::cli
