#include "shading/lights/local_lights.h"

#include <algorithm>

#include "geometry/directions.h"
#include "geometry/features.h"
#include "scene/light_profile.h"
#include "shading/lights/emitters.h"
#include "shading/lights/light_tree.h"
#include "shading/lights/photometry.h"

namespace dapple {
namespace {

constexpr float pi = std::numbers::pi_v<float>;

/// One tree gives cheaper walks than two, and one with this many more lights is still quick to build in each frame.
constexpr std::size_t most_resting_in_moving_tree = 256;

PointLight lamp_at(const Light& light, const dmat4& place, const vec3& axis, const dvec3& origin) {
    const auto sideways = [&](int column) {
        const vec3 direction(place[column]);
        return pack_direction(direction - axis * glm::dot(direction, axis));
    };
    return {.position = dvec3(place[3]) - origin,
            .radius = light.radius,
            .intensity = to_glm(light.color) * light.intensity,
            .range = std::min(light.range, 1e18F),
            .axis = axis,
            .flags = shadow_flags(light),
            .cone = to_glm(cone_ramp(light)),
            .profile = ABSENT,
            .across = sideways(0),
            .up = sideways(1)};
}

LightBounds bounds_of(const Light& light, const PointLight& lamp, const ProfileTable::Entry& profile) {
    float beam = profile.beam;
    float edge = profile.edge;
    if (light.type == LightType::spot) {
        beam = std::min(beam, light.inner_cone);
        edge = std::min(edge, light.outer_cone);
    }
    return {.box = {lamp.position - lamp.radius, lamp.position + lamp.radius},
            .axis = lamp.axis,
            .spread = beam,
            .cone = edge - beam,
            .intensity = luminance(lamp.intensity) * profile.factor};
}

template <typename Item>
void overwrite(FrameGraph& graph, const Buffer<Item>& buffer, std::span<const Item> items, uint first) {
    if (!items.empty()) {
        graph.update(buffer, items, first);
    }
}

}  // namespace

uint shadow_flags(const Light& light) {
    return (light.casts_shadows ? LIGHT_CASTS_SHADOWS : 0) |
           (light.shadow_method == ShadowMethod::traced ? LIGHT_SHADOW_TRACED : 0) |
           (light.shadow_method == ShadowMethod::mapped ? LIGHT_SHADOW_MAPPED : 0);
}

LocalLights::LocalLights(FrameGraph& graph, const Geometry& placed, const Pose& pose)
    : emitters(find_emitters(placed)), geometry(&placed), profile_table(placed.scene.light_profiles) {
    host_first_trails.resize(emitters.empty() ? 0 : placed.instance_buffer.count, ABSENT);
    uint trail_count = 0;
    for (const TriangleLight& emitter : emitters) {
        features |= TRIANGLE_LIGHTS | ((emitter.flags & LIGHT_TEXTURED) != 0 ? PATTERNED_LIGHTS : 0);
        if (host_first_trails[emitter.instance] == ABSENT) {
            host_first_trails[emitter.instance] = trail_count;
            trail_count += placed.triangle_count(emitter.instance);
        }
    }
    form_groups();
    const Group& last = groups.back();
    points = graph.persistent<PointLight>(last.first_lamp + last.lamps.size());
    placed_lamps.resize(points.count);
    triangles = graph.persistent<TriangleLight>(emitters.size());
    nodes = graph.persistent<LightNode>(last.first_node + last.most_nodes());
    first_trails = graph.upload(host_first_trails);
    trails = graph.upload(std::vector<uint>(trail_count));
    profiles = graph.upload(profile_table.words);
    for (Group& group : groups) {
        place(graph, pose, group);
    }
}

void LocalLights::form_groups() {
    const Scene& scene = geometry->scene;
    Group resting;
    Group moving{.moves = true};
    for (Index node = 0; node < std::ssize(scene.nodes); ++node) {
        const Index light = scene.nodes[node].light;
        if (light != none && scene.lights[light].type != LightType::directional) {
            features |= POINT_LIGHTS | (scene.lights[light].profile != none ? PATTERNED_LIGHTS : 0);
            (geometry->moving[node] ? moving : resting).lamps.push_back(node);
        }
    }
    for (const TriangleLight& emitter : emitters) {
        // Those that rest must come first, but a released instance keeps its place.
        ++(moving.emitter_count > 0 || geometry->placements[emitter.instance].moves ? moving : resting).emitter_count;
    }
    const bool any_moves = !moving.lamps.empty() || moving.emitter_count > 0;
    if (any_moves && resting.lamps.size() + resting.emitter_count > most_resting_in_moving_tree) {
        moving.first_lamp = static_cast<uint>(resting.lamps.size());
        moving.first_emitter = resting.emitter_count;
        moving.first_node = resting.most_nodes();
        groups = {resting, moving};
        features |= TWO_LIGHT_TREES;
    } else {
        resting.lamps.append_range(moving.lamps);
        resting.emitter_count += moving.emitter_count;
        resting.moves = any_moves;
        groups = {resting};
    }
}

void LocalLights::update(FrameGraph& graph, const Pose& pose) {
    if (groups.back().moves) {
        place(graph, pose, groups.back());
    }
}

void LocalLights::place(FrameGraph& graph, const Pose& pose, Group& group) {
    std::vector<LightBounds> bounds;
    place_lamps(graph, pose, group, bounds);
    place_emitters(graph, group, bounds);
    const LightTree tree = build_light_tree(std::move(bounds), group.first_node);
    group.root = tree.root;
    overwrite<LightNode>(graph, nodes, tree.nodes, group.first_node);
    if (group.emitter_count == 0) {
        return;
    }
    const auto slot_of = [&](uint index) {
        return host_first_trails[emitters[index].instance] + emitters[index].triangle;
    };
    const uint first_slot = slot_of(group.first_emitter);
    std::vector<uint> own(slot_of(group.first_emitter + group.emitter_count - 1) + 1 - first_slot);
    for (const auto& [index, turns] : tree.triangle_trails) {
        own[slot_of(index) - first_slot] = turns | TRAIL_EXISTS | (group.first_node > 0 ? TRAIL_IN_SECOND_TREE : 0) |
                                           ((emitters[index].flags & LIGHT_CASTS_SHADOWS) == 0 ? TRAIL_SHADOWLESS : 0);
    }
    overwrite<uint>(graph, trails, own, first_slot);
}

void LocalLights::place_lamps(FrameGraph& graph, const Pose& pose, const Group& group,
                              std::vector<LightBounds>& bounds) {
    constexpr ProfileTable::Entry all_round{.start = ABSENT, .beam = pi, .edge = pi, .factor = 1};
    std::vector<PointLight> lamps;
    for (const Index node : group.lamps) {
        const Light& light = geometry->scene.lights[geometry->scene.nodes[node].light];
        const std::optional<vec3> axis = shining_direction(light, pose.world_from_node[node]);
        const ProfileTable::Entry& profile = light.profile == none ? all_round : profile_table.entries[light.profile];
        if (axis && profile.factor > 0) {
            PointLight lamp = lamp_at(light, pose.world_from_node[node], *axis, geometry->origin);
            lamp.profile = profile.start;
            bounds.push_back(bounds_of(light, lamp, profile));
            bounds.back().leaf = LEAF_POINT | (group.first_lamp + static_cast<uint>(lamps.size()));
            lamps.push_back(lamp);
        }
    }
    overwrite<PointLight>(graph, points, lamps, group.first_lamp);
    lamps.resize(group.lamps.size());
    std::ranges::copy(lamps, placed_lamps.begin() + group.first_lamp);
}

void LocalLights::place_emitters(FrameGraph& graph, const Group& group, std::vector<LightBounds>& bounds) {
    for (uint index = group.first_emitter; index < group.first_emitter + group.emitter_count; ++index) {
        TriangleLight& emitter = emitters[index];
        const mat3& corners = emitter.corners = world_corners(*geometry, emitter.instance, emitter.triangle);
        const dvec3 area_normal = glm::cross(dvec3(corners[1] - corners[0]), dvec3(corners[2] - corners[0])) / 2.0;
        const float intensity = luminance(emitter.radiance) * static_cast<float>(glm::length(area_normal));
        if (intensity > 0) {
            LightBounds bound{.axis = glm::normalize(area_normal),
                              .spread = (emitter.flags & LIGHT_TWO_SIDED) != 0 ? pi : 0,
                              .cone = pi / 2,
                              .intensity = intensity,
                              .leaf = LEAF_TRIANGLE | index};
            for (int corner = 0; corner < 3; ++corner) {
                bound.box.grow(corners[corner]);
            }
            bounds.push_back(bound);
        }
    }
    overwrite<TriangleLight>(graph, triangles, std::span(emitters).subspan(group.first_emitter, group.emitter_count),
                             group.first_emitter);
}

LightTable read(const LocalLights& lights) {
    return {.points = read(lights.points),
            .triangles = read(lights.triangles),
            .nodes = read(lights.nodes),
            .first_trails = read(lights.first_trails),
            .trails = read(lights.trails),
            .profiles = read(lights.profiles),
            .tree = lights.groups.front().root,
            .second_tree = lights.groups.size() > 1 ? lights.groups.back().root : LightRoot{}};
}

}  // namespace dapple
