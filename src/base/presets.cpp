#include <fmt/ranges.h>

#include <algorithm>

#include "base/log.h"
#include "dapple/settings.h"

namespace dapple {
namespace {

struct Preset {
    std::string_view name;
    std::vector<std::string_view> changes;  ///< KEY=VALUE, applied to the defaults
};

const std::vector<Preset>& presets() {
    static const std::vector<Preset> table{
        {"performance",
         {"gi.resolution=half", "gi.probes.budget=2048", "reflections.max_roughness=0.35", "reflections.bounces=4"}},
        {"balanced", {}},
        {"quality",
         {"gi.rays=2", "gi.probes.resolution=32", "gi.probes.budget=16384", "lights.candidates=4",
          "reflections.max_roughness=0.7", "reflections.bounces=16", "shading_rate.variable=false"}},
        {"low-memory", {"scale=0.67", "gi.resolution=half", "gi.probes.budget=2048", "textures.budget=512"}},
    };
    return table;
}

}  // namespace

std::span<const std::string_view> preset_names() {
    static const std::vector<std::string_view> names = [] {
        std::vector<std::string_view> list(presets().size());
        std::ranges::transform(presets(), list.begin(), &Preset::name);
        return list;
    }();
    return names;
}

Settings preset(std::string_view name) {
    const auto found = std::ranges::find(presets(), name, &Preset::name);
    if (found == presets().end()) {
        fail("there is no preset '{}'; the presets are {}", name, fmt::join(preset_names(), ", "));
    }
    Settings settings;
    for (const std::string_view change : found->changes) {
        const std::size_t equals = change.find('=');
        settings.set(change.substr(0, equals), change.substr(equals + 1));
    }
    return settings;
}

}  // namespace dapple
