// libsndfile works on bytes in memory here, so that files are read and replaced as all others are.
#include <sndfile.h>

#include <algorithm>
#include <cstring>

#include "audio/clips/clip.h"
#include "base/files.h"
#include "base/log.h"
#include "dapple/sound.h"
#include "io/names.h"
#include "scene/context.h"

namespace dapple {
namespace {

constexpr std::size_t most_samples = std::size_t{1} << 29U;  // 2 GiB as floats
constexpr std::size_t chunk_frames = 4096;

struct MemoryFile {
    std::vector<std::uint8_t> bytes;
    sf_count_t position = 0;

    static MemoryFile& of(void* self) { return *static_cast<MemoryFile*>(self); }

    static sf_count_t length(void* self) { return std::ssize(of(self).bytes); }
    static sf_count_t tell(void* self) { return of(self).position; }

    static sf_count_t seek(sf_count_t offset, int whence, void* self) {
        constexpr sf_count_t farthest = sf_count_t{1} << 40U;
        const sf_count_t base = whence == SEEK_SET ? 0 : (whence == SEEK_CUR ? tell(self) : length(self));
        of(self).position = std::clamp<sf_count_t>(base + std::clamp(offset, -farthest, farthest), 0, farthest);
        return of(self).position;
    }

    static sf_count_t read(void* target, sf_count_t count, void* self) {
        count = std::min(count, length(self) - tell(self));
        if (count <= 0) {
            return 0;
        }
        std::memcpy(target, of(self).bytes.data() + tell(self), count);
        of(self).position += count;
        return count;
    }

    static sf_count_t write(const void* source, sf_count_t count, void* self) {
        of(self).bytes.resize(std::max(length(self), tell(self) + count));
        std::copy_n(static_cast<const std::uint8_t*>(source), count, of(self).bytes.begin() + tell(self));
        of(self).position += count;
        return count;
    }

    std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> open(int mode, SF_INFO& info) {
        SF_VIRTUAL_IO calls{length, seek, read, write, tell};
        SNDFILE* opened = sf_open_virtual(&calls, mode, &info, this);
        if (opened == nullptr) {
            fail("cannot be {} as sound: {}", mode == SFM_READ ? "read" : "written", sf_strerror(nullptr));
        }
        return {opened, sf_close};
    }
};

int sound_format_of(const std::filesystem::path& file) {
    const std::string extension = extension_of(file);
    if (extension == ".wav") {
        return SF_FORMAT_WAV | SF_FORMAT_PCM_24;
    }
    if (extension == ".flac") {
        return SF_FORMAT_FLAC | SF_FORMAT_PCM_24;
    }
    if (extension != ".ogg") {
        fail("{}: sound is written as .wav, .flac or .ogg", file.string());
    }
    return SF_FORMAT_OGG | SF_FORMAT_VORBIS;
}

}  // namespace

Recording read_sound(const std::filesystem::path& file) {
    MemoryFile memory{read_file(file)};
    return concerning(file.string(), [&] {
        SF_INFO info{};
        const auto sound = memory.open(SFM_READ, info);
        Recording recording{.sample_rate = info.samplerate, .channels = info.channels};
        // A header may claim any length, so memory is taken only for what is there.
        std::vector<float> chunk(chunk_frames * info.channels);
        while (const sf_count_t count = sf_read_float(sound.get(), chunk.data(), std::ssize(chunk))) {
            if (recording.samples.size() > most_samples) {
                fail("it has more than the limit of {} samples", most_samples);
            }
            recording.samples.insert(recording.samples.end(), chunk.begin(), chunk.begin() + count);
            if (sf_error(sound.get()) != SF_ERR_NO_ERROR) {
                break;
            }
        }
        if (sf_error(sound.get()) != SF_ERR_NO_ERROR) {
            fail("it is damaged: {}", sf_strerror(sound.get()));
        }
        audio::validate(recording);
        return recording;
    });
}

void check_sound_extension(const std::filesystem::path& file) {
    sound_format_of(file);
}

void write_sound(const std::filesystem::path& file, const Recording& recording) {
    SF_INFO info{.samplerate = recording.sample_rate, .channels = recording.channels, .format = sound_format_of(file)};
    MemoryFile memory;
    concerning(file.string(), [&] {
        audio::validate(recording);
        const auto sound = memory.open(SFM_WRITE, info);
        sf_command(sound.get(), SFC_SET_CLIPPING, nullptr, SF_TRUE);
        // Vorbis takes stack space for all that it is given at once.
        for (std::span<const float> rest = recording.samples; !rest.empty();) {
            const auto count = static_cast<sf_count_t>(std::min(rest.size(), chunk_frames * recording.channels));
            if (sf_write_float(sound.get(), rest.data(), count) != count) {
                fail("cannot be written as sound: {}", sf_strerror(sound.get()));
            }
            rest = rest.subspan(count);
        }
    });
    write_file(file, memory.bytes);
}

}  // namespace dapple
