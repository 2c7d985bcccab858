// Builds a scene from arrays, moves a part of it for each of three views, and writes them with depth and labels.
#include <dapple/build.h>
#include <dapple/renderer.h>

#include <cstdio>
#include <exception>

int main() try {
    using namespace dapple;
    const std::vector<float> corners{-1, 0, 1, 1, 0, 1, 1, 0, -1, -1, 0, -1};
    const std::vector<std::uint32_t> square{0, 1, 2, 0, 2, 3};
    const std::vector<float> peaks{-0.3F, 0, 0.2F, 0.3F, 0, 0.2F, 0, 0, -0.3F, 0, 0.5F, 0};
    const std::vector<std::uint32_t> pyramid{0, 1, 3, 1, 2, 3, 2, 0, 3};

    const auto scene = std::make_shared<Scene>();
    const Index grey = add_material(*scene, {.name = "grey", .base_color = {0.5F, 0.5F, 0.5F, 1}, .metallic = 0});
    const Index red = add_material(*scene, {.name = "red", .base_color = {0.7F, 0.1F, 0.1F, 1}, .metallic = 0});
    add_instance(*scene, add_mesh(*scene, mesh_from_arrays(corners, square, grey)), identity_matrix, "floor");
    const Index toy =
        add_instance(*scene, add_mesh(*scene, mesh_from_arrays(peaks, pyramid, red)), identity_matrix, "toy");
    add_light(*scene, {.intensity = 10, .radius = 0.1F}, translation_matrix({1, 2, 1}));

    const Settings settings;
    Renderer renderer;
    renderer.set_scene(scene, settings);

    std::vector<ViewRequest> views;
    for (const double x : {-0.5, 0.0, 0.5}) {
        views.push_back({.frame = {{160, 120}, look_at({x, 1.2, 2.5}, {0, 0, 0}, 0.7)},
                         .transforms = {{toy, translation_matrix({x, 0, 0})}}});
    }
    const OutputOptions wanted{.display = true, .depth = true, .ids = true, .classes = {{"toy", "toy*"}}};
    renderer.render_views(views, settings, wanted, [](std::size_t index, const Outputs& outputs) {
        write_outputs("view_" + std::to_string(index) + ".png", outputs);
    });

    const std::vector<WorldRay> rays{{.origin = {0.8, 3, 0.8}, .direction = {0, -1, 0}}};
    const std::optional<SurfaceHit> hit = renderer.cast(rays).front();
    std::printf("The floor is %.2f m below\n", hit ? hit->distance : 0.0);
    return hit ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
