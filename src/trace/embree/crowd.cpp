// The crowd in Embree, which has one level of instancing: each plot is an array of instances in one scene.
#include <tbb/parallel_for.h>

#include <algorithm>

#include "trace/embree/scenes.h"

namespace dapple::trace {
namespace {

/// Embree's boxes around instances are not robust, so a ray along a tile's edge could miss it and its neighbour too.
/// Two triangles of no area stretch a tile's box to its plot's, which has room to spare.
void stretch_bounds(RTCDevice device, RTCScene tile, const Bounds& bounds, bool has_been_stretched) {
    constexpr uint after_the_batches = 2;
    const embree::Owner<RTCGeometry> geometry(rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE));
    void* corners =
        rtcSetNewGeometryBuffer(geometry.get(), RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(vec3), 2);
    void* triangles =
        rtcSetNewGeometryBuffer(geometry.get(), RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, sizeof(uvec3), 2);
    embree::check(device);
    std::ranges::copy(std::array{bounds.lower, bounds.upper}, static_cast<vec3*>(corners));
    std::ranges::copy(std::array{uvec3(0), uvec3(1)}, static_cast<uvec3*>(triangles));
    rtcSetGeometryMask(geometry.get(), 0);
    rtcCommitGeometry(geometry.get());
    if (has_been_stretched) {
        rtcDetachGeometry(tile, after_the_batches);
    }
    rtcAttachGeometryByID(tile, geometry.get(), after_the_batches);
}

}  // namespace

embree::Owner<RTCGeometry> EmbreeScenes::plot_geometry(const CrowdState& crowd, const ShownPlot& plot,
                                                       std::vector<Object>& objects) const {
    objects.clear();
    for (std::size_t member = 0; member < plot.plot->members.size(); ++member) {
        if (const uint slot = plot.slot(member); crowd.choices[slot].mesh != ABSENT) {
            objects.push_back(
                {crowd.choices[slot].mesh, crowd.first_instance + (slot * crowd.stock->parts_per_member)});
        }
    }
    if (objects.empty()) {
        return nullptr;
    }
    embree::Owner<RTCGeometry> geometry(rtcNewGeometry(device.get(), RTC_GEOMETRY_TYPE_INSTANCE_ARRAY));
    auto* transforms =
        static_cast<mat4x3*>(rtcSetNewGeometryBuffer(geometry.get(), RTC_BUFFER_TYPE_TRANSFORM, 0,
                                                     RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, sizeof(mat4x3), objects.size()));
    auto* numbers = static_cast<uint*>(rtcSetNewGeometryBuffer(geometry.get(), RTC_BUFFER_TYPE_INDEX, 0,
                                                               RTC_FORMAT_UINT, sizeof(uint), objects.size()));
    embree::check(device.get());
    std::vector<RTCScene> scenes;
    std::vector<uint> places(crowd.stock->meshes.size(), ABSENT);
    for (std::size_t index = 0; index < objects.size(); ++index) {
        uint& place = places[objects[index].shape];
        if (place == ABSENT) {
            place = static_cast<uint>(scenes.size());
            scenes.push_back(shapes[objects[index].shape].scene.get());
        }
        numbers[index] = place;
        transforms[index] = crowd.instances[objects[index].first_instance].world_from_mesh;
    }
    rtcSetGeometryInstancedScenes(geometry.get(), scenes.data(), scenes.size());
    rtcSetGeometryMask(geometry.get(), MASK_SOLID);
    rtcCommitGeometry(geometry.get());
    return geometry;
}

void EmbreeScenes::follow_crowd(const CrowdState& crowd) {
    const Crowd::Plots& plots = *crowd.plots;
    Root& root = roots[crowd_root];
    root.plots.resize(plots.size());
    plot_serials.resize(plots.size());

    std::vector<uint> deformed;
    for (uint mesh = 0; followed_poses != crowd.poses && mesh < crowd.stock->meshes.size(); ++mesh) {
        if (crowd.stock->meshes[mesh].change == StockMesh::Change::posed) {
            deformed.push_back(mesh);
        }
    }
    std::vector<std::size_t> changed;
    for (std::size_t index = 0; index < plots.size(); ++index) {
        const ShownPlot* plot = plots[index].get();
        const std::uint64_t serial = plot != nullptr ? plot->serial : 0;
        const bool is_new = std::exchange(plot_serials[index], serial) != serial;
        const auto has_changed = [&](uint page) {
            return std::ranges::any_of(crowd.choices.subspan(std::size_t{page} * PAGE_SLOTS, PAGE_SLOTS),
                                       [&](const MemberChoice& choice) { return choice.stamp / 2 > followed_updates; });
        };
        if (is_new || (plot != nullptr && std::ranges::any_of(plot->pages, has_changed))) {
            changed.push_back(index);
        }
        if (is_new && plot != nullptr && plot->tile_kind != ABSENT) {
            ShapeScene& tile = shapes[deformed.emplace_back(crowd.stock->kinds[plot->tile_kind].nearest)];
            stretch_bounds(device.get(), tile.scene.get(), plot->plot->bounds, std::exchange(tile.is_stretched, true));
        }
    }
    followed_updates = crowd.updates;
    followed_poses = crowd.poses;

    tbb::parallel_for(std::size_t{0}, deformed.size(),
                      [&](std::size_t at) { deform(shapes[deformed[at]], crowd.positions); });
    for (const std::size_t index : changed) {
        if (!root.plots[index].empty()) {
            rtcDetachGeometry(root.scene, static_cast<uint>(index));
            root.plots[index].clear();
        }
        if (const auto geometry = plots[index] ? plot_geometry(crowd, *plots[index], root.plots[index]) : nullptr) {
            rtcAttachGeometryByID(root.scene, geometry.get(), static_cast<uint>(index));
        }
    }
    rtcCommitScene(root.scene);
    embree::check(device.get());
}

}  // namespace dapple::trace
