#include "render/volumetric/volumetric.h"

#include <algorithm>

#include "geometry/features.h"
#include "render/gather/gather.h"
#include "render/sun/sun.h"
#include "render_shaders.h"

namespace dapple {
namespace {

/// Each slice is a sixth thicker than the last, and this many of them reach to `fog.range`.
constexpr float slice_growth = 0.16F;
constexpr uint shadowed_slices = 40;

/// A small picture gets finer froxels, until it has this many rows of them.
constexpr uint pixels_per_froxel = 8;
constexpr uint least_pixels_per_froxel = 3;
constexpr uint few_rows = 36;
constexpr uint froxels_per_ambient_cell = 4;  // On each axis

/// The samples that history stands for: in a still, under a moving camera, and while the light changes.
struct SampleMemory {
    float still;
    float moving;
    float changing;

    [[nodiscard]] float in(const Context& frame) const {
        return frame.still_frames > 0 ? still : (frame.changing ? changing : moving);
    }
};
constexpr SampleMemory sun_memory{256, 20, 8};
constexpr SampleMemory lamp_memory{256, 20, 3};
constexpr SampleMemory ambient_memory{96, 48, 20};
constexpr SampleMemory cloud_memory{128, 10, 10};

/// As many rows as both allow, and square cells up to a wide picture.
Size grid_over(const Context& frame, uint most_rows, uint pixels_per_cell) {
    constexpr uint widest = 4;
    const Size pixels = frame.sampling.largest;
    const uint rows = std::min(most_rows, divide_up(pixels.height, pixels_per_cell));
    return {std::min(divide_up(rows * pixels.width, pixels.height), widest * most_rows), rows};
}

FroxelGrid froxel_grid(const Context& frame) {
    const uint rows = std::max(frame.sampling.largest.height / pixels_per_froxel, few_rows);
    const Size columns =
        grid_over(frame, std::min(static_cast<uint>(frame.settings.fog_rows), rows), least_pixels_per_froxel);
    const float scale = frame.settings.fog_range / std::expm1(slice_growth * shadowed_slices);
    const auto slices = static_cast<uint>(std::ceil(std::log1p(FARTHEST_MEDIUM / scale) / slice_growth));
    return {uvec3(to_glm(columns), slices), scale, slice_growth};
}

std::size_t count_of(const FroxelGrid& grid) {
    return std::size_t{grid.size.x} * grid.size.y * grid.size.z;
}

}  // namespace

VolumeTable read(const MediaVolume& volume) {
    return {read(volume.sums), read(volume.clouds), volume.grid, to_glm(volume.cloud_size), volume.blown};
}

Signal shade_sun_by_media(const Context& frame, const GBuffer& gbuffer, const Signal& visibility) {
    const Media& media = frame.world.lights.media();
    const std::optional<Sun> sun = key_sun(frame.world);
    if (!visibility || !sun || !(media.has_fog() || media.has_clouds())) {
        return visibility;
    }
    Signal shaded = frame.graph.transient<uvec2>(gbuffer.size.area());
    frame.graph.compute("fog.shadows", shaders::volumetric_shade_sun, gbuffer.size,
                        VolumetricShadeSun{read(media), read(gbuffer), read(visibility), write(shaded), sun->toward,
                                           (sun->flags & LIGHT_CASTS_SHADOWS) != 0 ? UNLIMITED_REACH : 0});
    return shaded;
}

void Volumetrics::LitGrid::advance(FrameGraph& graph, const FroxelGrid& wanted) {
    if (grid.size != wanted.size || grid.scale != wanted.scale) {
        light = {};
    }
    grid = wanted;
    light.advance(graph, count_of(grid));
}

void Volumetrics::light_directly(const Context& frame, const GBuffer& gbuffer, const FroxelGrid& grid) {
    FrameGraph& graph = frame.graph;
    const bool has_lamps = (frame.world.features() & (POINT_LIGHTS | TRIANGLE_LIGHTS | ENVIRONMENT_LIGHT)) != 0 ||
                           frame.world.lights.placed_suns.size() > first_sampled_sun(frame.world);
    const uint variant = (key_sun(frame.world) ? FROXELS_SUN : 0) | (has_lamps ? FROXELS_LAMPS : 0);
    if (variant == 0) {
        direct = {};
        return;
    }
    direct.advance(graph, {uvec3(grid.size.x, grid.size.y, shadowed_slices), grid.scale, grid.growth});
    const std::size_t count = count_of(direct.grid);
    const RayQueue queue{graph.transient<Ray>(count * std::popcount(variant))};
    const Buffer<FroxelLight> unshadowed = graph.transient<FroxelLight>(count);
    graph.compute("fog.aim", {shaders::volumetric_aim, variant}, Threads{count},
                  VolumetricAim{read(frame.world), read(gbuffer.camera_hits), write(queue.rays), write(unshadowed),
                                frame.view, direct.grid, frame.moment});
    const Buffer<uint> transmittance = frame.tracer.transmittance(graph, "fog.trace", queue);
    graph.compute("fog.accumulate", {shaders::volumetric_accumulate, variant}, Threads{count},
                  VolumetricAccumulate{.transmittance = read(transmittance),
                                       .unshadowed = read(unshadowed),
                                       .previous = read(direct.light.previous),
                                       .current = write(direct.light.current),
                                       .view = frame.view,
                                       .previous_view = frame.previous_view,
                                       .grid = direct.grid,
                                       .most_samples = {sun_memory.in(frame), lamp_memory.in(frame)}});
}

void Volumetrics::light_indirectly(const Context& frame, const Probes& probes, const GBuffer& gbuffer,
                                   const FroxelGrid& grid) {
    FrameGraph& graph = frame.graph;
    ambient.advance(
        graph, {(grid.size - 1U) / froxels_per_ambient_cell + 1U, grid.scale, grid.growth * froxels_per_ambient_cell});
    const std::size_t count = count_of(ambient.grid);
    const RayQueue queue{graph.transient<Ray>(count * AMBIENT_RAYS)};
    graph.compute("fog.ambient", {shaders::volumetric_aim, FROXELS_AMBIENT}, Threads{queue.rays.count},
                  VolumetricAim{read(frame.world),
                                read(gbuffer.camera_hits),
                                write(queue.rays),
                                {},
                                frame.view,
                                ambient.grid,
                                frame.moment});
    Gathered gathered;
    if (probes.asked_at) {
        const Buffer<Hit> hits = frame.tracer.closest(graph, "fog.ambient", queue);
        gathered = gather(frame, probes, {}, queue, hits, {"fog.ambient", "fog.ambient"});
    }
    // The first frames of a still lack the bounces that its probes have yet to find.
    const float most_samples = std::min(ambient_memory.in(frame), 2 + 0.5F * static_cast<float>(frame.moment.frame));
    graph.compute("fog.accumulate", {shaders::volumetric_accumulate, FROXELS_AMBIENT}, Threads{count},
                  VolumetricAccumulate{.lights = read(frame.world.lights),
                                       .gathered = probes.asked_at ? read(gathered) : GatheredTable{},
                                       .rays = read(queue.rays),
                                       .previous = read(ambient.light.previous),
                                       .current = write(ambient.light.current),
                                       .view = frame.view,
                                       .previous_view = frame.previous_view,
                                       .grid = ambient.grid,
                                       .most_samples = vec2(most_samples)});
}

void Volumetrics::add_clouds(const Context& frame, MediaVolume& volume) {
    FrameGraph& graph = frame.graph;
    const Media& media = frame.world.lights.media();
    const Size size = grid_over(frame, static_cast<uint>(frame.settings.cloud_rows), 1);
    const Size rays{divide_up(size.width, 2U), divide_up(size.height, 2U)};
    const vec2 jitter = glm::fract(dvec2(0.7548776662, 0.5698402910) * double(frame.moment.frame) + 0.5) - 0.5;
    const Buffer<CloudPixel> marched = graph.transient<CloudPixel>(rays.area());
    graph.compute("clouds.march", shaders::volumetric_march, rays,
                  VolumetricMarch{read(media), read(volume), write(marched), frame.view, frame.moment, to_glm(rays),
                                  jitter, static_cast<uint>(frame.settings.cloud_steps)});

    const MediaConditions& now = media.conditions();
    const Size previous_size = std::exchange(cloud_size, size);
    const auto seconds = static_cast<float>(now.time - std::exchange(cloud_time, now.time));
    const vec3 wind = now.weather ? to_glm(now.weather->wind) * vec3(1, 0, 1) : vec3(0);
    volume.blown = wind * seconds;
    clouds.advance(graph, size.area());
    graph.compute("clouds.resolve", shaders::volumetric_resolve, size,
                  VolumetricResolve{.marched = read(marched),
                                    .previous = read(clouds.previous),
                                    .current = write(clouds.current),
                                    .view = frame.view,
                                    .previous_view = frame.previous_view,
                                    .marched_size = to_glm(rays),
                                    .previous_size = to_glm(previous_size),
                                    .size = to_glm(size),
                                    .jitter = jitter,
                                    .blown = volume.blown,
                                    .most_samples = cloud_memory.in(frame),
                                    .is_still = frame.still_frames > 0 && size == previous_size ? 1U : 0U});
    volume.clouds = clouds.current;
    volume.cloud_size = size;
}

void Volumetrics::start(const Context& frame, const Context& gathering, const Probes& probes, const GBuffer& gbuffer) {
    started = {};
    if (probes.asked_at && frame.world.lights.media().features != 0) {
        const ScopeEnd aside = frame.graph.aside();
        started = render(frame, gathering, probes, gbuffer);
    }
}

MediaVolume Volumetrics::render(const Context& frame, const Context& gathering, const Probes& probes,
                                const GBuffer& gbuffer) {
    if (started.sums) {
        return std::exchange(started, {});
    }
    FrameGraph& graph = frame.graph;
    const Media& media = frame.world.lights.media();
    if (media.features == 0 || frame.settings.view != ViewKind::lit) {
        *this = {};
        return {};
    }
    const FroxelGrid grid = froxel_grid(frame);
    if (media.has_fog()) {
        light_directly(frame, gbuffer, grid);
        light_indirectly(gathering, probes, gbuffer, grid);
    } else {
        direct = ambient = {};
    }

    // The rest needs nothing of the scene, so one set of pipelines serves all.
    const ScopeEnd plain = graph.without_features();
    graph.set_features(MEDIA);
    const Buffer<FroxelSlab> slabs = graph.transient<FroxelSlab>(count_of(grid));
    const float blur = 0.7F / (1 + 0.1F * static_cast<float>(frame.still_frames));
    graph.compute(
        "fog.shade", shaders::volumetric_shade, Threads{slabs.count},
        VolumetricShade{read(media), read(direct.light.current), read(ambient.light.current), write(slabs), frame.view,
                        grid, ambient.grid, key_sun(frame.world).value_or(Sun{}), shadowed_slices, blur});
    MediaVolume volume{.sums = graph.transient<FroxelSum>(slabs.count), .grid = grid};
    graph.compute("fog.integrate", shaders::volumetric_integrate, Threads{std::size_t{grid.size.x} * grid.size.y},
                  VolumetricIntegrate{read(slabs), write(volume.sums), grid});
    if (media.has_clouds()) {
        add_clouds(frame, volume);
    } else {
        clouds = {};
    }
    return volume;
}

}  // namespace dapple
