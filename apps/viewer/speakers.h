#pragma once

#include "dapple/sound.h"
#include "session/session.h"

namespace dapple::viewer {

/// Plays a session's sound on the default device. Without one it says so once, and does nothing.
class Speakers {
public:
    explicit Speakers(Session& heard) : session(&heard) {}
    Speakers(const Speakers&) = delete;
    Speakers& operator=(const Speakers&) = delete;
    ~Speakers() { close(); }

    /// `moment` is when the frame's time and viewpoint were taken.
    void update(Frame frame, Clock::time_point moment);

    [[nodiscard]] bool is_playing() const { return sound != nullptr; }

private:
    /// What a sound is made for. Another of these needs another.
    struct Programme {
        std::uint64_t scene_number = 0;
        SoundLayout layout = SoundLayout::stereo;
        bool operator==(const Programme&) const = default;
    };

    [[nodiscard]] std::optional<Programme> wanted() const;
    void open(SoundLayout layout);
    void close();

    Session* session;
    std::optional<Programme> programme;
    std::unique_ptr<Sound> sound;
    std::uint32_t device = 0;
    bool lacks_device = false;
    Clock::time_point last_moment;
};

}  // namespace dapple::viewer
