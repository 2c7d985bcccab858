#include "trace/embree/scenes.h"

#include <tbb/parallel_for.h>

#include <algorithm>

namespace dapple::trace {
namespace {

void set_transform(RTCGeometry geometry, const mat4x3& transform) {
    rtcSetGeometryTransform(geometry, 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, &transform);
    rtcCommitGeometry(geometry);
}

}  // namespace

EmbreeScenes::EmbreeScenes(const World& world)
    : has_single_sided(std::ranges::any_of(world.shapes, &Shape::single_sided)), shapes(world.shapes.size()) {
    tbb::parallel_for(std::size_t{0}, shapes.size(), [&](std::size_t at) { shapes[at] = build(world.shapes[at]); });
    for (const uint shape : world.merged) {
        roots.push_back({shapes[shape].scene.get(), world.shapes[shape].mask, shape});
    }
    if (!world.fixed.empty()) {
        add_top_level(world, world.fixed, RTC_BUILD_QUALITY_MEDIUM);
        rtcCommitScene(roots.back().scene);
    }
    if (world.geometry.crowd) {
        // At low quality each geometry keeps a tree of its own, and only those that change are built again.
        crowd_root = roots.size();
        roots.push_back({top_levels.emplace_back(new_scene(RTC_BUILD_QUALITY_LOW)).get(), MASK_SOLID});
        rtcCommitScene(roots.back().scene);
    }
    if (!world.moving.empty()) {
        add_top_level(world, world.moving, RTC_BUILD_QUALITY_LOW);
    }
    embree::check(device.get());
}

embree::Owner<RTCScene> EmbreeScenes::new_scene(RTCBuildQuality quality) const {
    embree::Owner<RTCScene> scene(rtcNewScene(device.get()));
    rtcSetSceneFlags(scene.get(),
                     RTC_SCENE_FLAG_ROBUST | RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS |
                         (quality == RTC_BUILD_QUALITY_LOW ? RTC_SCENE_FLAG_DYNAMIC : RTC_SCENE_FLAG_NONE));
    rtcSetSceneBuildQuality(scene.get(), quality);
    return scene;
}

EmbreeScenes::ShapeScene EmbreeScenes::build(const Shape& shape) const {
    ShapeScene result{.scene = new_scene(shape.deforms() ? RTC_BUILD_QUALITY_LOW : RTC_BUILD_QUALITY_HIGH),
                      .first_position = shape.first_position,
                      .is_stock = shape.is_stock};
    // Embree reads the last vertex as four floats.
    result.positions.reserve(shape.positions.size() + 1);
    result.positions.assign(shape.positions.begin(), shape.positions.end());
    result.positions.emplace_back(0);
    for (uint index = 0; index < shape.batches.size(); ++index) {
        const Batch& batch = shape.batches.at(index);
        result.first_sources.at(index) = batch.first_source;
        if (batch.triangles.empty()) {
            continue;
        }
        const embree::Owner<RTCGeometry> geometry(rtcNewGeometry(device.get(), RTC_GEOMETRY_TYPE_TRIANGLE));
        rtcSetSharedGeometryBuffer(geometry.get(), RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                   result.positions.data(), 0, sizeof(vec3), shape.positions.size());
        void* indices = rtcSetNewGeometryBuffer(geometry.get(), RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                                sizeof(uvec3), batch.triangles.size());
        embree::check(device.get());
        std::ranges::copy(batch.triangles, static_cast<uvec3*>(indices));
        rtcSetGeometryMask(geometry.get(), shape.mask);
        rtcSetGeometryEnableFilterFunctionFromArguments(geometry.get(), index == Shape::tested);
        if (shape.deforms()) {
            rtcSetGeometryBuildQuality(geometry.get(), RTC_BUILD_QUALITY_REFIT);
        }
        rtcCommitGeometry(geometry.get());
        rtcAttachGeometryByID(result.scene.get(), geometry.get(), index);
        result.geometries.push_back(geometry.get());
    }
    // A deforming shape is first built in its pose.
    if (!shape.deforms()) {
        rtcCommitScene(result.scene.get());
    }
    embree::check(device.get());
    return result;
}

void EmbreeScenes::add_top_level(const World& world, const std::vector<Object>& objects, RTCBuildQuality quality) {
    Root root{.scene = top_levels.emplace_back(new_scene(quality)).get(), .objects = objects};
    for (uint index = 0; index < objects.size(); ++index) {
        const Object& object = objects[index];
        const embree::Owner<RTCGeometry> geometry(rtcNewGeometry(device.get(), RTC_GEOMETRY_TYPE_INSTANCE));
        rtcSetGeometryInstancedScene(geometry.get(), shapes[object.shape].scene.get());
        rtcSetGeometryMask(geometry.get(), world.shapes[object.shape].mask);
        set_transform(geometry.get(), world.world_from_shape(object));
        rtcAttachGeometryByID(root.scene, geometry.get(), index);
        root.mask |= world.shapes[object.shape].mask;
    }
    roots.push_back(std::move(root));
}

void EmbreeScenes::deform(ShapeScene& shape, std::span<const vec3> positions) const {
    std::ranges::copy(positions.subspan(shape.first_position, shape.positions.size() - 1), shape.positions.begin());
    for (RTCGeometry geometry : shape.geometries) {
        rtcUpdateGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0);
        rtcCommitGeometry(geometry);
    }
    rtcCommitScene(shape.scene.get());
    embree::check(device.get());
}

void EmbreeScenes::update(std::span<const mat4x3> transforms, std::span<const vec3> positions) {
    tbb::parallel_for(std::size_t{0}, shapes.size(), [&](std::size_t index) {
        if (shapes[index].first_position != ABSENT && !shapes[index].is_stock) {
            deform(shapes[index], positions);
        }
    });
    RTCScene top_level = roots.back().scene;
    for (uint index = 0; index < transforms.size(); ++index) {
        RTCGeometry geometry = rtcGetGeometry(top_level, index);
        if (transforms[index] == mat4x3(0)) {
            rtcDisableGeometry(geometry);
        } else {
            rtcEnableGeometry(geometry);
            set_transform(geometry, transforms[index]);
        }
    }
    rtcCommitScene(top_level);
    embree::check(device.get());
}

}  // namespace dapple::trace
