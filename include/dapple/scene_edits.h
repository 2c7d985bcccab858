#pragma once

#include <map>
#include <span>
#include <string_view>
#include <variant>

#include "dapple/scene.h"

// Edits are saved as a scene file that `extends` the model or scene file that they were made to, which stays as it is.
namespace dapple {

/// The camera that a file of edits opens with.
struct SavedView {
    Index camera_node = none;      ///< One of the base's. It gives the lens, and the place unless there is an `own`
    std::optional<Viewpoint> own;  ///< Its `near` is not saved
};

/// Which parts of a scene may differ from the file that it came from. The scene itself has the new values.
struct SceneEdits {
    std::filesystem::path base;
    LoadOptions options;  ///< That the base is loaded with

    /// What the base has, for each item that was changed. Of a node, only the transform counts.
    std::map<Index, Node> nodes;
    std::map<Index, Material> materials;
    std::map<Index, Light> lights;
    std::shared_ptr<const Landscape> landscape;  ///< If a rule's density, spacing or scale was changed

    bool environment_changed = false;
    std::filesystem::path environment_map;  ///< Empty if the map is the base's own

    std::vector<std::pair<std::string, std::string>> settings;  ///< They end Scene::settings, after the base's
    std::optional<SavedView> view;
    Index view_node = none;  ///< The node that was added for the view: the last
};

struct EditableScene {
    Scene scene;
    SceneEdits edits;
    std::vector<std::filesystem::path> sources;  ///< Every file that it was read from
};

/// As load_scene(). A file that extends none is its own base.
EditableScene load_editable_scene(const std::filesystem::path& file, const LoadOptions& options = {});

/// The text of a scene file that gives this scene. Its paths are relative to the folder of `file`.
std::string edits_as_text(const Scene& scene, const SceneEdits& edits, const std::filesystem::path& file);

/// Loads such a text. `file` is not read: messages name it, and other files are found from its folder.
EditableScene read_edits(std::string_view text, const std::filesystem::path& file);

/// The file appears under its name only when it is complete.
void write_text(const std::filesystem::path& file, std::string_view text);

/// A member of a material that can be edited and saved. The base colour and the alpha mode can be as well.
struct MaterialProperty {
    std::string_view key;    ///< In a scene file
    std::string_view layer;  ///< The part of the material model that it belongs to
    std::variant<float Material::*, Float3 Material::*, bool Material::*> member;
    float least = 0;
    float most = 1;
};

std::span<const MaterialProperty> material_properties();

}  // namespace dapple
