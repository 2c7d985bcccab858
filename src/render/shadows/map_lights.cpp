#include "render/shadows/map_lights.h"

#include <algorithm>
#include <ranges>

#include "render/raster/views.h"
#include "shading/lights/photometry.h"

namespace dapple {
namespace {

/// Triangles count as scattered if they fill less than this share of the disc that holds them.
constexpr float scattered_share = 0.1F;

/// The length of the mean normal from which they count as flat.
constexpr float flat_emitter = 0.9F;

/// A flat emitter's map is drawn from this share of its radius in front of it.
constexpr float emitter_clearance = 0.01F;

struct EmitterGroup {
    explicit EmitterGroup(std::vector<const TriangleLight*> members) : triangles(std::move(members)) {
        for (const TriangleLight* triangle : triangles) {
            const mat3& corners = triangle->corners;
            const vec3 across = glm::cross(corners[1] - corners[0], corners[2] - corners[0]) / 2.0F;
            area += glm::length(across);
            light.axis += across;
            light.intensity += triangle->radiance * glm::length(across);
            for (int corner = 0; corner < 3; ++corner) {
                bounds.grow(corners[corner]);
            }
        }
        const BoundingSphere sphere = sphere_around(bounds);
        light.axis /= std::max(area, 1e-30F);
        light.flags = triangles.front()->flags;
        const bool is_flat = glm::length(light.axis) > flat_emitter;
        const bool has_back = is_flat && (light.flags & LIGHT_TWO_SIDED) == 0;
        light.place = sphere.center + light.axis * (has_back ? emitter_clearance * sphere.radius : 0);
        light.spread = sphere.radius * (1 + emitter_clearance);
        const vec3 extent = bounds.extent();
        light.near = is_flat ? 0 : std::max({extent.x, extent.y, extent.z}) * (0.5F + emitter_clearance);
    }

    /// 0 unless it is scattered.
    [[nodiscard]] float urge_to_split() const {
        const bool is_scattered = area < scattered_share * std::numbers::pi_v<float> * light.spread * light.spread;
        return is_scattered && triangles.size() > 1 ? luminance(light.intensity) * light.spread : 0;
    }

    /// Across the middle of its longest side.
    [[nodiscard]] std::array<EmitterGroup, 2> halves() const {
        const vec3 extent = bounds.extent();
        const int axis = extent.x > std::max(extent.y, extent.z) ? 0 : 1 + static_cast<int>(extent.z > extent.y);
        std::vector<const TriangleLight*> all = triangles;
        auto middle = std::ranges::partition(all, [&](const TriangleLight* triangle) {
                          return (triangle->corners * vec3(1.0F / 3))[axis] < bounds.center()[axis];
                      }).begin();
        middle = middle == all.begin() || middle == all.end() ? all.begin() + (std::ssize(all) / 2) : middle;
        return {EmitterGroup({all.begin(), middle}), EmitterGroup({middle, all.end()})};
    }

    std::vector<const TriangleLight*> triangles;
    Bounds bounds;
    float area = 0;
    MapLight light{.kind = MapLightKind::emitter};
};

std::vector<EmitterGroup> emitter_groups(std::span<const TriangleLight> emitters, std::size_t most) {
    std::vector<EmitterGroup> groups;
    const auto of_one_instance = [](const TriangleLight& one, const TriangleLight& next) {
        return one.instance == next.instance;
    };
    for (const auto triangles : emitters | std::views::chunk_by(of_one_instance)) {
        groups.emplace_back(triangles | std::views::transform([](const TriangleLight& one) { return &one; }) |
                            std::ranges::to<std::vector>());
    }
    while (!groups.empty() && groups.size() < most) {
        EmitterGroup& worst = *std::ranges::max_element(groups, {}, &EmitterGroup::urge_to_split);
        if (worst.urge_to_split() == 0) {
            break;
        }
        auto [first, second] = worst.halves();
        worst = std::move(first);
        groups.push_back(std::move(second));
    }
    return groups;
}

}  // namespace

std::vector<MapLight> map_suns(const DeviceScene& world) {
    std::vector<MapLight> lights;
    lights.reserve(world.lights.placed_suns.size());
    for (const Sun& sun : world.lights.placed_suns) {
        lights.push_back({.place = sun.toward, .spread = sun.versine, .flags = sun.flags, .intensity = sun.irradiance});
    }
    return lights;
}

std::vector<MapLight> map_lamps(const DeviceScene& world, const vec3& viewer, bool with_emitters, std::size_t most) {
    std::vector<MapLight> lights;
    for (const PointLight& lamp : world.lights.placed_lamps()) {
        lights.push_back({MapLightKind::lamp, lamp.position, lamp.radius, 0, lamp.flags, lamp.intensity, {}, lamp});
    }
    if (with_emitters) {
        for (const EmitterGroup& group :
             emitter_groups(world.lights.emitters(), most - std::min(most, lights.size()))) {
            lights.push_back(group.light);
        }
    }
    std::erase_if(lights, [](const MapLight& light) { return !(luminance(light.intensity) > 0); });
    std::ranges::stable_sort(lights, std::greater(), [&](const MapLight& light) {
        const vec3 offset = light.place - viewer;
        return luminance(light.intensity) / std::max(glm::dot(offset, offset) + (light.spread * light.spread), 1e-20F);
    });
    return lights;
}

}  // namespace dapple
