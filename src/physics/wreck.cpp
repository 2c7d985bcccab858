// From a blow to the fall of the pieces.
#include <algorithm>

#include "dapple/landscape.h"
#include "physics/dice.h"
#include "physics/wreckage.h"
#include "scene/pose.h"
#include "scene/transform.h"

namespace dapple {
namespace {

/// No plant's crown reaches further from its stem.
constexpr double widest_plant = 30;
constexpr int ground_cells = 96;
constexpr std::size_t most_obstacle_triangles = 500'000;

/// The share of a blow's speed with which pieces also burst away from it, and scatter.
constexpr float bursting = 0.25F;

WorldBounds box_in_world(const Bounds& bounds, const dmat4& world_from_box) {
    WorldBounds placed;
    for (int corner = 0; corner < 8; ++corner) {
        placed.grow(dvec3(world_from_box * dvec4(bounds.corner(corner), 1)));
    }
    return placed;
}

bool overlaps(const WorldBounds& one, const WorldBounds& other) {
    return glm::all(glm::lessThanEqual(one.lower, other.upper)) && glm::all(glm::lessThanEqual(other.lower, one.upper));
}

/// To the nearest piece's box. Among those that hold the point, the nearest centre wins.
double distance_to(const Wreck& wreck, const WreckKind& kind) {
    constexpr double tie_break = 1e-6;
    const dvec3 point = to_glm(wreck.blow.point);
    double nearest = forever;
    for (const CutPiece& piece : kind.pieces) {
        Bounds bounds;
        std::ranges::for_each(piece.hull, [&](const vec3& corner) { bounds.grow(piece.center + corner); });
        const WorldBounds box = box_in_world(bounds, wreck.world_from_whole);
        nearest = std::min(nearest, glm::distance(point, glm::clamp(point, box.lower, box.upper)) +
                                        tie_break * glm::distance(point, box.center()));
    }
    return std::isnormal(glm::determinant(wreck.world_from_whole)) ? nearest : forever;
}

std::optional<Wreck> nearest_target(const Blow& blow, const Scene& scene, const Pose& pose, const Wreckage& wreckage) {
    std::optional<Wreck> nearest;
    double least = blow.radius;
    const auto consider = [&](const Wreck& wreck) {
        const bool is_whole = std::ranges::none_of(wreckage.wrecks, [&](const Wreck& earlier) {
            return earlier.node == wreck.node && earlier.plant == wreck.plant;
        });
        const double distance = distance_to(wreck, wreckage.kinds[wreck.kind]);
        if (is_whole && distance < least) {
            least = distance;
            nearest = wreck;
        }
    };
    for (Index index = 0; index < std::ssize(wreckage.nodes); ++index) {
        const BreakableNode& node = wreckage.nodes[index];
        consider({.blow = blow, .kind = node.kind, .node = index, .world_from_whole = pose.world_from_node[node.node]});
    }
    if (!wreckage.plant_kinds.empty() && scene.landscape->terrain) {
        for (const PlacedThing& thing : LandscapeSurvey(scene, blow.time)
                                            .things_near({blow.point[0], blow.point[2]}, blow.radius + widest_plant)) {
            if (const auto kind = wreckage.plant_kinds.find({thing.species, thing.mesh});
                kind != wreckage.plant_kinds.end()) {
                consider({.blow = blow,
                          .kind = kind->second,
                          .plant = thing.id,
                          .world_from_whole = to_glm(thing.world_from_mesh)});
            }
        }
    }
    return nearest;
}

void add_ground(const Scene& scene, const WorldBounds& reach, const dvec3& origin, std::vector<mat3>& triangles) {
    const LandscapeSurvey survey(scene);
    std::vector<vec3> points;
    for (int row = 0; row <= ground_cells; ++row) {
        for (int column = 0; column <= ground_cells; ++column) {
            const dvec3 place = reach.lower + reach.extent() * dvec3(column, 0, row) / double{ground_cells};
            points.emplace_back(dvec3(place.x, survey.height_at({place.x, place.z}), place.z) - origin);
            if (row > 0 && column > 0) {
                const auto last = points.rbegin();
                triangles.emplace_back(last[0], last[ground_cells + 1], last[1]);
                triangles.emplace_back(last[1], last[ground_cells + 1], last[ground_cells + 2]);
            }
        }
    }
}

void add_obstacle(const Primitive& primitive, const dmat4& world_from_mesh, const WorldBounds& reach,
                  const dvec3& origin, std::vector<mat3>& triangles) {
    for (std::size_t first = 0; first < primitive.indices.size() && triangles.size() < most_obstacle_triangles;
         first += 3) {
        WorldBounds bounds;
        mat3 corners;
        for (int corner = 0; corner < 3; ++corner) {
            const dvec3 point =
                world_from_mesh * dvec4(to_glm(primitive.positions[primitive.indices[first + corner]]), 1);
            bounds.grow(point);
            corners[corner] = point - origin;
        }
        if (overlaps(bounds, reach) && glm::cross(corners[1] - corners[0], corners[2] - corners[0]) != vec3(0)) {
            triangles.push_back(corners);
        }
    }
}

/// All that is firm within reach, as it stands at the blow, but for the wreck itself and others' pieces.
std::vector<mat3> obstacles(const Wreck& wreck, const Scene& scene, const Pose& pose, const Wreckage& wreckage,
                            const WorldBounds& reach) {
    const dvec3 origin = wreck.world_from_whole[3];
    std::vector<mat3> triangles;
    if (scene.landscape && scene.landscape->terrain) {
        add_ground(scene, reach, origin, triangles);
    }
    std::vector<bool> is_left_out(scene.nodes.size());
    for (const AnimationChannel& channel : scene.animations[wreckage.animation].channels) {
        is_left_out[channel.node] = is_left_out[channel.node] || channel.property == AnimatedProperty::rotation;
    }
    for (const Index node :
         wreck.node != none ? std::span(wreckage.nodes[wreck.node].shown_by) : std::span<const Index>()) {
        is_left_out[node] = true;
    }
    std::map<const Primitive*, Bounds> known_bounds;
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        const Node& node = scene.nodes[index];
        if (node.mesh == none || node.skin != none || is_left_out[index]) {
            continue;
        }
        for (const Primitive& primitive : scene.meshes[node.mesh].primitives) {
            const auto [bounds, is_new] = known_bounds.try_emplace(&primitive);
            for (const Float3& position : is_new ? std::span(primitive.positions) : std::span<const Float3>()) {
                bounds->second.grow(to_glm(position));
            }
            for (const Matrix4& copy :
                 node.instances.empty() ? std::span(&identity_matrix, 1) : std::span(node.instances)) {
                const dmat4 placed = pose.world_from_node[index] * to_glm(copy);
                if (!is_flimsy(scene.materials[primitive.material]) &&
                    overlaps(box_in_world(bounds->second, placed), reach)) {
                    add_obstacle(primitive, placed, reach, origin, triangles);
                }
            }
        }
    }
    return triangles;
}

std::vector<TumblingBody> bodies_of(const Wreck& wreck, const WreckKind& kind, float size, uint seed) {
    Node whole{.matrix = to_array(wreck.world_from_whole)};
    decompose(whole);
    const vec3 struck_at = to_glm(wreck.blow.point) - to_glm(whole.translation);
    const vec3 velocity = to_glm(wreck.blow.velocity);
    Dice dice(seed);
    std::vector<TumblingBody> bodies;
    for (const CutPiece& piece : kind.pieces) {
        TumblingBody& body = bodies.emplace_back();
        body.start = {mat3(wreck.world_from_whole) * piece.center, whole.rotation};
        for (const vec3& point : piece.hull) {
            body.hull.push_back(point * vec3(to_glm(whole.scale)));
            body.is_rooted |= wreck.node == none && (piece.center + point).y <= 0;
        }
        const vec3 away = body.start.position - struck_at;
        const float nearness = 1 / (1 + 3 * glm::length(away) / size);
        const float burst = bursting * glm::length(velocity) * nearness;
        body.velocity = velocity * nearness + burst * (away / (glm::length(away) + 1e-6F) + dice.roll_vector());
        body.spin = dice.roll_vector() * (8 * burst / size + 0.3F);
    }
    return bodies;
}

}  // namespace

std::optional<Wreck> wreck_by(const Blow& blow, const Scene& scene, const Wreckage& wreckage, uint seed) {
    const Pose pose = pose_at(scene, blow.time);
    std::optional<Wreck> wreck = nearest_target(blow, scene, pose, wreckage);
    if (!wreck) {
        return std::nullopt;
    }
    const WreckKind& kind = wreckage.kinds[wreck->kind];
    const WorldBounds box = box_in_world(kind.bounds, wreck->world_from_whole);
    const double size = glm::length(box.extent());
    const double speed = glm::length(to_glm(blow.velocity));
    const double range = 1.5 * size + 2 * speed + 0.1 * speed * speed;
    const dvec3 deep(0, 500, 0);  // As far as anything falls in the time
    wreck->poses = std::make_shared<const std::vector<std::vector<BodyPose>>>(
        tumble(bodies_of(*wreck, kind, static_cast<float>(size), seed),
               obstacles(*wreck, scene, pose, wreckage, {box.lower - range - deep, box.upper + range})));
    return wreck;
}

}  // namespace dapple
