#include "io/scene_file/sound_table.h"

#include <algorithm>

#include "base/nearest.h"
#include "io/scene_file/entries.h"
#include "scene/soundscape.h"

namespace dapple::scene_file {
namespace {

constexpr Range decibels{sound_limits::least_volume, sound_limits::most_volume};
constexpr Range body_size{sound_limits::least_size, sound_limits::most_size};

constexpr std::array<std::string_view, 14> timbre_names{"tone",      "noise", "click",  "bell",   "bird",
                                                        "footsteps", "shot",  "crack",  "engine", "water",
                                                        "fire",      "rain",  "leaves", "whistle"};
static_assert(timbre_names.size() == static_cast<std::size_t>(Timbre::whistle) + 1);

Float4 read_bands(Table& table, std::string_view key, const Float4& otherwise) {
    const Value* value = table.find(key);
    if (value == nullptr) {
        return otherwise;
    }
    return to_array(value->is<double>() ? vec4(dvec4(value->number(allowed::share)))
                                        : vec4(value->numbers<4>(allowed::share)));
}

AcousticMaterial read_acoustic_preset(const Value& value) {
    return acoustic_preset(acoustic_preset_names()[value.choice(acoustic_preset_names())]);
}

AcousticMaterial read_acoustic_material(const Value& value) {
    if (!value.is<Value::Entries>()) {
        return read_acoustic_preset(value);
    }
    Table table(value);
    const Value* like = table.find("like");
    const AcousticMaterial base = like != nullptr ? read_acoustic_preset(*like) : AcousticMaterial();
    const AcousticMaterial material{.absorption = read_bands(table, "absorption", base.absorption),
                                    .transmission = read_bands(table, "transmission", base.transmission),
                                    .scattering = table.number("scattering", base.scattering, allowed::share),
                                    .rustles = table.boolean("rustles", base.rustles)};
    table.finish();
    return material;
}

/// The positions of all that have the name. There must be one.
template <typename Item>
std::vector<Index> all_named(const std::string& name, const std::vector<Item>& items, std::string_view kind,
                             const Value& asker) {
    std::vector<Index> found;
    std::vector<std::string_view> names;
    for (const Item& item : items) {
        if (item.name == name) {
            found.push_back(static_cast<Index>(names.size()));
        }
        names.emplace_back(item.name);
    }
    if (found.empty() || name.empty()) {
        std::erase(names, "");
        asker.refuse("names no {}; the nearest is '{}'", kind, nearest_name(name, names));
    }
    return found;
}

std::vector<Index> read_carriers(Table& entry, const Part& whole) {
    const Value* on = entry.find("on");
    return on != nullptr ? all_named(on->text(), whole.nodes, "node", *on) : std::vector{none};
}

SoundClip read_clip(Table& entry, const Builder& builder) {
    const Value& clip = entry.require_one_of({"file", "synth"});
    if (clip.key == "file") {
        return builder.file(clip);
    }
    return Synthesis{.timbre = static_cast<Timbre>(clip.choice(timbre_names)),
                     .pitch = entry.number("pitch", 0, {1, sound_limits::highest_pitch}),
                     .seed = entry.whole_number("seed", 0, allowed::seed)};
}

std::optional<Shyness> read_shyness(const Value* value, bool otherwise) {
    if (value == nullptr || value->is<bool>()) {
        return (value != nullptr ? value->boolean() : otherwise) ? std::optional(Shyness()) : std::nullopt;
    }
    Table table(*value);
    const Shyness shyness{.level = table.number("level", Shyness().level, {0, 200}),
                          .silence = table.number("silence", Shyness().silence, allowed::seconds)};
    table.finish();
    return shyness;
}

std::vector<std::optional<double>> read_starts(const Value* value) {
    if (value == nullptr) {
        return {std::nullopt};
    }
    std::vector<std::optional<double>> starts;
    for (const Value& start : value->one_or_list()) {
        starts.emplace_back(start.number(allowed::coordinate));
    }
    return starts;
}

/// Those that place() made for the entry itself, and not to repeat or turn it.
std::vector<Index> leaves_of(const Part& part) {
    std::vector<Index> leaves;
    for (Index index = 0; index < std::ssize(part.nodes); ++index) {
        if (index + 1 == std::ssize(part.nodes) || part.nodes[index + 1].parent != index) {
            leaves.push_back(index);
        }
    }
    return leaves;
}

void read_source(const Value& value, Part& whole, Builder& builder, Allowance& allowance, Soundscape& soundscape) {
    Table entry(value);
    SoundSource source{.clip = read_clip(entry, builder)};
    auto* synthesis = std::get_if<Synthesis>(&source.clip);
    const std::vector<std::optional<double>> starts = read_starts(entry.find("start"));
    source.volume = entry.number("volume", source.volume, decibels);
    source.radius = entry.number("radius", source.radius, body_size);
    source.loops = entry.boolean("loop", entry.find("start") == nullptr);
    source.shyness = read_shyness(entry.find("shy"), synthesis != nullptr && synthesis->timbre == Timbre::bird);
    const std::vector<Index> carriers = read_carriers(entry, whole);
    Part placed;
    place(entry, {}, {}, placed, builder);
    const std::vector<Index> leaves = leaves_of(placed);
    source.name = placed.nodes.back().name;

    // Copies of a synthesised sound take turns among a few seeds, or a flock would sing in unison.
    constexpr int variations = 8;
    const int first_seed = synthesis != nullptr ? synthesis->seed : 0;
    int copy = 0;
    for (const Index carrier : carriers) {
        allowance.spend(static_cast<double>(leaves.size()) * static_cast<double>(starts.size()), value);
        const auto first_node = static_cast<Index>(whole.nodes.size());
        builder.append(placed, carrier, whole, value);
        for (const Index leaf : leaves) {
            for (const std::optional<double>& start : starts) {
                source.node = first_node + leaf;
                source.start = start;
                if (synthesis != nullptr) {
                    synthesis->seed = first_seed ^ (copy++ % variations);
                }
                soundscape.sources.push_back(source);
            }
        }
    }
}

void read_walker(const Value& value, const Part& whole, Allowance& allowance, Soundscape& soundscape) {
    Table entry(value);
    SoundWalker walker;
    walker.radius = entry.number("radius", walker.radius, body_size);
    walker.height = entry.number("height", walker.height, body_size);
    walker.volume = entry.number("volume", walker.volume, decibels);
    const std::vector<Index> carriers = read_carriers(entry, whole);
    entry.finish();
    allowance.spend(static_cast<double>(carriers.size()), value);
    for (const Index carrier : carriers) {
        walker.node = carrier;
        soundscape.walkers.push_back(walker);
    }
}

void read_air(Table& table, Soundscape& soundscape) {
    soundscape.temperature =
        table.number("temperature", soundscape.temperature, {sound_limits::coldest, sound_limits::hottest});
    soundscape.humidity = table.number("humidity", soundscape.humidity, allowed::share);
    soundscape.air_absorbs = table.boolean("air_absorption", soundscape.air_absorbs);
    if (const Value* wind = table.find("wind")) {
        soundscape.wind = to_array(wind->numbers<3>({-sound_limits::fastest_wind, sound_limits::fastest_wind}));
    }
    soundscape.gusts = table.number("gusts", soundscape.gusts, allowed::share);
    soundscape.whistles = table.whole_number("whistles", soundscape.whistles, {0, sound_limits::most_whistles});
    soundscape.whistle_volume = table.number("whistle_volume", soundscape.whistle_volume, decibels);
}

}  // namespace

void read_sound_table(const Value* value, Part& whole, Builder& builder) {
    if (value == nullptr) {
        return;
    }
    Table table(*value);
    auto soundscape = std::make_shared<Soundscape>();
    read_air(table, *soundscape);
    const Value* otherwise = table.find("default_material");
    const Value* materials = table.find("materials");
    const Value* sources = table.find("sources");
    const Value* walkers = table.find("walkers");
    table.finish();

    if (otherwise != nullptr) {
        soundscape->default_material = read_acoustic_material(*otherwise);
    }
    for (const Value& material : materials != nullptr ? materials->entries() : std::span<const Value>()) {
        all_named(material.key, builder.scene.materials, "material", material);
        soundscape->materials[material.key] = read_acoustic_material(material);
    }
    Allowance source_allowance("sources of sound", sound_limits::most_sources);
    for (const Value& source : sources != nullptr ? sources->list() : std::span<const Value>()) {
        read_source(source, whole, builder, source_allowance, *soundscape);
    }
    Allowance walker_allowance("walkers", sound_limits::most_walkers);
    for (const Value& walker : walkers != nullptr ? walkers->list() : std::span<const Value>()) {
        read_walker(walker, whole, walker_allowance, *soundscape);
    }
    builder.scene.soundscape = std::move(soundscape);
}

}  // namespace dapple::scene_file
