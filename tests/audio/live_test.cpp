// The mixing thread, and sources that come and go.
#include <dlfcn.h>
#include <pthread.h>

#include <thread>

#include "audio/listening.h"
#include "expectations.h"

namespace {

thread_local int forbidden_calls = 0;

}  // namespace

// These replace the program's own, and count. The sanitizers have replacements of their own.
#ifndef __SANITIZE_ADDRESS__
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
void* __libc_malloc(std::size_t size);
void __libc_free(void* memory);

void* malloc(std::size_t size) {
    ++forbidden_calls;
    return __libc_malloc(size);
}

void free(void* memory) {
    ++forbidden_calls;
    __libc_free(memory);
}

int pthread_mutex_lock(pthread_mutex_t* mutex) {
    static const auto lock = reinterpret_cast<int (*)(pthread_mutex_t*)>(dlsym(RTLD_NEXT, "pthread_mutex_lock"));
    ++forbidden_calls;
    return lock(mutex);
}
}
// NOLINTEND(bugprone-reserved-identifier)

TEST(MixingThread, TheCountSeesAllocationsAndLocks) {
    std::mutex mutex;
    const int before = forbidden_calls;
    const std::scoped_lock lock(mutex);
    EXPECT_GT(forbidden_calls, before);
    const int locked = forbidden_calls;
    const std::string text = fmt::format("{:200}", locked);
    EXPECT_GT(forbidden_calls, locked) << text;
}
#endif

namespace dapple {
namespace {

TEST_F(Listening, TheMixingThreadNeitherLocksNorAllocatesWhileEverythingChanges) {
    settings.sound_paths = 512;
    load(two_rooms +
         R"(cameras = [{ keys = [{ time = 0, position = [4, 1.5, -2] }, { time = 3, position = [1, 1.7, 2.5] }] }]
        sound.sources = [{ synth = "tone", position = [-5, 1, 0], repeat = { count = 6, step = [1.9, 0, 0] } }])");
    Sound sound(renderer, SoundLayout::binaural);
    int calls = -1;
    double energy = 0;
    std::atomic<int> blocks = 0;
    {
        const std::jthread mixing([&](const std::stop_token& stop) {
            std::array<float, 2 * 300> samples{};
            const int before = forbidden_calls;
            for (; !stop.stop_requested(); ++blocks) {
                sound.mix(samples);
                energy += energy_of(samples);
                std::this_thread::sleep_for(std::chrono::microseconds(500));
            }
            calls = forbidden_calls - before;
        });
        for (int frame = 0; frame < 60; ++frame) {
            settings.sound_voices = 2 + frame % 20 / 4;
            if (frame % 10 == 0) {
                sound.play({.clip = Synthesis{Timbre::shot, 0, frame}, .position = {2, 1, 0}, .loops = false});
            }
            sound.update(frame_at(frame / 30.0), settings);
            finish_rays();
            for (const int mixed = blocks; blocks == mixed;) {
                std::this_thread::yield();
            }
        }
    }
    EXPECT_EQ(calls, 0);
    EXPECT_GT(energy, 0);
}

class Live : public Listening {
protected:
    /// Updates and mixes in turn, as two threads would.
    std::vector<float> run(Sound& sound, int frames, double time = 0) {
        Recording recording{rate, 4, std::vector<float>(std::size_t{4} * frames * rate / 30)};
        for (int frame = 0; frame < frames; ++frame) {
            sound.update(frame_at(time), settings);
            finish_rays();
            sound.mix(std::span(recording.samples).subspan(frame * 4 * rate / 30, 4 * rate / 30));
        }
        return part_of(recording, 0);
    }
};

TEST_F(Live, APlayedSoundKeepsItsAttackAndIsDroppedAfterwards) {
    load("cameras = [{}]");
    Sound sound(renderer, SoundLayout::ambisonic);
    run(sound, 4);
    sound.play({.clip = Synthesis{Timbre::click}, .position = {0, 0, -2}, .loops = false});
    const std::vector<float> samples = run(sound, 3);
    EXPECT_NEAR(std::accumulate(samples.begin(), samples.end(), 0.0), 0.5, 0.01);
    EXPECT_EQ(sound.heard().size(), 1U);
    run(sound, 80);
    EXPECT_TRUE(sound.heard().empty());
}

TEST_F(Live, TheLoudestSourcesGetTheVoicesAndAStoppedOneFadesOut) {
    settings.sound_voices = 1;
    load(R"(cameras = [{}]
        sound.sources = [{ name = "near", synth = "tone", pitch = 300, position = [0, 0, -2] },
                         { name = "far", synth = "tone", pitch = 450, position = [0, 0, -9] }])");
    Sound sound(renderer, SoundLayout::ambisonic);
    std::vector<float> samples = run(sound, 10);
    EXPECT_EQ(sound.heard().at(0).name, "near");
    sound.stop("near");
    samples.append_range(run(sound, 20));
    EXPECT_EQ(sound.heard().at(0).name, "far");
    EXPECT_NEAR(pressure_of(std::span(samples).last(rate / 10)), 0.1 / 9, 1e-4);
    EXPECT_LT(decibels(sharpest_edge_of(samples) / 0.07), -60);
}

TEST_F(Live, ASoundWithAStartPlaysOnceInSlowMotionAndAgainAfterAJumpBack) {
    settings.sound_paths = 256;
    load("cameras = [{}]\nsound.sources = [{ synth = 'click', start = 0.2, position = [0, 0, -2] }]");
    Sound sound(renderer, SoundLayout::ambisonic);
    for (int lap = 0; lap < 2; ++lap) {
        double sum = 0;
        for (int frame = 0; frame < 50; ++frame) {
            const std::vector<float> samples = run(sound, 1, frame / 120.0);
            sum = std::accumulate(samples.begin(), samples.end(), sum);
        }
        EXPECT_NEAR(sum, 0.5, 0.01);
    }
}

TEST_F(Live, TheOutputStaysWithinFullScale) {
    load("cameras = [{}]\nsound.sources = [{ synth = 'tone', position = [0, 0, -1], volume = 60 }]");
    Sound sound(renderer, SoundLayout::ambisonic);
    const std::vector<float> samples = run(sound, 15);
    EXPECT_LE(std::abs(samples[peak_of(samples)]), 1);
    const std::span<const float> last = std::span(samples).last(rate / 10);
    EXPECT_LT(amplitude_at(last, 3 * 440), 0.01 * amplitude_at(last, 440));  // Turned down, and not clipped
}

TEST_F(Live, BadRequestsAreRefused) {
    EXPECT_TRUE(refuses("no scene", [&] { const Sound early(renderer, SoundLayout::stereo); }));
    load("cameras = [{}]");
    EXPECT_TRUE(refuses("8000 Hz", [&] { const Sound slow(renderer, SoundLayout::stereo, 8000); }));
    Sound sound(renderer, SoundLayout::stereo);
    EXPECT_TRUE(refuses("'lost': its node is 7", [&] { sound.play({.name = "lost", .node = 7}); }));
    EXPECT_TRUE(refuses("its volume is nan", [&] { sound.play({.volume = std::nanf("")}); }));
    EXPECT_TRUE(refuses("lasts 0 seconds", [&] { sound.play({.clip = std::make_shared<const Recording>()}); }));
    EXPECT_TRUE(refuses("missing.wav", [&] { sound.play({.clip = std::filesystem::path("missing.wav")}); }));
    const Frame frame = frame_at(0);
    load("cameras = [{}]");
    EXPECT_TRUE(refuses("another scene", [&] { sound.update(frame, settings); }));
}

TEST_F(Listening, ATakeRepeatsExactlyAlsoInStrictMode) {
    settings.sound_paths = 512;
    load(two_rooms +
         "cameras = [{ position = [3, 1.5, -2] }]\nsound.sources = [{ synth = 'fire', position = [-3, 1.5, -2] }]");
    const Recording first = record(0, 0.3);
    settings.strict = true;
    EXPECT_GT(energy_of(first.samples), 0);
    EXPECT_TRUE(first.samples == record(0, 0.3).samples);
}

}  // namespace
}  // namespace dapple
