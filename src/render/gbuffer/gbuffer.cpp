#include "render/gbuffer/gbuffer.h"

#include "geometry/features.h"
#include "render/gbuffer/passes.h"
#include "render/living/living.h"
#include "render/raster/visibility.h"
#include "render_shaders.h"

namespace dapple {
namespace {

/// Jittered frames add up to the pixel's own filter, so textures need only take the edge off the noise, and less
/// so as a still goes on: a filtered map of normals or roughness does not shine as the mean of its texels does.
constexpr float still_footprint = 0.3F;

/// A moving camera keeps few samples for each pixel, so each must stand for more of it.
constexpr float moving_footprint = 0.6F;

/// In pixels of the rendered grid.
float texture_footprint(const Context& frame) {
    const float in_output = shows_the_same(frame.view, frame.previous_view)
                                ? still_footprint / static_cast<float>(1 + frame.still_frames)
                                : moving_footprint;
    return frame.sampling.accumulates() ? in_output * frame.sampling.scale : 1;
}

/// As in the material model.
constexpr float sharpest_roughness = 0.03F;

bool is_blended(const Material& material) {
    return material.alpha_mode == AlphaMode::blend;
}

bool is_sharp_glass(const Material& material) {
    return material.transmission > 0 && is_mirror_or_glass(material);
}

bool is_solid_glass(const Material& material) {
    return material.solid && is_sharp_glass(material);
}

/// Only a still has the frames to average glints over, and time to spare for more rounds.
bool refines_glass(const Context& frame) {
    return frame.sampling.accumulates() && !frame.changing && shows_the_same(frame.view, frame.previous_view) &&
           frame.world.any_material(is_sharp_glass);
}

/// Light that is trapped in solid glass meets it many times, and glints come after that.
constexpr int still_rounds_per_bounce = 4;

}  // namespace

bool is_mirror_or_glass(const Material& material) {
    const bool shiny = material.metallic > 0 || material.specular > 0 || material.transmission > 0;
    const bool may_be_clear =
        material.transmission > 0 && material.texture(TextureSlot::metallic_roughness).image != none;
    return !material.unlit && ((shiny && material.roughness < sharpest_roughness) || may_be_clear ||
                               (material.clearcoat > 0 && material.clearcoat_roughness < sharpest_roughness));
}

GBufferTable read(const GBuffer& gbuffer) {
    return {read(gbuffer.guides),   read(gbuffer.slopes),      read(gbuffer.motions),
            read(gbuffer.points),   read(gbuffer.views),       read(gbuffer.bsdfs),
            read(gbuffer.emission), read(gbuffer.throughputs), to_glm(gbuffer.size)};
}

uint camera_ray_flags(const Context& frame) {
    return frame.world.any_material(is_blended) && frame.settings.mirror_bounces > 0 ? RAY_MEETS_BLENDED : 0;
}

GBuffer render_gbuffer(const Context& frame, History<Guide>& guides, bool transparent, const RasterMap& rasterised) {
    FrameGraph& graph = frame.graph;
    const Size layer{frame.view.size.x, frame.view.size.y};
    const bool blends = camera_ray_flags(frame) != 0;
    const int bounces = blends || frame.world.any_material(is_mirror_or_glass) ? frame.settings.mirror_bounces : 0;
    const bool refines = bounces > 0 && refines_glass(frame);
    const int rounds =
        refines && frame.world.any_material(is_solid_glass) ? bounces * still_rounds_per_bounce : bounces;
    // In the last round no line can go on, so the tracer decides whether a blended surface is there.
    const auto flags_of = [&](int bounce) { return blends && bounce < bounces ? RAY_MEETS_BLENDED : 0; };
    const Size size{layer.width, layer.height * (bounces > 0 ? 2 : 1)};
    const std::size_t area = size.area();
    const std::size_t capacity = frame.sampling.largest.area() * (size.height / layer.height);
    guides.advance(graph, capacity);
    GBuffer gbuffer{.size = size,
                    .capacity = capacity,
                    .guides = guides.current,
                    .previous_guides = guides.previous,
                    .slopes = graph.transient<uint>(area),
                    .motions = graph.transient<Motion>(area),
                    .points = graph.transient<vec4>(area),
                    .views = graph.transient<uint>(area),
                    .bsdfs = graph.transient<uint>(area * packed_bsdf_words(graph.features())),
                    .emission = graph.transient<uvec2>(area),
                    .throughputs = bounces > 0 ? graph.transient<uint>(area) : Buffer<uint>(),
                    .coverage = transparent ? graph.transient<uvec2>(layer.area()) : Buffer<uvec2>()};

    RayQueue queue{.rays = graph.transient<Ray>(gpu::tiled_count(layer)), .coherent = true};
    Buffer<Sightline> sightlines;
    const Buffer<Glint> glints = refines ? graph.transient<Glint>(area) : Buffer<Glint>();
    graph.compute("visibility.aim", shaders::gbuffer_aim, layer,
                  GBufferAim{write(queue.rays), frame.view, frame.moment, flags_of(0), frame.sampling.stagger});

    for (int bounce = 0; bounce <= rounds; ++bounce) {
        const Buffer<Hit> hits =
            bounce == 0 && rasterised.views
                ? camera_hits_in(frame, rasterised, queue.rays)
                : frame.tracer.closest(graph, bounce == 0 ? "visibility.trace" : "mirrors.trace", queue);
        if (bounce == 0 && (frame.sampling.method == AntiAliasing::multisampled || needs_camera_hits(frame) ||
                            (graph.features() & SUBSURFACE) != 0)) {
            gbuffer.camera_hits = hits;
            gbuffer.camera_flags = flags_of(0);
        }
        RayQueue next;
        Buffer<Sightline> next_sightlines;
        if (bounce < rounds) {
            next = {graph.transient<Ray>(area), graph.filled<uint>(1)};
            next_sightlines = graph.transient<Sightline>(area);
        }
        const uint variant = (bounce == 0 ? GBUFFER_FROM_CAMERA : 0) | (bounces > 0 ? GBUFFER_LAYERED : 0) |
                             (blends ? GBUFFER_BLENDS : 0);
        graph.compute(bounce == 0 ? "gbuffer" : "mirrors.gbuffer", {shaders::gbuffer_resolve, variant},
                      Threads{queue.rays.count, queue.count},
                      GBufferResolve{.world = read(frame.world),
                                     .previous_transforms = read(frame.world.geometry.previous_transforms),
                                     .count = read(queue.count),
                                     .rays = read(queue.rays),
                                     .hits = read(hits),
                                     .sightlines = read(sightlines),
                                     .next_count = write(next.count),
                                     .next_rays = write(next.rays),
                                     .next_sightlines = write(next_sightlines),
                                     .glints = write(glints),
                                     .guides = write(gbuffer.guides),
                                     .slopes = write(gbuffer.slopes),
                                     .motions = write(gbuffer.motions),
                                     .points = write(gbuffer.points),
                                     .views = write(gbuffer.views),
                                     .bsdfs = write(gbuffer.bsdfs),
                                     .emission = write(gbuffer.emission),
                                     .throughputs = write(gbuffer.throughputs),
                                     .coverage = write(gbuffer.coverage),
                                     .view = frame.view,
                                     .previous_view = frame.previous_view,
                                     .moment = frame.moment,
                                     .bounce = static_cast<uint>(bounce),
                                     .mirror_bounces = static_cast<uint>(bounces),
                                     .next_flags = flags_of(bounce + 1),
                                     .first_moving = static_cast<uint>(frame.world.geometry.first_moving),
                                     .texture_footprint = texture_footprint(frame),
                                     .stagger = frame.sampling.stagger,
                                     .first_simplified = first_simplified_triangle(frame.world),
                                     .detail_error = frame.settings.raster_detail_error});
        queue = next;
        sightlines = next_sightlines;
    }
    return gbuffer;
}

}  // namespace dapple
