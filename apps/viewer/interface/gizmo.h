#pragma once

#include <imgui.h>

#include "session/session.h"

namespace dapple::viewer {

enum class Tool { move, turn };

inline dvec2 place_of(ImVec2 point) {
    return {point.x, point.y};
}
inline ImVec2 point_of(dvec2 place) {
    return {static_cast<float>(place.x), static_cast<float>(place.y)};
}

/// The box around the selection, and the handles that move and turn it along the world's axes.
class Gizmo {
public:
    explicit Gizmo(Session& shown) : session(&shown) {}

    /// Returns whether there is a handle at the mouse.
    bool grab(const Projector& projector, dvec2 mouse, Tool tool);
    void drag(const Projector& projector, dvec2 mouse);
    void release() { held.reset(); }

    void draw(const Projector& projector, std::optional<dvec2> mouse, Tool tool) const;

private:
    struct Handle {
        int axis = 0;             ///< Or `middle`, which moves across the view
        std::vector<dvec2> path;  ///< In the window
    };
    static constexpr int middle = 3;

    struct Held {
        Tool tool = Tool::move;
        int axis = 0;
        Line line;  ///< The axis, or the normal of the plane that is dragged in
        dvec2 mouse;
        TransformChange start;
        dmat4 world_from_parent;
    };

    [[nodiscard]] dmat4 world_from_selection() const;
    [[nodiscard]] dvec3 center() const;

    /// None if the selection cannot be changed with this tool.
    [[nodiscard]] std::vector<Handle> handles(const Projector& projector, Tool tool) const;
    static std::optional<int> axis_at(const std::vector<Handle>& handles, dvec2 mouse);
    void draw_outline(const Projector& projector) const;

    Session* session;
    std::optional<Held> held;
};

}  // namespace dapple::viewer
