// Makes the nodes and the animation that show things breaking.
#include <algorithm>
#include <deque>

#include "base/log.h"
#include "dapple/landscape.h"
#include "physics/wreckage.h"
#include "scene/animation.h"
#include "scene/pose.h"
#include "scene/transform.h"
#include "scene/validate.h"
#include "scene/validate_living.h"
#include "world/validate.h"

namespace dapple {
namespace {

/// Of one variant of a species, at once.
constexpr std::size_t most_broken_plants = 6;

/// Seconds in which a hidden piece goes from one wreck to the next.
constexpr double instant = 1e-5;

/// A piece that is still falling this fast when its poses end has left the world, and vanishes.
constexpr float lost_speed = 5;

constexpr std::array piece_properties{AnimatedProperty::translation, AnimatedProperty::rotation,
                                      AnimatedProperty::scale};

/// Keys from this time on give way to the new one.
void set_key(AnimationChannel& channel, double time, std::span<const double> value) {
    const auto kept = static_cast<std::size_t>(std::ranges::lower_bound(channel.times, time) - channel.times.begin());
    channel.times.resize(kept);
    channel.values.resize(kept * value.size());
    channel.times.push_back(time);
    channel.values.append_range(value);
}

class WreckageBuilder {
public:
    explicit WreckageBuilder(Scene& target) : scene(&target), destruction(&target.effects->destruction) {}

    void add_node(const Breakable& breakable) {
        BreakableNode added{.node = breakable.node, .first_channel = animation.channels.size()};
        std::vector<MeshInPlace> meshes;
        std::map<Index, dmat4> below{{breakable.node, dmat4(1)}};
        for (Index index = breakable.node; index < own_nodes; ++index) {
            const Node& node = scene->nodes[index];
            if (const auto parent = below.find(node.parent); parent != below.end()) {
                below[index] = parent->second * (node.matrix ? to_glm(*node.matrix)
                                                             : compose(node.translation, node.rotation, node.scale));
            }
            if (below.contains(index) && node.mesh != none && node.skin == none && node.morph_weights.empty()) {
                for (const Matrix4& copy : node.instances.empty() ? std::vector{identity_matrix} : node.instances) {
                    meshes.push_back({node.mesh, below[index] * to_glm(copy)});
                }
                added.shown_by.push_back(hand_mesh_to_child(index));
            }
        }
        if (meshes.empty()) {
            fail("'{}' cannot break: it has no rigid mesh, or is part of another breakable",
                 scene->nodes[breakable.node].name);
        }
        added.kind = kind_of(meshes, breakable, world_from_node_at(*scene, breakable.node, 0)[3]);
        ++wreckage.kinds[added.kind].sets;
        wreckage.nodes.push_back(std::move(added));
    }

    void add_species(const Breakable& breakable) {
        for (const Index mesh : scene->landscape->species[breakable.species].meshes) {
            const std::size_t kind = kind_of({{mesh}}, breakable, dvec3(0));
            wreckage.kinds[kind].sets += most_broken_plants;
            wreckage.plant_kinds[{breakable.species, mesh}] = kind;
        }
    }

    Wreckage finish() {
        for (std::size_t index = 0; index < recipes.size(); ++index) {
            add_pieces(wreckage.kinds[index], recipes[index].resting_place);
        }
        wreckage.animation = scene->animations.size();
        scene->animations.push_back(std::move(animation));
        return std::move(wreckage);
    }

private:
    struct Recipe {
        std::vector<MeshInPlace> meshes;
        uint pieces;
        Index inside;
        dvec3 resting_place;  ///< Of hidden pieces, which must not widen the scene's bounds
    };

    Index append(Node node, std::span<const AnimatedProperty> properties) {
        const auto index = static_cast<Index>(scene->nodes.size());
        for (const AnimatedProperty property : properties) {
            const bool scales = property == AnimatedProperty::scale;
            animation.channels.push_back({index, property, scales ? Interpolation::step : Interpolation::linear});
            set_key(animation.channels.back(), 0,
                    property == AnimatedProperty::rotation
                        ? std::span<const double>(node.rotation)
                        : std::span<const double>(scales ? node.scale : node.translation));
        }
        scene->nodes.push_back(std::move(node));
        return index;
    }

    /// The child vanishes by its own scale, which leaves the node free to be animated and edited.
    Index hand_mesh_to_child(Index index) {
        Node& node = scene->nodes[index];
        return append({.name = node.name,
                       .parent = index,
                       .mesh = std::exchange(node.mesh, none),
                       .instances = std::exchange(node.instances, {})},
                      std::span(piece_properties).last(1));
    }

    std::size_t kind_of(const std::vector<MeshInPlace>& meshes, const Breakable& breakable, const dvec3& place) {
        const auto known = std::ranges::find_if(recipes, [&](const Recipe& recipe) {
            return recipe.meshes == meshes && recipe.pieces == breakable.pieces && recipe.inside == breakable.inside;
        });
        if (known != recipes.end()) {
            return known - recipes.begin();
        }
        const auto seed = destruction->seed + static_cast<uint>(recipes.size()) * 0x9E3779B9U;
        WreckKind& kind = wreckage.kinds.emplace_back(cut_up(*scene, meshes, breakable.pieces, breakable.inside, seed));
        for (const CutPiece& piece : kind.pieces) {
            std::ranges::for_each(piece.hull, [&](const vec3& point) { kind.bounds.grow(piece.center + point); });
        }
        recipes.push_back({meshes, breakable.pieces, breakable.inside, place});
        return recipes.size() - 1;
    }

    void add_pieces(WreckKind& kind, const dvec3& resting_place) {
        const auto first_mesh = static_cast<Index>(scene->meshes.size());
        for (CutPiece& piece : kind.pieces) {
            scene->meshes.push_back(std::exchange(piece.mesh, {}));
        }
        kind.first_channel = animation.channels.size();
        kind.sets = std::min(kind.sets, destruction->most_pieces / std::max<std::size_t>(kind.pieces.size(), 1));
        for (std::size_t piece = 0; piece < kind.sets * kind.pieces.size(); ++piece) {
            append({.name = "piece",
                    .translation = to_array(resting_place),
                    .scale = {0, 0, 0},
                    .mesh = first_mesh + static_cast<Index>(piece % kind.pieces.size())},
                   piece_properties);
        }
    }

    Scene* scene;
    const Destruction* destruction;
    Index own_nodes = static_cast<Index>(scene->nodes.size());
    std::vector<Recipe> recipes;
    Wreckage wreckage;
    Animation animation{.name = "destruction", .playing = true};
};

/// `channels` are the three of each piece of one set.
void play(const Wreck& wreck, std::span<AnimationChannel> channels) {
    Node whole{.matrix = to_array(wreck.world_from_whole)};
    decompose(whole);
    const double start = wreck.blow.time;
    for (std::size_t piece = 0; piece < wreck.poses->size(); ++piece) {
        const std::vector<BodyPose>& poses = (*wreck.poses)[piece];
        const std::span<AnimationChannel> own = channels.subspan(3 * piece, 3);
        for (std::size_t key = 0; key < poses.size(); ++key) {
            const double time = start + static_cast<double>(key) * seconds_per_tumble_key;
            if (key == 0 && start > instant) {
                for (AnimationChannel& channel : own.first(2)) {
                    std::vector<double> held(channel.values.size() / channel.times.size());
                    sample(channel, start, held);
                    set_key(channel, start - instant, held);
                }
            }
            set_key(own[0], time, to_array(to_glm(whole.translation) + dvec3(poses[key].position)));
            set_key(own[1], time, poses[key].rotation);
        }
        set_key(own[2], start, whole.scale);
        const std::size_t last = poses.size() - 1;
        if (last > 0 && poses[last - 1].position.y - poses[last].position.y > lost_speed * seconds_per_tumble_key) {
            set_key(own[2], own[0].times.back(), Double3{});
        }
    }
}

/// Gives each wreck in turn a set of pieces, taking those of the oldest wrecks where there would be too many.
void write_animation(Scene& scene, const Wreckage& wreckage, std::size_t most_pieces) {
    std::vector<AnimationChannel>& channels = scene.animations[wreckage.animation].channels;
    for (AnimationChannel& channel : channels) {
        const Node& node = scene.nodes[channel.node];
        const bool scales = channel.property == AnimatedProperty::scale;
        set_key(channel, 0,
                channel.property == AnimatedProperty::rotation
                    ? std::span<const double>(node.rotation)
                    : std::span<const double>(scales ? node.scale : node.translation));
    }
    struct Lying {
        std::size_t kind;
        std::span<AnimationChannel> channels;
    };
    std::deque<Lying> lying;
    std::size_t pieces = 0;
    for (const Wreck& wreck : wreckage.wrecks) {
        const auto clear_away = [&](const std::deque<Lying>::iterator& old) {
            for (std::size_t scale = 2; scale < old->channels.size(); scale += 3) {
                set_key(old->channels[scale], wreck.blow.time, Double3{});
                --pieces;
            }
            lying.erase(old);
        };
        const WreckKind& kind = wreckage.kinds[wreck.kind];
        if (std::cmp_equal(std::ranges::count(lying, wreck.kind, &Lying::kind), kind.sets)) {
            clear_away(std::ranges::find(lying, wreck.kind, &Lying::kind));
        }
        while (pieces + kind.pieces.size() > most_pieces) {
            clear_away(lying.begin());
        }
        std::span<AnimationChannel> set = std::span(channels).subspan(kind.first_channel, 3 * kind.pieces.size());
        while (std::ranges::any_of(lying, [&](const Lying& other) { return other.channels.data() == set.data(); })) {
            set = {set.data() + set.size(), set.size()};
        }
        play(wreck, set);
        lying.push_back({wreck.kind, set});
        pieces += kind.pieces.size();
        if (wreck.node != none) {
            const BreakableNode& node = wreckage.nodes[wreck.node];
            for (AnimationChannel& scale : std::span(channels).subspan(node.first_channel, node.shown_by.size())) {
                set_key(scale, wreck.blow.time, Double3{});
            }
        }
    }
}

}  // namespace

bool strike(Scene& scene, const Blow& blow) {
    validate(blow);
    if (!scene.effects || !scene.effects->destruction.wreckage) {
        return false;
    }
    Effects effects = *scene.effects;
    Destruction& destruction = effects.destruction;
    Wreckage wreckage = *destruction.wreckage;
    const auto seed = destruction.seed + static_cast<uint>(wreckage.wrecks.size());
    const std::optional<Wreck> wreck = wreck_by(blow, scene, wreckage, seed);
    if (!wreck) {
        return false;
    }
    const auto time_of = [](const Wreck& other) { return other.blow.time; };
    wreckage.wrecks.insert(std::ranges::upper_bound(wreckage.wrecks, blow.time, {}, time_of), *wreck);
    write_animation(scene, wreckage, destruction.most_pieces);
    if (wreck->node == none) {
        auto thinned = std::make_shared<Landscape>(*scene.landscape);
        thinned->removals.push_back({wreck->plant, blow.time});
        scene.landscape = std::move(thinned);
    }
    destruction.wreckage = std::make_shared<const Wreckage>(std::move(wreckage));
    scene.effects = std::make_shared<const Effects>(std::move(effects));
    return true;
}

void prepare_destruction(Scene& scene) {
    if (!scene.effects || scene.effects->destruction.wreckage) {
        return;
    }
    validate(scene);
    land::validate_landscape(scene);
    Effects effects = *scene.effects;
    Destruction& destruction = effects.destruction;
    if (!destruction.breakables.empty()) {
        WreckageBuilder builder(scene);
        for (const Breakable& breakable : destruction.breakables) {
            breakable.node != none ? builder.add_node(breakable) : builder.add_species(breakable);
        }
        destruction.wreckage = std::make_shared<const Wreckage>(builder.finish());
    }
    std::vector<Blow> blows = destruction.blows;
    scene.effects = std::make_shared<const Effects>(std::move(effects));
    std::ranges::stable_sort(blows, {}, &Blow::time);
    for (const Blow& blow : blows) {
        if (!strike(scene, blow)) {
            warn("the blow at {} s breaks nothing: no whole breakable is within {} m of [{}, {}, {}]", blow.time,
                 blow.radius, blow.point[0], blow.point[1], blow.point[2]);
        }
    }
}

}  // namespace dapple
