#include "render/living/living.h"

#include <algorithm>

#include "geometry/features.h"
#include "render/particles/particles.h"

namespace dapple {
namespace {

/// Gives the instances of ruined nodes their other material. Only those in `ruined` can have had it.
bool ruin_objects(FrameGraph& graph, Geometry& geometry, double time, std::vector<Index>& ruined) {
    const Scene& scene = geometry.scene;
    std::vector<Index> roots;
    for (const Ruin& ruin : scene.effects ? std::span(scene.effects->ruins) : std::span<const Ruin>()) {
        if (ruin.node != none && ruin.start <= time) {
            roots.push_back(ruin.node);
        }
    }
    if (roots.empty() && ruined.empty()) {
        return false;
    }
    std::vector<bool> is_ruined(scene.nodes.size());
    for (const Index root : roots) {
        is_ruined[root] = true;
    }
    std::vector<Index> now;
    for (Index node = 0; node < std::ssize(scene.nodes); ++node) {
        const Index parent = scene.nodes[node].parent;
        is_ruined[node] = is_ruined[node] || (parent != none && is_ruined[parent]);
        if (is_ruined[node]) {
            now.push_back(node);
        }
    }

    bool changed = false;
    const auto show = [&](Index node) {
        for (const uint index : geometry.instances_of(node)) {
            const Placement& placement = geometry.placements[index];
            const Index own = geometry.parts[placement.part].source->material;
            const Index other = scene.materials[own].ruined;
            const auto shown = static_cast<uint>(is_ruined[placement.node] && other != none ? other : own);
            if (std::exchange(geometry.instances[index].material, shown) != shown) {
                graph.update(geometry.instance_buffer, std::span<const Instance>(&geometry.instances[index], 1), index);
                changed = true;
            }
        }
    };
    std::ranges::for_each(ruined, show);
    std::ranges::for_each(now, show);
    ruined = std::move(now);
    return changed;
}

}  // namespace

bool follow_living_world(FrameGraph& graph, DeviceScene& world, double time, const dvec3& camera,
                         const Settings& settings) {
    const Scene& scene = world.geometry.scene;
    bool changed = world.lights.follow_weather(graph, weather_under(scene, settings), time, camera);
    changed |= world.materials->follow(graph, scene, {time, world.geometry.origin, camera}, settings);
    changed |= ruin_objects(graph, world.geometry, time, world.materials->ruined_nodes);
    return changed;
}

bool needs_camera_hits(const Context& frame) {
    return (frame.graph.features() & (MEDIA | LIVE_MATERIALS)) != 0 ||
           !particle_effects(frame.world, frame.settings).empty();
}

}  // namespace dapple
