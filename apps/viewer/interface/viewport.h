#pragma once

#include "interface/gizmo.h"

namespace dapple::viewer {

enum class CameraMode { orbit, fly };

/// What the mouse and keys do over the picture: steering, picking, and dragging the divider or the selection.
class Viewport {
public:
    explicit Viewport(Session& shown) : session(&shown), gizmo(shown) {}

    /// `decorated` draws the selection, the lamps and the divider's labels.
    void build(double seconds, bool decorated, double paths);

    [[nodiscard]] bool is_dragging_selection() const { return drag == Drag::gizmo; }

    CameraMode camera_mode = CameraMode::orbit;
    Tool tool = Tool::move;
    bool shows_lights = true;
    bool shows_sounds = false;

private:
    enum class Drag { nothing, undecided, camera, divider, gizmo };

    void begin_drag(const Projector& projector, dvec2 mouse, bool shows_handles);
    void continue_drag(const Projector& projector, dvec2 mouse);
    void steer(dvec2 drag_in_heights);
    void fly(double seconds);
    void turn_wheel(double steps);
    void click(const Projector& projector, dvec2 mouse);
    [[nodiscard]] bool is_on_divider(dvec2 mouse) const;

    /// The lamps that are in front of the camera, each with its place in the window.
    [[nodiscard]] std::vector<std::pair<Index, dvec2>> lamps(const Projector& projector) const;
    void draw_lamps(const Projector& projector) const;
    void draw_sounds(const Projector& projector) const;
    void draw_divider(bool decorated, double paths) const;

    Session* session;
    Gizmo gizmo;
    Drag drag = Drag::nothing;
    ImGuiMouseButton button = 0;
    dvec2 last_mouse{0};
    bool was_double_click = false;
};

}  // namespace dapple::viewer
