#include "io/scene_file/effects.h"

#include <map>

#include "dapple/effects.h"
#include "dapple/landscape.h"
#include "io/scene_file/colors.h"
#include "scene/context.h"
#include "scene/validate_living.h"

namespace dapple::scene_file {
namespace {

constexpr Range moment{-1e9, 1e9};
constexpr Range speed{-1e4, 1e4};

double read_moment(Table& table, std::string_view key, double otherwise) {
    const Value* found = table.find(key);
    return found != nullptr ? found->number(moment) : otherwise;
}

/// The positions of all items of that name.
template <typename Item>
std::vector<Index> items_named(const Value& name, std::string_view kind, const std::vector<Item>& items) {
    std::vector<Index> found;
    for (Index index = 0; index < std::ssize(items); ++index) {
        if (items[index].name == name.text()) {
            found.push_back(index);
        }
    }
    if (found.empty() || name.text().empty()) {
        name.refuse("names no {}: nothing in the scene is called '{}'", kind, name.text());
    }
    return found;
}

void read_spawn(Table& table, ParticleSpawn& spawn, const Scene& scene) {
    spawn.shape = table.choice("shape", spawn.shape, {"box", "sphere"});
    spawn.size = to_array(table.numbers("size", to_glm(spawn.size), {0, 1e6}));
    spawn.velocity = to_array(table.numbers("velocity", to_glm(spawn.velocity), speed));
    spawn.spread = table.number("spread", spawn.spread, {0, speed.most});
    spawn.follows_camera = table.boolean("follows_camera", spawn.follows_camera);
    if (const Value* name = table.find("follows")) {
        spawn.node = items_named(*name, "object", scene.nodes).front();
        spawn.follows_camera = false;
    }
    spawn.from_sky = table.boolean("from_sky", spawn.from_sky);
    spawn.burst = table.boolean("burst", spawn.burst);
}

ParticleForce read_force(Table& table, ForceType type) {
    ParticleForce force{.type = type, .strength = type == ForceType::gravity ? ParticleForce().strength : 1};
    force.strength = table.number("strength", force.strength, {type == ForceType::drag ? 0 : speed.least, speed.most});
    if (type == ForceType::gravity || type == ForceType::vortex) {
        force.direction = to_array(table.numbers("direction", vec3(0, type == ForceType::gravity ? -1 : 1, 0), speed));
    }
    if (type == ForceType::vortex || type == ForceType::attractor) {
        force.center = to_array(table.numbers("center", vec3(0), {-1e6, 1e6}));
    }
    if (type != ForceType::gravity && type != ForceType::drag) {
        force.size = table.number("size", force.size, {1e-3, 1e6});
    }
    return force;
}

/// `named_forces` has the position of each in the effect's list.
void read_curve(Table& table, ParticleEffect& effect, const std::map<std::string, std::size_t>& named_forces) {
    std::vector<std::string_view> targets{"size", "opacity", "color", "glow"};
    const std::size_t first_force = targets.size();
    for (const auto& [name, position] : named_forces) {
        targets.emplace_back(name);
    }
    const std::span<const Value> values = table.require("values").list(1, most_curve_points);
    for (const Value& target : table.require("drives").one_or_list()) {
        const std::size_t chosen = target.choice(targets);
        const bool is_color = chosen < first_force && (target.text() == "color" || target.text() == "glow");
        LifeCurve numbers;
        std::vector<Float3> colors;
        for (const Value& value : values) {
            if (is_color) {
                colors.push_back(to_array(color_of(value, {0, 1e4})));
            } else {
                numbers.push_back(static_cast<float>(value.number({0, 1e4})));
            }
        }
        if (chosen >= first_force) {
            effect.forces[named_forces.at(target.text())].over_life = numbers;
        } else if (is_color) {
            (target.text() == "color" ? effect.color_over_life : effect.glow_over_life) = colors;
        } else {
            (target.text() == "size" ? effect.size_over_life : effect.opacity_over_life) = numbers;
        }
    }
}

void read_graph(std::span<const Value> nodes, ParticleEffect& effect, const Scene& scene) {
    // The forces come first, in the order of ForceType.
    constexpr std::array<std::string_view, 8> types{"gravity",   "drag",  "noise",   "vortex",
                                                    "attractor", "spawn", "collide", "curve"};
    std::map<std::string, std::size_t> named_forces;
    std::vector<Table> curves;
    for (const Value& node : nodes) {
        Table table(node);
        const std::size_t type = table.require("type").choice(types);
        if (types[type] == "curve") {
            curves.push_back(table);
            continue;
        }
        if (types[type] == "spawn") {
            read_spawn(table, effect.spawn, scene);
        } else if (types[type] == "collide") {
            effect.collision = table.choice("then", Collision::die, {"pass", "die", "stick", "bounce"});
            effect.bounciness = table.number("bounciness", effect.bounciness, allowed::share);
        } else {
            const Value* name = table.find("name");
            if (name != nullptr && !named_forces.emplace(name->text(), effect.forces.size()).second) {
                name->refuse("is already the name of another force");
            }
            effect.forces.push_back(read_force(table, static_cast<ForceType>(type)));
        }
        table.finish();
    }
    for (Table& table : curves) {
        read_curve(table, effect, named_forces);
        table.finish();
    }
}

ParticleEffect read_particles(const Value& value, const Scene& scene) {
    Table table(value);
    ParticleEffect effect;
    if (const Value* preset = table.find("preset")) {
        constexpr std::array<std::string_view, 5> names{"rain", "snow", "spores", "sparks", "smoke"};
        effect = particle_preset(static_cast<ParticlePreset>(preset->choice(names)));
    }
    if (const Value* name = table.find("name")) {
        effect.name = name->text();
    }
    effect.count = table.whole_number("count", static_cast<int>(effect.count), {1, most_particles});
    effect.life = table.number("life", effect.life, {1e-3, 1e4});
    effect.step = table.number("step", effect.step, {1e-3, 10});
    effect.variation = table.number("variation", effect.variation, allowed::share);
    effect.seed = table.whole_number("seed", 0, allowed::seed);
    ParticleSpawn& spawn = effect.spawn;
    spawn.position = to_array(table.numbers("position", to_glm(spawn.position), allowed::coordinate));
    spawn.start = read_moment(table, "start", spawn.start);
    spawn.stop = read_moment(table, "stop", spawn.stop);

    effect.size = table.number("size", effect.size, {1e-6, 1e4});
    effect.opacity = table.number("opacity", effect.opacity, allowed::share);
    effect.color = to_array(read_color(table, "color", to_glm(effect.color)));
    effect.glow = to_array(read_color(table, "glow", to_glm(effect.glow), allowed::brightness) *
                           table.number("nits", 1, {0, 1e9}));
    effect.anisotropy = table.number("anisotropy", effect.anisotropy, {-0.95, 0.95});
    effect.streak = table.number("streak", effect.streak, {0, 10});
    effect.puffiness = table.number("puffiness", effect.puffiness, allowed::share);
    if (const Value* nodes = table.find("nodes")) {
        read_graph(nodes->list(), effect, scene);
    }
    table.finish();
    concerning(value.place(), [&] { validate(effect, scene); });
    return effect;
}

std::vector<Ruin> read_ruin(const Value& value, const Scene& scene) {
    Table table(value);
    Ruin ruin{.start = read_moment(table, "start", -forever)};
    const Value& where = table.require_one_of({"object", "position"});
    std::vector<Ruin> ruins;
    if (where.key == "object") {
        for (const Index node : items_named(where, "object", scene.nodes)) {
            ruins.push_back({.node = node, .start = ruin.start});
        }
    } else {
        ruin.center = to_array(where.numbers<3>(allowed::coordinate));
        ruin.radius = static_cast<float>(table.require("radius").number(allowed::length));
        ruin.raggedness = table.number("raggedness", ruin.raggedness, allowed::share);
        ruin.seconds = table.number("seconds", 0, allowed::seconds);
        ruin.start = ruin.seconds > 0 && std::isinf(ruin.start) ? 0 : ruin.start;
        ruins.push_back(ruin);
    }
    table.finish();
    return ruins;
}

std::vector<Breakable> read_breakable(const Value& value, const Builder& builder) {
    Table table(value);
    Breakable kind;
    kind.pieces = table.whole_number("pieces", static_cast<int>(kind.pieces), {2, 256});
    if (const Value* inside = table.find("inside")) {
        kind.inside = static_cast<Index>(resolve(*inside, "material", builder.material_definitions));
    }
    const Value& what = table.require_one_of({"object", "species"});
    table.finish();
    const Scene& scene = builder.scene;
    const bool is_object = what.key == "object";
    if (!is_object && !scene.landscape) {
        what.refuse("needs a landscape");
    }
    std::vector<Breakable> breakables;
    for (const Index index : is_object ? items_named(what, "object", scene.nodes)
                                       : items_named(what, "species", scene.landscape->species)) {
        (is_object ? kind.node : kind.species) = index;
        breakables.push_back(kind);
    }
    return breakables;
}

Blow read_blow(const Value& value) {
    Table table(value);
    const Blow blow{.time = table.require("time").number(allowed::seconds),
                    .point = to_array(table.require("position").numbers<3>(allowed::coordinate)),
                    .velocity = to_array(table.numbers("velocity", vec3(0), {-1000, 1000})),
                    .radius = table.number("radius", 1, {1e-6, 1000})};
    table.finish();
    return blow;
}

std::span<const Value> items_of(const Value* list) {
    return list != nullptr ? list->list() : std::span<const Value>();
}

Destruction read_destruction(const Value& value, const Builder& builder) {
    Table table(value);
    Destruction destruction;
    destruction.most_pieces = table.whole_number("most_pieces", static_cast<int>(destruction.most_pieces), {2, 4096});
    destruction.seed = table.whole_number("seed", 0, allowed::seed);
    for (const Value& breakable : items_of(table.find("breakables"))) {
        destruction.breakables.append_range(read_breakable(breakable, builder));
    }
    for (const Value& blow : items_of(table.find("blows"))) {
        destruction.blows.push_back(read_blow(blow));
    }
    table.finish();
    return destruction;
}

}  // namespace

void read_effects(const LivingTables& tables, Builder& builder) {
    Effects effects;
    for (const Value& effect : items_of(tables.particles)) {
        effects.particles.push_back(read_particles(effect, builder.scene));
    }
    for (const Value& ruin : items_of(tables.ruins)) {
        effects.ruins.append_range(read_ruin(ruin, builder.scene));
    }
    if (tables.destruction != nullptr) {
        effects.destruction = read_destruction(*tables.destruction, builder);
    }
    builder.scene.effects = std::make_shared<Effects>(std::move(effects));
    if (tables.destruction != nullptr) {
        concerning(tables.destruction->place(), [&] { prepare_destruction(builder.scene); });
    }
}

}  // namespace dapple::scene_file
