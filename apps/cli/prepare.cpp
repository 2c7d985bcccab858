#include <fmt/base.h>

#include <memory>

#include "commands.h"
#include "dapple/renderer.h"
#include "shot.h"

namespace dapple::cli {

void run(const PrepareCommand& command) {
    const auto scene = std::make_shared<const Scene>(load_scene(command.scene.file, command.scene.load));
    Renderer renderer;
    renderer.set_scene(scene, resolve_settings({}, *scene));
    if (const std::size_t count = renderer.prepare(scene->prepared_folder); count > 0) {
        fmt::print("saved {} {} in {}\n", count, count == 1 ? "tree" : "trees", scene->prepared_folder.string());
    } else {
        fmt::print("nothing to save: the scene's meshes are small enough to build on loading\n");
    }
}

}  // namespace dapple::cli
