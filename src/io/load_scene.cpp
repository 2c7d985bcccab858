#include "dapple/scene.h"
#include "io/model.h"
#include "io/names.h"

namespace dapple {

Scene load_scene(const std::filesystem::path& file, const LoadOptions& options) {
    return load_model(file, options);
}

}  // namespace dapple
