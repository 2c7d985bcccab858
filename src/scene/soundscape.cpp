#include "scene/soundscape.h"

#include <algorithm>
#include <ranges>

#include "base/nearest.h"
#include "scene/context.h"

namespace dapple {
namespace {

struct AcousticPreset {
    std::string_view name;
    AcousticMaterial material;
};

// Round figures, typical of each kind of construction.
constexpr std::array acoustic_presets{
    AcousticPreset{"generic", {}},
    AcousticPreset{"concrete", {{0.01F, 0.02F, 0.02F, 0.04F}, {2e-4F, 1e-5F, 1e-6F, 1e-7F}, 0.1F}},
    AcousticPreset{"stone", {{0.02F, 0.03F, 0.04F, 0.06F}, {1e-4F, 1e-5F, 1e-6F, 1e-7F}, 0.3F}},
    AcousticPreset{"brick", {{0.03F, 0.03F, 0.05F, 0.08F}, {4e-4F, 3e-5F, 3e-6F, 1e-6F}, 0.2F}},
    AcousticPreset{"plaster", {{0.14F, 0.06F, 0.04F, 0.05F}, {1e-2F, 3e-4F, 5e-5F, 1e-5F}, 0.1F}},
    AcousticPreset{"wood", {{0.15F, 0.1F, 0.07F, 0.08F}, {2e-2F, 4e-3F, 8e-4F, 1e-4F}, 0.15F}},
    AcousticPreset{"glass", {{0.2F, 0.06F, 0.03F, 0.02F}, {2e-2F, 2e-3F, 6e-4F, 1e-4F}, 0.05F}},
    AcousticPreset{"metal", {{0.08F, 0.04F, 0.02F, 0.02F}, {1e-2F, 1e-3F, 1e-4F, 1e-5F}, 0.05F}},
    AcousticPreset{"carpet", {{0.04F, 0.18F, 0.55F, 0.7F}, {1e-3F, 1e-4F, 1e-5F, 1e-6F}, 0.2F}},
    AcousticPreset{"curtain", {{0.85F, 0.8F, 0.75F, 0.75F}, {0.75F, 0.4F, 0.15F, 0.05F}, 0.5F}},
    AcousticPreset{"panel", {{0.3F, 0.85F, 0.95F, 0.95F}, {1e-3F, 1e-4F, 1e-5F, 1e-6F}, 0.2F}},
    AcousticPreset{"soil", {{0.12F, 0.45F, 0.65F, 0.75F}, {0, 0, 0, 0}, 0.4F}},
    AcousticPreset{"water", {{0.01F, 0.01F, 0.02F, 0.02F}, {1e-3F, 1e-3F, 1e-3F, 1e-3F}, 0.1F}},
    AcousticPreset{"foliage", {{0.995F, 0.98F, 0.92F, 0.82F}, {0.92F, 0.9F, 0.82F, 0.68F}, 1, true}},
};

void require_between(std::string_view what, double value, double least, double most) {
    if (!(value >= least && value <= most)) {
        fail("its {} is {}, and must be from {} to {}", what, value, least, most);
    }
}

void require_volume(double volume) {
    require_between("volume", volume, sound_limits::least_volume, sound_limits::most_volume);
}

void require_node_or_none(Index node, const Scene& scene) {
    require_between("node", node, none, static_cast<double>(scene.nodes.size()) - 1);
}

void validate(const AcousticMaterial& material) {
    for (std::size_t band = 0; band < sound_bands.size(); ++band) {
        require_between("absorption", material.absorption[band], 0, 1);
        require_between("transmission", material.transmission[band], 0, 1);
    }
    require_between("scattering", material.scattering, 0, 1);
}

void validate(const SoundWalker& walker, const Scene& scene) {
    require_node_or_none(walker.node, scene);
    require_between("radius", walker.radius, sound_limits::least_size, sound_limits::most_size);
    require_between("height", walker.height, sound_limits::least_size, sound_limits::most_size);
    require_volume(walker.volume);
}

}  // namespace

std::span<const std::string_view> acoustic_preset_names() {
    static const auto names =
        acoustic_presets | std::views::transform(&AcousticPreset::name) | std::ranges::to<std::vector>();
    return names;
}

AcousticMaterial acoustic_preset(std::string_view name) {
    const auto* found = std::ranges::find(acoustic_presets, name, &AcousticPreset::name);
    if (found == acoustic_presets.end()) {
        fail("there is no acoustic material '{}'; the nearest is '{}'", name,
             nearest_name(name, acoustic_preset_names()));
    }
    return found->material;
}

AcousticMaterial acoustics_of(const Material& material, const Soundscape& soundscape) {
    if (const auto named = soundscape.materials.find(material.name); named != soundscape.materials.end()) {
        return named->second;
    }
    if (material.transmission > 0) {
        return acoustic_preset("glass");
    }
    const bool is_leaf =
        material.diffuse_transmission > 0 || (material.double_sided && material.alpha_mode == AlphaMode::mask);
    return is_leaf ? acoustic_preset("foliage") : soundscape.default_material;
}

void validate_sample_rate(int sample_rate) {
    constexpr int lowest = 22050;  // That holds the highest band
    constexpr int highest = 192000;
    if (sample_rate < lowest || sample_rate > highest) {
        fail("cannot make sound at {} Hz: the rate must be from {} to {}", sample_rate, lowest, highest);
    }
}

void validate(const Synthesis& synthesis) {
    require_between("pitch", synthesis.pitch, 0, sound_limits::highest_pitch);
    require_between("seed", synthesis.seed, 0, std::numeric_limits<int>::max());
}

void validate(const SoundSource& source, const Scene& scene) {
    concerning(fmt::format("the sound '{}'", source.name), [&] {
        constexpr double far = 1e9;
        require_node_or_none(source.node, scene);
        for (const double coordinate : source.position) {
            require_between("position", coordinate, -far, far);
        }
        require_volume(source.volume);
        require_between("radius", source.radius, sound_limits::least_size, sound_limits::most_size);
        require_between("start", source.start.value_or(0), -far, far);
        if (source.shyness) {
            require_between("startling level", source.shyness->level, 0, 200);
            require_between("silence", source.shyness->silence, 0, far);
        }
        if (const auto* synthesis = std::get_if<Synthesis>(&source.clip)) {
            validate(*synthesis);
        }
        if (const auto* given = std::get_if<std::shared_ptr<const Recording>>(&source.clip);
            given != nullptr && !*given) {
            fail("its recording is null");
        }
    });
}

void validate(const Soundscape& soundscape, const Scene& scene) {
    for (const SoundSource& source : soundscape.sources) {
        validate(source, scene);
    }
    for (const SoundWalker& walker : soundscape.walkers) {
        concerning("a walker", [&] { validate(walker, scene); });
    }
    for (const auto& [name, material] : soundscape.materials) {
        concerning(fmt::format("the acoustic material '{}'", name), [&] { validate(material); });
    }
    concerning("the soundscape", [&] {
        validate(soundscape.default_material);
        for (const double speed : soundscape.wind.value_or(Double3{})) {
            require_between("wind", speed, -sound_limits::fastest_wind, sound_limits::fastest_wind);
        }
        require_between("share of gusts", soundscape.gusts, 0, 1);
        require_between("number of whistles", soundscape.whistles, 0, sound_limits::most_whistles);
        require_volume(soundscape.whistle_volume);
        require_between("temperature", soundscape.temperature, sound_limits::coldest, sound_limits::hottest);
        require_between("humidity", soundscape.humidity, 0, 1);
    });
}

}  // namespace dapple
