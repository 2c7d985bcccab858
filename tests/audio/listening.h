#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <complex>
#include <numbers>
#include <numeric>

#include "dapple/sound.h"
#include "io/scene_file/scene_file.h"
#include "test_device.h"

namespace dapple {

inline constexpr int rate = 48000;
inline const double speed_of_sound = 331.3 * std::sqrt(293.15 / 273.15);

inline double decibels(double pressure_ratio) {
    return 20 * std::log10(pressure_ratio);
}

/// One channel, between two moments.
inline std::vector<float> part_of(const Recording& recording, int channel, double from = 0, double to = 1e9) {
    std::vector<float> samples;
    for (auto frame = static_cast<std::size_t>(from * recording.sample_rate);
         frame < recording.frames() && static_cast<double>(frame) < to * recording.sample_rate; ++frame) {
        samples.push_back(recording.samples[frame * recording.channels + channel]);
    }
    return samples;
}

inline double product_of(std::span<const float> first, std::span<const float> second) {
    double sum = 0;
    for (std::size_t index = 0; index < first.size(); ++index) {
        sum += double{first[index]} * second[index];
    }
    return sum;
}

inline double energy_of(std::span<const float> samples) {
    return product_of(samples, samples);
}

inline double pressure_of(std::span<const float> samples) {
    return std::sqrt(energy_of(samples) / static_cast<double>(samples.size()));
}

inline std::ptrdiff_t peak_of(std::span<const float> samples) {
    return std::ranges::max_element(samples, {}, [](float sample) { return std::abs(sample); }) - samples.begin();
}

/// The amplitude of a sine of this frequency, under a Hann window.
inline double amplitude_at(std::span<const float> samples, double hertz, int sample_rate = rate) {
    const auto count = static_cast<double>(samples.size());
    const std::complex<double> turn = std::polar(1.0, 2 * std::numbers::pi * hertz / sample_rate);
    const std::complex<double> window_turn = std::polar(1.0, 2 * std::numbers::pi / count);
    std::complex<double> phase = 1;
    std::complex<double> window = 1;
    std::complex<double> sum = 0;
    for (const float sample : samples) {
        sum += phase * (sample * (1 - window.real()));
        phase *= turn;
        window *= window_turn;
    }
    return 2 * std::abs(sum) / count;
}

/// Of a single tone, from its first and last rise through zero.
inline double frequency_of(std::span<const float> samples, int sample_rate = rate) {
    std::vector<double> rises;
    for (std::size_t index = 1; index < samples.size(); ++index) {
        if (samples[index - 1] < 0 && samples[index] >= 0) {
            rises.push_back(static_cast<double>(index) - samples[index] / (samples[index] - samples[index - 1]));
        }
    }
    return rises.size() < 2 ? 0 : static_cast<double>(rises.size() - 1) * sample_rate / (rises.back() - rises.front());
}

/// The largest fourth difference, which all but ignores a low tone and is three times any step.
inline double sharpest_edge_of(std::span<const float> samples) {
    double most = 0;
    for (std::size_t index = 4; index < samples.size(); ++index) {
        const std::span<const float> last = samples.subspan(index - 4, 5);
        most = std::max(most, std::abs(last[0] - 4.0 * last[1] + 6.0 * last[2] - 4.0 * last[3] + last[4]) / 3);
    }
    return most;
}

/// A scene with a listener at its first camera. The first channel is pressure, and the air takes nothing.
class Listening : public testing::Test {
protected:
    Listening() { settings.sound_layout = SoundLayout::ambisonic; }

    void load(const std::string& text, const std::filesystem::path& file = "test.toml") {
        scene =
            std::make_shared<Scene>(read_scene_file("version = 1\nsound.air_absorption = false\n" + text, file, {}));
        settings.sound_paths = scene->meshes.empty() ? 256 : settings.sound_paths;  // They would meet nothing
        renderer.set_scene(scene, settings);
    }

    [[nodiscard]] Frame frame_at(double time) const {
        return {.size = {8, 8}, .viewpoint = viewpoint_of(*scene, camera_nodes(*scene).front(), time), .time = time};
    }

    Recording record(double start, double seconds) {
        return record_sound(renderer, {[&](double time) { return frame_at(time).viewpoint; }, start, seconds},
                            settings);
    }

    ImpulseResponse response_to(const Double3& source, double time = 0) {
        return impulse_response(renderer, frame_at(time), {.position = source}, settings);
    }

    /// What the live sound knows after this many tracings of a still scene.
    std::vector<HeardSource> heard_at(double time, int tracings = 12) {
        Sound sound(renderer, settings.sound_layout);
        Frame frame = frame_at(time);
        frame.interval = settings.sound_interval;
        for (int count = 0; count <= tracings; ++count) {
            sound.update(frame, settings);
            finish_rays();
        }
        return sound.heard();
    }

    void finish_rays() { renderer.cast(std::array{WorldRay{}}); }

    WarningsFail warnings_fail;
    Renderer renderer{test_device_options()};
    std::shared_ptr<Scene> scene;
    Settings settings;
};

/// Two rooms of 6 x 3 x 6 m on either side of x = 0, with a doorway from z = 1 to 2. The door shuts from 1 to 2 s.
inline const std::string two_rooms = R"(
    materials = { wall = {}, door = {} }
    sound.materials = { wall = { like = "brick", absorption = 0.25 }, door = "wood" }
    shapes = [
        { type = "box", size = [12, 3, 6], anchor = "base", material = "wall" },
        { type = "box", size = [0.2, 4, 5], position = [0, 1.5, -1.5], material = "wall" },
        { type = "box", size = [0.2, 4, 2], position = [0, 1.5, 3], material = "wall" },
        { type = "box", size = [0.2, 2, 1], position = [0, 3.1, 1.5], material = "wall" },
        { type = "box", size = [0.04, 2.4, 1.2], material = "door", keys = [
            { time = 1, position = [0, 1.1, 0.3] }, { time = 2, position = [0, 1.1, 1.5] }] },
    ]
)";

}  // namespace dapple
