// first_picture SCENE PICTURE
#include <dapple/renderer.h>

#include <cstdio>
#include <exception>

int main(int argument_count, char** arguments) try {
    if (argument_count != 3) {
        std::fprintf(stderr, "usage: first_picture SCENE PICTURE.png\n");
        return 2;
    }
    const auto scene = std::make_shared<dapple::Scene>(dapple::load_scene(arguments[1]));
    const dapple::Settings settings;
    dapple::Renderer renderer;
    renderer.set_scene(scene, settings);

    const dapple::Size size{480, 270};
    const std::vector<dapple::Index> cameras = dapple::camera_nodes(*scene);
    const dapple::Frame frame{size, cameras.empty() ? dapple::framing_viewpoint(*scene, 0, size)
                                                    : dapple::viewpoint_of(*scene, cameras[0], 0)};
    for (int settled = 0; settled < 16; ++settled) {
        renderer.render(frame, settings);
    }
    dapple::write_image(arguments[2], renderer.display());
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
