#include <ranges>
#include "render/gbuffer/gbuffer.h"
#include "render/raster/visibility.h"

#include "test_scenes.h"

namespace dapple {
namespace {

/// Large and tiny triangles, some cut by the near plane, mirrored, single-sided, cut out, and hidden behind a wall.
std::shared_ptr<Scene> yard() {
    const std::shared_ptr<Scene> scene = scene_from(R"(
        environment = { type = "constant", radiance = 1 }
        materials.sided = { base_color = 0.5, specular = 0 }
        materials.cut = { base_color = 0.5, specular = 0, alpha_mode = "mask", double_sided = true }
        shapes = [
            { type = "plane", size = [400, 400], material = "grey" },
            { type = "box", size = [3, 2.5, 0.2], anchor = "base", position = [-1, 0, 0], material = "sided" },
            { type = "sphere", position = [-6, 0.5, -2], material = "sided", repeat = [{ count = 7, step = [2, 0, 0] }, { count = 3, step = [0, 0, -4] }] },
            { type = "torus", position = [1.5, 1, 1], rotation = [60, 0, 20], scale = [-1, 2, 1], material = "sided" },
            { type = "sphere", radius = 30, material = "sided" },
            { type = "sphere", radius = 0.4, position = [-0.5, 0.8, 2], material = "cut" },
            { type = "box", position = [0.6, 0.3, 2], scale = 0.5, material = "cut", keys = [{ time = 0, position = [0.6, 0.3, 2] }, { time = 1, position = [-1, 0.5, -1] }] },
        ])");
    for (Mesh& mesh : scene->meshes) {
        Primitive& primitive = mesh.primitives.front();
        if (scene->materials[primitive.material].alpha_mode == AlphaMode::mask) {
            for (const Float3& position : primitive.positions) {
                primitive.colors.push_back(
                    {1, 1, 1, 0.5F + (0.5F * std::sin(20 * (position[1] + (0.3F * position[0]))))});
            }
        }
    }
    return scene;
}

class Rasteriser : public DeviceTest {
protected:
    Rasteriser() {
        settings.visibility = VisibilityMethod::raster;
        settings.raster_detail_error = 0;
    }

    /// The triangle in each pixel, tile by tile.
    std::vector<Hit> hits(bool rasterised) {
        world.update(graph, pose_at(*scene, time), settings);
        View view = view_of({size, viewpoint}, size, dvec3(0));
        view.jitter = {0.2F, -0.3F};
        const Sampling sampling{
            .method = AntiAliasing::multisampled, .size = size, .largest = size, .stagger = stagger};
        const Context frame{graph, world, *world.tracer, settings, sampling, view, view, {}};
        History<Guide> guides;
        const RasterMap map = rasterised ? rasterised_visibility(frame, 0, occluders) : RasterMap();
        return graph.download(render_gbuffer(frame, guides, false, map).camera_hits);
    }

    /// The share of pixels that show the same triangle, or the same instance, at the same distance.
    static double agreement(const std::vector<Hit>& some, const std::vector<Hit>& others, bool of_triangles = true) {
        const auto agree = [&](const auto& pair) {
            const auto& [one, other] = pair;
            return one.instance == other.instance &&
                   (one.instance == ABSENT || ((!of_triangles || one.triangle == other.triangle) &&
                                               std::abs(one.distance - other.distance) < 0.01F * (other.distance + 1)));
        };
        return static_cast<double>(std::ranges::count_if(std::views::zip(some, others), agree)) /
               static_cast<double>(some.size());
    }

    Settings settings;
    Size size{160, 120};
    vec2 stagger{0};
    double time = 0;
    Viewpoint viewpoint = look_at({0.3, 1.2, 5}, {0, 0.7, 0}, 0.9);
    std::shared_ptr<Scene> scene = yard();
    DeviceScene world{graph, *scene, pose_at(*scene, 0), dvec3(0), settings};
    DepthPyramid occluders;
};

TEST_F(Rasteriser, FindsTheTrianglesThatCameraRaysFindHoweverTheyAreDrawn) {
    const std::vector<Hit> traced = hits(false);
    for (const RasterDraws draws : {RasterDraws::mesh, RasterDraws::indirect, RasterDraws::compute}) {
        for (const float small : {0.0F, 8.0F, 100.0F}) {
            settings.raster_draws = draws;
            settings.raster_small_triangles = small;
            EXPECT_GT(agreement(hits(true), traced), 0.995) << settings.get("raster.draws") << " " << small;
        }
    }
}

TEST_F(Rasteriser, FollowsEveryKindOfCamera) {
    viewpoint.camera.near = 3;
    viewpoint.camera.shift = {0.1F, -0.2F};
    EXPECT_GT(agreement(hits(true), hits(false)), 0.995) << "a near plane and a shifted lens";
    stagger = {0.25F, -0.25F};
    EXPECT_GT(agreement(hits(true), hits(false)), 0.995) << "staggered samples";
    viewpoint.camera = {.projection = Projection::orthographic, .half_height = 3};
    EXPECT_GT(agreement(hits(true), hits(false)), 0.995) << "orthographic";
    viewpoint.camera = {.projection = Projection::panorama};
    EXPECT_GT(agreement(hits(true), hits(false), false), 0.98) << "a panorama, which is looked up in a cube";
}

TEST_F(Rasteriser, CullingChangesNoPixelWhileThingsComeOutFromBehindAWall) {
    for (int step = 0; step < 6; ++step) {
        time = step / 5.0;
        viewpoint = look_at({-1 + (0.2 * step * step), 1.2, 2.5}, {-1, 0.7, 0}, 0.9);
        settings.raster_culling = true;
        const std::vector<Hit> culled = hits(true);
        const DepthPyramid kept = occluders;
        settings.raster_culling = false;
        EXPECT_EQ(agreement(culled, hits(true)), 1) << step;
        occluders = kept;
    }
}

TEST_F(Rasteriser, FarMeshesAreSimplifiedWithinTheirErrorAndNearOnesAreNot) {
    const auto simplified_pixels = [&](const std::vector<Hit>& found) {
        return std::ranges::count_if(found, [&](const Hit& hit) {
            return hit.instance != ABSENT && hit.triangle >= world.geometry.triangle_count(hit.instance);
        });
    };
    settings.raster_detail_error = Settings().raster_detail_error;
    const std::vector<Hit> simplified = hits(true);
    EXPECT_GT(simplified_pixels(simplified), 100);
    EXPECT_GT(agreement(simplified, hits(false), false), 0.995);

    viewpoint = look_at({2, 0.5, -1.4}, {2, 0.5, -2}, 0.3);
    EXPECT_EQ(simplified_pixels(hits(true)), 0);
}

}  // namespace
}  // namespace dapple
