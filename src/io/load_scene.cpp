#include "dapple/scene.h"
#include "io/model.h"
#include "io/names.h"
#include "io/scene_file/scene_file.h"

namespace dapple {

Scene load_scene(const std::filesystem::path& file, const LoadOptions& options) {
    Scene scene = extension_of(file) == ".toml" ? load_scene_file(file, options) : load_model(file, options);
    if (scene.prepared_folder.empty()) {  // A file of edits has its base's
        scene.prepared_folder = std::filesystem::path(file).concat(".prepared");
    }
    return scene;
}

}  // namespace dapple
