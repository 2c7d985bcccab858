#include "io/model.h"

#include "base/files.h"
#include "io/gltf/gltf.h"
#include "io/names.h"
#include "scene/context.h"
#include "scene/tangents.h"
#include "scene/validate.h"

namespace dapple {
namespace {

Scene read_by_extension(const std::filesystem::path& file, Bytes bytes, const LoadOptions& options) {
    const std::string extension = extension_of(file);
    if (extension == ".gltf" || extension == ".glb") {
        return read_gltf(bytes, file, options);
    }
    fail("its name does not end in .gltf, .glb or .toml");
}

void play_chosen_animation(Scene& scene, const std::optional<std::string>& wanted) {
    std::vector<std::string> names;
    names.reserve(scene.animations.size());
    for (const Animation& animation : scene.animations) {
        names.push_back(animation.name);
    }
    if (wanted || !names.empty()) {
        scene.animations[wanted ? choose("animation", *wanted, names) : 0].playing = true;
    }
}

}  // namespace

Scene load_model(const std::filesystem::path& file, const LoadOptions& options) {
    const std::vector<std::uint8_t> bytes = read_file(file);
    return concerning(file.string(), [&] {
        Scene scene = read_by_extension(file, bytes, options);
        play_chosen_animation(scene, options.animation);
        validate(scene);
        add_missing_tangents(scene);
        return scene;
    });
}

}  // namespace dapple
