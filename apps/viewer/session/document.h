#pragma once

#include <variant>

#include "dapple/landscape.h"
#include "dapple/renderer.h"
#include "dapple/scene_edits.h"

namespace dapple::viewer {

struct TransformChange {
    Index index = none;  ///< A node
    std::variant<NodeTransform, Matrix4> transform;
};

struct MaterialChange {
    Index index = none;
    Material material;
};

struct LightChange {
    Index index = none;
    Light light;
};

/// What can be dragged in any environment without a map being copied.
struct SkyChange {
    Double3 toward_sun{};
    float intensity = 1;
    float rotation = 0;
};

struct EnvironmentChange {
    std::shared_ptr<const Environment> environment;
    std::filesystem::path map_file;
};

struct RuleChange {
    Index index = none;
    PlacementRule rule;
};

using Change = std::variant<TransformChange, MaterialChange, LightChange, RuleChange, SkyChange, EnvironmentChange>;

TransformChange transform_of(const Node& node, Index index);
SkyChange sky_of(const Environment& environment);

/// A scene on a renderer, with the edits that were made to it and their history.
class Document {
public:
    /// Puts the scene on the renderer.
    Document(Renderer& device_renderer, EditableScene loaded, const Settings& settings);

    /// After the renderer has been given another scene.
    void put_back(const Settings& settings);

    [[nodiscard]] const Scene& scene() const { return *shown; }
    [[nodiscard]] const SceneEdits& edits() const { return changed; }

    /// Until end_gesture(), further changes to the same thing are undone with this one, so that a drag is one step.
    /// A bad value throws and changes nothing.
    void apply(const Change& change);
    void end_gesture() { in_gesture = false; }

    [[nodiscard]] bool can_undo() const { return !done.empty(); }
    [[nodiscard]] bool can_redo() const { return !undone.empty(); }
    void undo();
    void redo();

    /// Differs whenever the scene does.
    [[nodiscard]] std::uint64_t revision() const { return current_revision; }
    [[nodiscard]] bool has_unsaved_edits() const { return current_revision != saved_revision; }
    void mark_saved();
    void mark_unsaved() { saved_revision.reset(); }

    /// What a file needs in order to give the scene as it is now.
    SceneEdits edits_to_save();

private:
    struct Step {
        Change change;
        std::uint64_t revision = 0;  ///< That the scene has after it
    };

    [[nodiscard]] Change present_state(const Change& like) const;
    void perform(const Change& change);
    void travel(std::vector<Step>& from, std::vector<Step>& to);

    Renderer* renderer;
    std::shared_ptr<Scene> shown;
    SceneEdits changed;
    std::vector<Step> done;  ///< Each holds what undoes it
    std::vector<Step> undone;
    bool in_gesture = false;
    std::uint64_t current_revision;
    std::optional<std::uint64_t> saved_revision;
};

}  // namespace dapple::viewer
