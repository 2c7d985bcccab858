#pragma once

#include "session/geometry.h"

namespace dapple::viewer {

/// A camera that the user moves. It orbits a pivot that lies straight ahead, and +Y stays up.
/// Drags are in heights of the window, with Y downward.
class Navigator {
public:
    [[nodiscard]] const Viewpoint& viewpoint() const { return current; }
    [[nodiscard]] dvec3 position() const { return to_glm(current.world_from_camera)[3]; }
    [[nodiscard]] dvec3 pivot() const { return position() - axes()[2] * pivot_distance; }

    /// The pivot keeps its distance.
    void place(const Viewpoint& viewpoint) { current = viewpoint; }
    void set_pivot_distance(double metres);

    void orbit(dvec2 drag);
    void look(dvec2 drag);
    void pan(dvec2 drag);

    /// Each step covers the same share of the way to the pivot. Negative steps move away.
    void zoom(double steps);

    /// Right, up and back, in multiples of the speed. Up is the world's.
    void fly(const dvec3& direction, double seconds);

    /// Turns toward the point, which becomes the pivot.
    void face(const dvec3& point);

    /// Moves, without turning, until the sphere fills the picture's height.
    void frame(const dvec3& center, double radius);

    double speed = 1;  ///< Metres a second

private:
    [[nodiscard]] dmat3 axes() const { return {to_glm(current.world_from_camera)}; }
    [[nodiscard]] dmat3 turned(dvec2 radians) const;
    void set(const dmat3& new_axes, const dvec3& new_position);

    Viewpoint current;
    double pivot_distance = 1;
};

}  // namespace dapple::viewer
