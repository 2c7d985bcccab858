#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <string>

#include "dapple/renderer.h"
#include "io/scene_file/scene_file.h"
#include "test_device.h"

// Every new combination of scene features compiles its own shaders on the CPU device, which takes seconds.
// So tests share these few materials where they can.
namespace dapple {

/// A scene file's text after its version, with Lambert materials `white` (0.8), `grey` (0.5), `red` and `black`.
inline std::shared_ptr<Scene> scene_from(const std::string& text) {
    const std::string start = R"(version = 1
        materials.white = { base_color = 0.8, specular = 0, double_sided = true }
        materials.grey = { base_color = 0.5, specular = 0, double_sided = true }
        materials.red = { base_color = [0.7, 0.1, 0.1], specular = 0, double_sided = true }
        materials.black = { base_color = 0, specular = 0, double_sided = true }
    )";
    return std::make_shared<Scene>(read_scene_file(start + text, "test.toml", {}));
}

/// A closed room of 4 x 2.5 x 4 m with walls of no thickness, a red block, and a camera inside. It has no light.
inline const std::string room = R"(
    environment = { type = "constant", radiance = 0 }
    [[shapes]]
    type = "box"
    size = [4, 2.5, 4]
    anchor = "base"
    material = "white"
    [[shapes]]
    type = "box"
    size = [0.8, 1, 0.8]
    anchor = "base"
    position = [-0.9, 0.01, -0.8]
    rotation = [0, 25, 0]
    material = "red"
    [[cameras]]
    position = [0.3, 1.4, 1.9]
    look_at = [0, 0.8, -1]
    fov = 60
)";

inline const std::string ceiling_lamp = R"(
    [[lights]]
    type = "point"
    candela = 10
    radius = 0.05
    position = [0.6, 2, -0.3]
)";

/// The mean colour between two corners, given as shares of the picture.
inline vec3 mean_of(const RadianceImage& image, vec2 from = vec2(0), vec2 to = vec2(1)) {
    const uvec2 first = glm::round(from * vec2(to_glm(image.size)));
    const uvec2 last = glm::round(to * vec2(to_glm(image.size)));
    dvec3 sum(0);
    for (uint y = first.y; y < last.y; ++y) {
        for (uint x = first.x; x < last.x; ++x) {
            sum += vec3(to_glm(image.pixels[y * image.size.width + x]));
        }
    }
    return sum / static_cast<double>((last.x - first.x) * (last.y - first.y));
}

/// The summed difference between the means of 8 x 8 blocks, as a share of the truth's sum.
inline float block_error(const RadianceImage& image, const RadianceImage& truth) {
    float difference = 0;
    float sum = 0;
    for (uint block = 0; block < 64; ++block) {
        const vec2 from = vec2(block % 8, block / 8) / 8.0F;
        const vec3 wanted = mean_of(truth, from, from + 0.125F);
        difference += glm::dot(glm::abs(mean_of(image, from, from + 0.125F) - wanted), vec3(1));
        sum += glm::dot(wanted, vec3(1));
    }
    return difference / sum;
}

inline testing::AssertionResult is_near(vec3 value, vec3 wanted, float share) {
    if (glm::all(glm::lessThanEqual(glm::abs(value - wanted), wanted * share))) {
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << fmt::format("{} {} {} is not within {}% of {} {} {}", value.x, value.y,
                                                      value.z, 100 * share, wanted.x, wanted.y, wanted.z);
}

/// Renders through the public API, from the scene's first camera. All tests share one device and its pipelines.
class RenderTest : public testing::Test {
protected:
    static constexpr double frame_seconds = 1.0 / 60;

    RenderTest() { settings.probe_budget = 512; }

    static Renderer& renderer() {
        static const std::unique_ptr<Renderer>& shared = start();
        return *shared;
    }

    void show(std::shared_ptr<Scene> shown) {
        scene = std::move(shown);
        renderer().set_scene(scene, settings);
    }
    void show(const std::string& text) { show(scene_from(text)); }

    [[nodiscard]] Frame frame_at(double time, bool cut = false) const {
        return {size, viewpoint_of(*scene, camera_nodes(*scene).front(), time), time, background, cut};
    }

    RadianceImage reference(int samples, double time = 0) {
        Settings exact = settings;
        exact.mode = Mode::reference;
        exact.reference_samples = samples;
        renderer().render(frame_at(time), exact);
        return renderer().radiance();
    }

    /// Real-time frames at one moment, from no history.
    RadianceImage settle(int frames, double time = 0) {
        for (int frame = 0; frame < frames; ++frame) {
            renderer().render(frame_at(time, frame == 0), settings);
        }
        return renderer().radiance();
    }

    /// Frames `first` to `last` at 60 a second, after those already rendered.
    RadianceImage play(int first, int last) {
        for (int frame = first; frame <= last; ++frame) {
            renderer().render(frame_at(frame * frame_seconds), settings);
        }
        return renderer().radiance();
    }

    WarningsFail warnings_fail;
    std::shared_ptr<Scene> scene;
    Settings settings;
    Size size{48, 48};
    std::optional<Background> background;

private:
    /// Closes the device when the last test has run, while Vulkan's layers are still alive to report leaks.
    struct Closer : testing::EmptyTestEventListener {
        void OnEnvironmentsTearDownStart(const testing::UnitTest& /*all*/) override {
            const WarningsFail leaks_fail;
            owned.reset();
        }
        std::unique_ptr<Renderer> owned = std::make_unique<Renderer>(test_device_options());
    };

    static const std::unique_ptr<Renderer>& start() {
        auto* closer = new Closer;
        testing::UnitTest::GetInstance()->listeners().Append(closer);
        return closer->owned;
    }
};

}  // namespace dapple
