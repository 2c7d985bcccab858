#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "dapple/device.h"

namespace dapple {

enum class Mode { realtime, reference };
enum class ViewKind {
    // Light
    lit,
    direct,
    bounce,
    reflections,
    occlusion,
    // The G-buffer
    albedo,
    normal,
    depth,
    roughness,
    metallic,
    emission,
    throughput,
    motion,
    // The ray-tracing world
    world,
    instances,
    cost,
    // How the light is found
    probes,
    chain,
    history,
    shading_rate,
};
enum class GiMethod { traced, occlusion, splat, brute_force, final_gather, probes, absent };
enum class VisibilityMethod { automatic, traced, raster };
enum class RasterDraws { automatic, mesh, indirect, compute };
enum class ShadowChoice { traced, mapped };
enum class Resolution { full, half };
enum class AntiAliasing { temporal, aliased, morphological, multisampled, supersampled, checkerboard };
enum class Forced { as_set, off, on };
enum class ToneCurve { neutral, agx, clip };
enum class SoundLayout { stereo, binaural, ambisonic };

/// The values of all settings. Any of them can change between two frames.
struct Settings {
#define DAPPLE_NUMBER(type, member, key, initial, least, most, help) type member = static_cast<type>(initial);
#define DAPPLE_SWITCH(member, key, initial, help) bool member = initial;
#define DAPPLE_CHOICE(type, member, key, initial, names, help) type member = type::initial;
#include "dapple/settings_list.h"
#undef DAPPLE_NUMBER
#undef DAPPLE_SWITCH
#undef DAPPLE_CHOICE

    /// Throws for a value out of range, and for an unknown key, naming the nearest.
    void set(std::string_view key, std::string_view value);
    [[nodiscard]] std::string get(std::string_view key) const;

    /// Throws if a member was assigned a value outside its range.
    void validate() const;

    bool operator==(const Settings&) const = default;
};

enum class SettingType { integer, real, on_off, choice };

struct SettingInfo {
    std::string_view key;
    SettingType type = SettingType::real;
    double least = 0;
    double most = 0;
    std::vector<std::string_view> choices;
    std::string_view help;
};

std::span<const SettingInfo> all_settings();

std::span<const std::string_view> preset_names();
Settings preset(std::string_view name);

}  // namespace dapple
