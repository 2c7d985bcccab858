#include "scene/volumes.h"

#include <algorithm>

#include "base/blend_settings.h"

namespace dapple {
namespace {

/// 1 inside the box, easing to 0 at its blend distance.
double influence(const Volume& volume, const dmat4& world_from_box, const dvec3& point) {
    const dmat3 axes(world_from_box);
    if (!std::isnormal(determinant(axes))) {
        return 0;
    }
    const dvec3 within = inverse(axes) * (point - dvec3(world_from_box[3]));
    const dvec3 half_size = to_glm(volume.size) / 2.0;
    const double distance = length(axes * (within - clamp(within, -half_size, half_size)));
    if (distance == 0) {
        return 1;
    }
    return distance < volume.blend_distance ? 1 - glm::smoothstep(0.0, volume.blend_distance, distance) : 0;
}

}  // namespace

Settings settings_at(const Scene& scene, const Pose& pose, const dvec3& camera, const Settings& settings) {
    std::vector<std::pair<const Volume*, double>> near;
    for (const Volume& volume : scene.volumes) {
        if (const double share = influence(volume, pose.world_from_node[volume.node], camera); share > 0) {
            near.emplace_back(&volume, share);
        }
    }
    std::ranges::stable_sort(near, {}, [](const auto& entry) { return entry.first->priority; });

    Settings result = settings;
    for (const auto& [volume, share] : near) {
        Settings inside = result;
        for (const auto& [key, value] : volume->settings) {
            inside.set(key, value);
        }
        result = blend(result, inside, share);
    }
    // The caller turns this off to keep motion blur out of radiance files.
    result.reference_shutter = settings.reference_shutter;
    return result;
}

}  // namespace dapple
