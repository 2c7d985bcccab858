#include "speakers.h"

#include <SDL.h>
#include <fmt/format.h>

namespace dapple::viewer {
namespace {

constexpr int sample_rate = 48000;
constexpr int buffered_frames = 1024;  // 21 ms, which a device that shares its cores with the picture needs

void fill_buffer(void* sound, Uint8* bytes, int byte_count) {
    static_cast<Sound*>(sound)->mix({reinterpret_cast<float*>(bytes), byte_count / sizeof(float)});
}

}  // namespace

std::optional<Speakers::Programme> Speakers::wanted() const {
    const Settings& settings = session->settings();
    if (!settings.sound_plays || !has_sound(session->scene())) {
        return std::nullopt;
    }
    // A device would take the four channels of ambisonics for four loudspeakers.
    return Programme{session->scene_number,
                     settings.sound_layout == SoundLayout::ambisonic ? SoundLayout::stereo : settings.sound_layout};
}

// SDL converts to whatever the device takes.
void Speakers::open(SoundLayout layout) {
    sound = std::make_unique<Sound>(session->renderer, layout, sample_rate);
    const SDL_AudioSpec format{.freq = sample_rate,
                               .format = AUDIO_F32SYS,
                               .channels = static_cast<Uint8>(channel_count(layout)),
                               .samples = buffered_frames,
                               .callback = fill_buffer,
                               .userdata = sound.get()};
    device = SDL_InitSubSystem(SDL_INIT_AUDIO) == 0 ? SDL_OpenAudioDevice(nullptr, 0, &format, nullptr, 0) : 0;
    if (device != 0) {
        SDL_PauseAudioDevice(device, 0);
        return;
    }
    sound.reset();
    if (!std::exchange(lacks_device, true)) {
        session->messages.say(Tone::note, fmt::format("No sound device, so the viewer is silent ({})", SDL_GetError()));
    }
}

void Speakers::close() {
    if (device != 0) {
        SDL_CloseAudioDevice(std::exchange(device, 0));
    }
    sound.reset();
    session->heard.clear();
}

void Speakers::update(Frame frame, Clock::time_point moment) {
    frame.interval = std::chrono::duration<double>(moment - std::exchange(last_moment, moment)).count();
    const std::vector<SoundSource> started = std::exchange(session->started_sounds, {});
    const bool has_worked = session->messages.attempt([&] {
        if (std::exchange(programme, wanted()) != wanted()) {
            close();
            frame.interval = 0;
            if (programme) {
                open(programme->layout);
            }
        }
        if (sound) {
            for (const SoundSource& source : started) {
                sound->play(source);
            }
            sound->update(frame, session->settings());
            session->heard = sound->heard();
        }
    });
    if (!has_worked) {
        close();  // Until the scene is loaded again, or the sound is turned off and on
    }
}

}  // namespace dapple::viewer
