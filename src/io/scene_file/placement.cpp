#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "io/scene_file/entries.h"
#include "io/scene_file/track.h"
#include "scene/transform.h"

namespace dapple::scene_file {
namespace {

// A scene's animation can only blend quaternions, so any other turning is sampled finely enough to hide that.
constexpr double turn_samples_per_second = 60;
constexpr double most_samples_for_time = 4096;
constexpr double degrees_per_sample = 10;

constexpr double least_time_between_keys = 1e-6;

/// The values that an entry, or one of its keys, gives.
struct PoseValues {
    const Value* position;
    const Value* scale;
    const Value* turning;

    explicit PoseValues(Table& table)
        : position(table.find("position")),
          scale(table.find("scale")),
          turning(table.find_one_of({"rotation", "quaternion", "look_at", "direction"})) {}
};

struct Motion {
    Track position;
    Track scale;
    Track turning;
    const Value* first_turning = nullptr;  ///< Its key says what the turning track holds

    [[nodiscard]] bool turns_by(std::string_view key) const {
        return first_turning != nullptr && first_turning->key == key;
    }
};

Quaternion to_quaternion(const glm::dquat& rotation) {
    return {rotation.x, rotation.y, rotation.z, rotation.w};
}

Quaternion from_degrees(dvec3 degrees) {
    return to_quaternion(glm::dquat(radians(degrees)));
}

Quaternion rotation_at(const Motion& motion, double time) {
    const dvec4 value = motion.turning.at(time);
    if (motion.turns_by("quaternion")) {
        return to_quaternion(normalize(glm::dquat::wxyz(value.w, value.x, value.y, value.z)));
    }
    if (motion.turns_by("look_at") || motion.turns_by("direction")) {
        const Double3 from = motion.turns_by("look_at") ? to_array(dvec3(motion.position.at(time))) : Double3{};
        if (from == to_array(dvec3(value))) {
            motion.first_turning->refuse("gives no direction to face, at {} seconds", time);
        }
        return to_quaternion(quat_cast(to_glm(look_at(from, to_array(dvec3(value)), 0).world_from_camera)));
    }
    return from_degrees(value);
}

void add_key(Track& track, double time, dvec4 value) {
    track.times.push_back(time);
    track.values.push_back(value);
}

void add_turning(Motion& motion, double time, const Value& value) {
    if (motion.first_turning == nullptr) {
        motion.first_turning = &value;
    } else if (!motion.turns_by(value.key)) {
        value.refuse("cannot follow '{}': all keys must turn in the same way", motion.first_turning->key);
    }
    if (value.key != "quaternion") {
        const Range range = value.key == "rotation" ? allowed::degrees : allowed::coordinate;
        add_key(motion.turning, time, dvec4(value.numbers<3>(range), 0));
        return;
    }
    const dvec4 quaternion = value.numbers<4>(allowed::coordinate);
    if (!std::isnormal(dot(quaternion, quaternion))) {
        value.refuse("must not be zero");
    }
    const bool long_way = !motion.turning.values.empty() && dot(quaternion, motion.turning.values.back()) < 0;
    add_key(motion.turning, time, normalize(long_way ? -quaternion : quaternion));
}

void add_pose(Motion& motion, double time, const PoseValues& pose) {
    if (pose.position != nullptr) {
        add_key(motion.position, time, dvec4(pose.position->numbers<3>(allowed::coordinate), 0));
    }
    if (pose.scale != nullptr) {
        add_key(motion.scale, time,
                pose.scale->is<double>() ? dvec4(pose.scale->number(allowed::coordinate))
                                         : dvec4(pose.scale->numbers<3>(allowed::coordinate), 0));
    }
    if (pose.turning != nullptr) {
        add_turning(motion, time, *pose.turning);
    }
}

Motion read_keys(const Value& keys) {
    Motion motion;
    double earliest = 0;
    for (const Value& key : keys.list()) {
        Table table(key);
        const Value& time = table.require("time");
        const double seconds = time.number(allowed::seconds);
        if (seconds < earliest) {
            time.refuse("must be later than the time of the key before");
        }
        earliest = seconds + least_time_between_keys;
        add_pose(motion, seconds, PoseValues(table));
        table.finish();
    }
    return motion;
}

Motion read_motion(Table& entry) {
    Motion own;
    add_pose(own, 0, PoseValues(entry));
    const Value* keys = entry.find("keys");
    Motion motion = keys != nullptr ? read_keys(*keys) : Motion{};
    if (motion.first_turning == nullptr) {
        motion.first_turning = own.first_turning;
    }
    const Interpolation interpolation =
        entry.choice("interpolation", Interpolation::cubic, {"step", "linear", "smooth"});
    const auto complete = [&](Track Motion::* property, double neutral) {
        Track& track = motion.*property;
        if (track.times.empty()) {
            add_key(track, 0, (own.*property).values.empty() ? dvec4(neutral) : (own.*property).values.front());
        }
        track.interpolation = interpolation;
    };
    complete(&Motion::position, 0);
    complete(&Motion::scale, 1);
    complete(&Motion::turning, 0);
    return motion;
}

double samples_between(const Motion& motion, double start, double end) {
    const Interpolation interpolation = motion.turning.interpolation;
    if (interpolation == Interpolation::step ||
        (interpolation == Interpolation::linear && motion.turns_by("quaternion"))) {
        return 1;
    }
    const double degrees = motion.turns_by("rotation") ? distance(motion.turning.at(start), motion.turning.at(end)) : 0;
    return std::ceil(std::max(std::min((end - start) * turn_samples_per_second, most_samples_for_time),
                              degrees / degrees_per_sample));
}

AnimationChannel rotation_channel(const Motion& motion, Builder& builder) {
    std::vector<double> times = motion.turning.times;
    if (motion.turns_by("look_at")) {
        times.clear();
        std::ranges::set_union(motion.turning.times, motion.position.times, std::back_inserter(times));
    }
    const bool steps = motion.turning.interpolation == Interpolation::step;
    AnimationChannel channel{.node = 0,
                             .property = AnimatedProperty::rotation,
                             .interpolation = steps ? Interpolation::step : Interpolation::linear};
    const auto sample = [&](double time) {
        channel.times.push_back(time);
        channel.values.append_range(rotation_at(motion, time));
    };
    for (std::size_t key = 0; key + 1 < times.size(); ++key) {
        const double samples = samples_between(motion, times[key], times[key + 1]);
        builder.animation_keys.spend(samples, *motion.first_turning);
        for (int step = 0; step < samples; ++step) {
            sample(std::lerp(times[key], times[key + 1], step / samples));
        }
    }
    sample(times.back());
    return channel;
}

/// The node at its place, with its keyframes.
Part read_placed(Table& entry, Node node, Builder& builder) {
    if (const Value* matrix = entry.find("matrix")) {
        for (const std::string_view key :
             {"position", "scale", "rotation", "quaternion", "look_at", "direction", "keys"}) {
            entry.find_one_of({"matrix", key});
        }
        Matrix4& numbers = node.matrix.emplace();
        std::ranges::transform(matrix->list(16, 16), numbers.begin(),
                               [](const Value& number) { return number.number(allowed::coordinate); });
        if (numbers[3] != 0 || numbers[7] != 0 || numbers[11] != 0 || numbers[15] != 1) {
            matrix->refuse("must be given column by column, with 0, 0, 0, 1 as its last row");
        }
        return {.nodes = {std::move(node)}};
    }
    const Motion motion = read_motion(entry);
    node.translation = to_array(dvec3(motion.position.at(0)));
    node.scale = to_array(dvec3(motion.scale.at(0)));
    node.rotation = rotation_at(motion, 0);

    Animation animation{.name = "keyframes", .playing = true};
    if (motion.position.moves()) {
        animation.channels.push_back(motion.position.channel(AnimatedProperty::translation));
    }
    if (motion.scale.moves()) {
        animation.channels.push_back(motion.scale.channel(AnimatedProperty::scale));
    }
    if (motion.turning.moves() || (motion.turns_by("look_at") && motion.position.moves())) {
        animation.channels.push_back(rotation_channel(motion, builder));
    }
    Part part{.nodes = {std::move(node)}};
    if (!animation.channels.empty()) {
        part.animations.push_back(std::move(animation));
    }
    return part;
}

/// Two nodes that carry the second one's children around an upright axis.
Part read_turntable(const Value& value, const Value* target, Builder& builder) {
    Table table(value);
    const double seconds = table.require("seconds").number({0.001, allowed::seconds.most});
    const double turns = table.number("turns", 1, {-1e4, 1e4});
    const bool has_target = target != nullptr;
    const dvec3 center =
        table.numbers("center", has_target ? target->numbers<3>(allowed::coordinate) : dvec3(0), allowed::coordinate);
    table.finish();

    // Quaternions blend at a constant speed, but by the shorter way.
    const double quarters = std::max(std::ceil(4 * std::abs(turns)), 1.0);
    builder.animation_keys.spend(quarters, value);
    AnimationChannel channel{.node = 0, .property = AnimatedProperty::rotation};
    for (int quarter = 0; quarter <= quarters; ++quarter) {
        channel.times.push_back(seconds * std::abs(turns) * quarter / quarters);
        channel.values.append_range(from_degrees({0, 360 * turns * quarter / quarters, 0}));
    }
    return {.nodes = {{.translation = to_array(center)}, {.parent = 0, .translation = to_array(-center)}},
            .animations = {{.name = "keyframes", .channels = {std::move(channel)}, .playing = true}}};
}

/// parent_from_copy for each copy.
std::vector<dmat4> read_copies(const Value& repeats, Builder& builder) {
    std::vector<dmat4> copies{dmat4(1)};
    for (const Value& repeat : repeats.one_or_list()) {
        Table table(repeat);
        const int count = table.require("count").whole_number({1, 1e9});
        const dvec3 step = table.numbers("step", dvec3(0), allowed::coordinate);
        const dvec3 turn = table.numbers("turn", dvec3(0), allowed::degrees);
        table.finish();
        builder.nodes.spend(static_cast<double>(copies.size()) * count, repeat);

        std::vector<dmat4> more;
        more.reserve(copies.size() * count);
        for (int index = 0; index < count; ++index) {
            const double times = index;
            const dmat4 moved = compose(to_array(step * times), from_degrees(turn * times), {1, 1, 1});
            std::ranges::transform(copies, std::back_inserter(more), [&](const dmat4& copy) { return moved * copy; });
        }
        copies = std::move(more);
    }
    return copies;
}

}  // namespace

void place(Table& entry, Node node, const Part& children, Part& into, Builder& builder) {
    if (const Value* name = entry.find("name")) {
        node.name = name->text();
    }
    node.indirect = entry.boolean("indirect", true);
    const Part placed = read_placed(entry, std::move(node), builder);
    const Value* repeats = entry.find("repeat");
    const Value* turning = entry.find("turntable");
    const Part turntable = turning != nullptr ? read_turntable(*turning, entry.find("look_at"), builder) : Part{};
    entry.finish();

    const auto add_copy = [&](Index parent) {
        if (turning != nullptr) {
            builder.append(turntable, parent, into, entry.value());
            parent = static_cast<Index>(into.nodes.size() - 1);
        }
        const auto copy = static_cast<Index>(into.nodes.size());
        builder.append(placed, parent, into, entry.value());
        builder.append(children, copy, into, entry.value());
    };
    if (repeats == nullptr) {
        add_copy(none);
        return;
    }
    for (const dmat4& parent_from_copy : read_copies(*repeats, builder)) {
        add_copy(add(into.nodes, Node{.matrix = to_array(parent_from_copy)}));
    }
}

}  // namespace dapple::scene_file
