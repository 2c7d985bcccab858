#include "io/model.h"

#include <algorithm>

#include "base/files.h"
#include "io/assimp/import.h"
#include "io/gltf/gltf.h"
#include "io/names.h"
#include "scene/context.h"
#include "scene/tangents.h"
#include "scene/validate.h"

namespace dapple {
namespace {

Scene read_by_extension(const std::filesystem::path& file, Bytes bytes, const LoadOptions& options) {
    const std::string extension = extension_of(file);
    if (as_text(bytes).starts_with("version https://git-lfs")) {
        fail("it is a Git LFS pointer, not the model itself; run `git lfs pull`");
    }
    if (extension == ".gltf" || extension == ".glb") {
        return read_gltf(bytes, file, options);
    }
    if (!std::ranges::contains(assimp_extensions, extension)) {
        fail("its name does not end in .gltf, .glb, .obj, .fbx, .dae, .ply, .stl or .toml");
    }
    if (options.scene) {
        choose("scene", *options.scene, {""});
    }
    if (options.variant) {
        choose("variant", *options.variant, {});
    }
    return read_with_assimp(bytes, file);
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

Scene read_model(Bytes bytes, const std::filesystem::path& file, const LoadOptions& options) {
    Scene scene = read_by_extension(file, bytes, options);
    play_chosen_animation(scene, options.animation);
    validate(scene);
    add_missing_tangents(scene);
    return scene;
}

Scene load_model(const std::filesystem::path& file, const LoadOptions& options) {
    const std::vector<std::uint8_t> bytes = read_file(file);
    return concerning(file.string(), [&] { return read_model(bytes, file, options); });
}

}  // namespace dapple
