#include "shading/lights/lights.h"

#include <algorithm>

#include "geometry/features.h"
#include "shading/lights/emitters.h"
#include "shading/lights/photometry.h"
#include "shading/lights/sky.h"

namespace dapple {
namespace {

constexpr float pi = std::numbers::pi_v<float>;

float versine_of(float angular_diameter) {
    const float sine = std::sin(std::min(angular_diameter, pi) / 4);
    return 2 * sine * sine;
}

/// The node's -Z, or nothing if the node is scaled to nothing, which is how animations switch things off.
std::optional<vec3> facing(const dmat4& world_from_node) {
    const dvec3 back(world_from_node[2]);
    return glm::length(back) > 0 ? std::optional<vec3>(-glm::normalize(back)) : std::nullopt;
}

/// Calls `visit` with each light that shines, its transform, its direction and its flags.
template <typename Visit>
void for_each_light(const Scene& scene, const Pose& pose, Visit visit) {
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        if (scene.nodes[index].light == none) {
            continue;
        }
        const Light& light = scene.lights[scene.nodes[index].light];
        const std::optional<vec3> direction = facing(pose.world_from_node[index]);
        if (direction && luminance(to_glm(light.color)) * light.intensity > 0) {
            visit(light, pose.world_from_node[index], *direction, light.casts_shadows ? LIGHT_CASTS_SHADOWS : 0);
        }
    }
}

}  // namespace

Lights::Lights(FrameGraph& graph, const Geometry& placed, const Pose& pose)
    : geometry(&placed), emitters(find_emitters(placed)) {
    const Scene& scene = placed.scene;
    const Environment fallback = scene.environment ? Environment() : default_environment(placed, emitters);
    const Environment& chosen = scene.environment ? *scene.environment : fallback;
    features = environment.emplace(graph, chosen).features;
    if (chosen.type == EnvironmentType::sky) {
        const dvec3 toward = glm::normalize(to_glm(chosen.toward_sun));
        const vec3 irradiance = sun_irradiance(toward) * chosen.intensity;
        if (luminance(irradiance) > 0) {
            sky_sun = Sun{toward, versine_of(Light().angular_diameter), irradiance, LIGHT_CASTS_SHADOWS | LIGHT_IN_SKY};
            features |= SUN_LIGHTS;
        }
    }

    std::vector<bool> shines(scene.nodes.size());
    for (const TriangleLight& emitter : emitters) {
        features |= TRIANGLE_LIGHTS | ((emitter.flags & LIGHT_TEXTURED) != 0 ? TEXTURED_LIGHTS : 0);
        shines[placed.placements[emitter.instance].node] = true;
    }
    const std::vector<bool> moving = moving_nodes(scene);
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        const Index light = scene.nodes[index].light;
        if (light != none) {
            features |= scene.lights[light].type == LightType::directional ? SUN_LIGHTS : POINT_LIGHTS;
        }
        if (moving[index] && (shines[index] || light != none)) {
            watched_nodes.push_back(static_cast<Index>(index));
        }
    }
    place(graph, pose);
}

std::vector<dmat4> Lights::watched_transforms(const Pose& pose) const {
    std::vector<dmat4> transforms;
    transforms.reserve(watched_nodes.size());
    for (const Index node : watched_nodes) {
        transforms.push_back(pose.world_from_node[node]);
    }
    return transforms;
}

bool Lights::update(FrameGraph& graph, const Pose& pose) {
    const bool moved = watched_transforms(pose) != placed_at;
    if (moved) {
        place(graph, pose);
    }
    return moved;
}

void Lights::place(FrameGraph& graph, const Pose& pose) {
    placed_at = watched_transforms(pose);
    place_suns(graph, pose);
    std::vector<LightBounds> bounds;
    place_lamps(graph, pose, bounds);
    place_emitters(graph, bounds);
    const LightTree tree = build_light_tree(std::move(bounds), emitters.size());
    nodes = graph.upload(tree.nodes);
    upload_trails(graph, tree);
}

void Lights::place_suns(FrameGraph& graph, const Pose& pose) {
    std::vector<Sun> all;
    if (sky_sun) {
        all.push_back(*sky_sun);
    }
    for_each_light(geometry->scene, pose, [&](const Light& light, const dmat4&, const vec3& direction, uint flags) {
        if (light.type == LightType::directional) {
            all.push_back({-direction, versine_of(light.angular_diameter), to_glm(light.color) * light.intensity, flags});
        }
    });
    std::ranges::stable_sort(all, std::greater(), [](const Sun& sun) { return luminance(sun.irradiance); });
    suns = graph.upload(all);
    placed_suns = std::move(all);
}

void Lights::place_lamps(FrameGraph& graph, const Pose& pose, std::vector<LightBounds>& bounds) {
    std::vector<PointLight> lamps;
    for_each_light(geometry->scene, pose, [&](const Light& light, const dmat4& place, const vec3& axis, uint flags) {
        if (light.type == LightType::directional) {
            return;
        }
        PointLight lamp{.position = dvec3(place[3]) - geometry->origin,
                        .radius = light.radius,
                        .intensity = to_glm(light.color) * light.intensity,
                        .range = std::min(light.range, 1e18F),
                        .axis = axis,
                        .flags = flags,
                        .cone = {0, 1}};
        LightBounds bound{.box = {lamp.position - lamp.radius, lamp.position + lamp.radius},
                          .axis = axis,
                          .spread = pi,
                          .cone = pi / 2,
                          .intensity = luminance(lamp.intensity),
                          .leaf = LEAF_POINT | static_cast<uint>(lamps.size())};
        if (light.type == LightType::spot) {
            lamp.cone.x = 1 / std::max(std::cos(light.inner_cone) - std::cos(light.outer_cone), 0.001F);
            lamp.cone.y = -std::cos(light.outer_cone) * lamp.cone.x;
            bound.spread = std::min(light.inner_cone, light.outer_cone);
            bound.cone = light.outer_cone - bound.spread;
        }
        lamps.push_back(lamp);
        bounds.push_back(bound);
    });
    points = graph.upload(lamps);
}

void Lights::place_emitters(FrameGraph& graph, std::vector<LightBounds>& bounds) {
    for (uint index = 0; index < emitters.size(); ++index) {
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
    triangles = graph.upload(emitters);
}

void Lights::upload_trails(FrameGraph& graph, const LightTree& tree) {
    std::vector<uint> firsts(emitters.empty() ? 0 : geometry->instances.size(), ABSENT);
    std::vector<uint> all;
    for (std::size_t index = 0; index < emitters.size(); ++index) {
        const uint instance = emitters[index].instance;
        if (firsts[instance] == ABSENT) {
            firsts[instance] = static_cast<uint>(all.size());
            all.resize(all.size() + geometry->triangle_count(instance));
        }
        all[firsts[instance] + emitters[index].triangle] = tree.triangle_trails[index];
    }
    first_trails = graph.upload(firsts);
    trails = graph.upload(all);
}

LightTable read(const Lights& lights) {
    return {.suns = read(lights.suns),
            .points = read(lights.points),
            .triangles = read(lights.triangles),
            .nodes = read(lights.nodes),
            .first_trails = read(lights.first_trails),
            .trails = read(lights.trails),
            .environment = lights.environment ? read(*lights.environment) : EnvironmentTable{},
            .sun_count = static_cast<uint>(lights.suns.count),
            .node_count = static_cast<uint>(lights.nodes.count)};
}

}  // namespace dapple
