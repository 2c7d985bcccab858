#include "shading/lights/lights.h"

#include <algorithm>

#include "geometry/features.h"
#include "shading/lights/emitters.h"
#include "shading/lights/photometry.h"

namespace dapple {
namespace {

constexpr float pi = std::numbers::pi_v<float>;

float versine_of(float angular_diameter) {
    const float sine = std::sin(std::min(angular_diameter, pi) / 4);
    return 2 * sine * sine;
}

}  // namespace

Lights::Lights(FrameGraph& graph, const Geometry& placed, const Pose& pose, const Lights* same_sky)
    : geometry(&placed), local(graph, placed, pose) {
    const Scene& scene = placed.scene;
    std::vector<bool> shines(scene.nodes.size());
    for (const TriangleLight& emitter : local.emitters) {
        shines[placed.placements[emitter.instance].node] = true;
    }
    for (Index node = 0; node < std::ssize(scene.nodes); ++node) {
        const Index light = scene.nodes[node].light;
        if (light != none && scene.lights[light].type == LightType::directional) {
            sun_nodes.push_back(node);
        }
        if (placed.moving[node] && (shines[node] || light != none)) {
            watched_nodes.push_back(node);
        }
    }
    placed_at = watched_transforms(pose);
    aim_lamp_suns(pose);
    if (same_sky != nullptr) {
        share_environment(graph, *same_sky);
    } else {
        fallback = scene.environment ? Environment() : default_environment(placed, local.emitters);
        follow_environment(graph, true);
    }
}

void Lights::follow_environment(FrameGraph& graph, bool is_new) {
    const Scene& scene = geometry->scene;
    const Environment& chosen = scene.environment ? *scene.environment : fallback;
    if (is_new || !environment) {
        environment.emplace(graph, chosen);
    } else {
        environment->adjust(chosen);
    }
    // Lights that were copied from these go on with the earlier media.
    shared_media = std::make_shared<Media>(*shared_media);
    MediaConditions conditions = media().conditions();
    conditions.is_sky = chosen.type == EnvironmentType::sky;
    conditions.toward_sun = to_glm(chosen.toward_sun);
    conditions.intensity = chosen.intensity;
    conditions.origin = geometry->origin;
    shared_media->follow(graph, conditions);
    finish_environment(graph);
}

bool Lights::follow_weather(FrameGraph& graph, std::optional<Weather> weather, double time, const dvec3& camera) {
    MediaConditions conditions = media().conditions();
    conditions.weather = std::move(weather);
    conditions.time = time;
    conditions.camera = camera;
    const bool changed = shared_media->follow(graph, conditions);
    keep_up_with_media(graph);
    return changed;
}

void Lights::keep_up_with_media(FrameGraph& graph) {
    if (media_changes != media().changes) {
        const ScopeEnd counted = graph.count_memory_as(MemoryKind::lights);
        finish_environment(graph);
    }
}

void Lights::share_environment(FrameGraph& graph, const Lights& other) {
    environment = other.environment;
    shared_media = other.shared_media;
    fallback = other.fallback;
    finish_environment(graph);
}

void Lights::finish_environment(FrameGraph& graph) {
    features = local.features | (environment ? environment->features : 0) | media().features |
               (media().sky_map ? ENVIRONMENT_MAP : 0) | (media().sun || !sun_nodes.empty() ? SUN_LIGHTS : 0) |
               (distant_scene ? DISTANT_SCENE : 0);
    media_changes = media().changes;
    upload_suns(graph);
}

void Lights::set_distant_scene(const Buffer<vec4>& faces, uint side) {
    distant_scene = faces;
    distant_side = side;
    features |= DISTANT_SCENE;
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
    keep_up_with_media(graph);
    std::vector<dmat4> transforms = watched_transforms(pose);
    if (transforms == placed_at) {
        return false;
    }
    placed_at = std::move(transforms);
    aim_lamp_suns(pose);
    upload_suns(graph);
    local.update(graph, pose);
    return true;
}

void Lights::aim_lamp_suns(const Pose& pose) {
    lamp_suns.clear();
    for (const Index node : sun_nodes) {
        const Light& light = geometry->scene.lights[geometry->scene.nodes[node].light];
        if (const std::optional<vec3> direction = shining_direction(light, pose.world_from_node[node])) {
            lamp_suns.push_back({-*direction, versine_of(light.angular_diameter), to_glm(light.color) * light.intensity,
                                 shadow_flags(light)});
        }
    }
}

void Lights::upload_suns(FrameGraph& graph) {
    std::vector<Sun> all = lamp_suns;
    if (const std::optional<Sun>& sun = media().sun) {
        all.insert(all.begin(), *sun);
    }
    std::ranges::stable_sort(all, std::greater(), [](const Sun& sun) { return luminance(sun.irradiance); });
    suns = graph.upload(all);
    placed_suns = std::move(all);
}

LightTable read(const Lights& lights) {
    LightTable table = read(lights.local);
    table.suns = read(lights.suns);
    table.sun_count = static_cast<uint>(lights.suns.count);
    table.environment = lights.environment ? read(*lights.environment) : EnvironmentTable{};
    if (const Media& media = lights.media(); media.sky_map) {
        table.environment = {.texels = read(media.sky_map), .size = to_glm(media.sky_map_size), .scale = vec3(1)};
    }
    table.media = lights.media().features != 0 ? read(lights.media()) : MediaTable{};
    table.environment.distant_scene = read(lights.distant_scene);
    table.environment.distant_side = lights.distant_side;
    return table;
}

}  // namespace dapple
