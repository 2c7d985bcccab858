#include "interface/gizmo.h"

#include <numbers>

#include "interface/theme.h"
#include "session/nodes.h"

namespace dapple::viewer {
namespace {

constexpr float handle_length = 4.2F;
constexpr float grab_distance = 0.5F;
constexpr int ring_segments = 48;
constexpr std::array<ImU32, 4> axis_colors{IM_COL32(240, 92, 92, 255), IM_COL32(128, 214, 96, 255),
                                           IM_COL32(88, 152, 255, 255), colors::text};

dvec3 direction_of(int axis) {
    return dmat3(1)[axis];
}

/// The ring about an axis, counter-clockwise.
dvec3 on_ring(int axis, double radians) {
    return direction_of((axis + 1) % 3) * std::cos(radians) + direction_of((axis + 2) % 3) * std::sin(radians);
}

double distance_to(const std::vector<dvec2>& path, dvec2 point) {
    double nearest = distance(path.front(), point);
    for (std::size_t end = 1; end < path.size(); ++end) {
        const dvec2 along = path[end] - path[end - 1];
        const double share = std::clamp(dot(point - path[end - 1], along) / (dot(along, along) + 1e-9), 0.0, 1.0);
        nearest = std::min(nearest, distance(path[end - 1] + along * share, point));
    }
    return nearest;
}

void draw_segment(const Projector& projector, const dvec3& from, const dvec3& to, ImU32 color) {
    if (const auto ends = projector.project(from, to)) {
        ImGui::GetBackgroundDrawList()->AddLine(point_of(ends->first), point_of(ends->second), color);
    }
}

void draw_arrowhead(dvec2 from, dvec2 tip, ImU32 color) {
    const dvec2 along = normalize(tip - from) * double{em(0.7F)};
    const dvec2 across = dvec2(-along.y, along.x) * 0.4;
    ImGui::GetBackgroundDrawList()->AddTriangleFilled(point_of(tip + along), point_of(tip + across),
                                                      point_of(tip - across), color);
}

}  // namespace

dmat4 Gizmo::world_from_selection() const {
    return to_glm(session->renderer.world_from_node(session->selection.node));
}

// A model's origin may lie anywhere, far out of the picture too.
dvec3 Gizmo::center() const {
    const WorldBounds& box = session->selection.box;
    return transformed(world_from_selection(), box.empty() ? dvec3(0) : box.center());
}

std::vector<Gizmo::Handle> Gizmo::handles(const Projector& projector, Tool tool) const {
    const Index node = session->selection.node;
    const std::optional<dvec2> origin = node != none ? projector.project(center()) : std::nullopt;
    if (!origin || session->viewpoint().camera.projection == Projection::panorama ||
        is_animated(session->scene(), node, AnimatedProperty::translation) ||
        (tool == Tool::turn && is_animated(session->scene(), node, AnimatedProperty::rotation))) {
        return {};
    }
    const double length = em(handle_length) * projector.metres_per_unit(center());
    const auto at = [&](const dvec3& offset) {
        return projector.project(center() + offset * length).value_or(*origin);
    };
    std::vector<Handle> found;
    if (tool == Tool::move) {
        found.push_back({middle, {*origin}});
    }
    for (int axis = 0; axis < 3; ++axis) {
        Handle handle{axis, {}};
        if (tool == Tool::turn) {
            for (int step = 0; step <= ring_segments; ++step) {
                handle.path.push_back(at(on_ring(axis, 2 * std::numbers::pi * step / ring_segments)));
            }
        } else if (distance(at(direction_of(axis)), *origin) > em(1)) {
            handle.path = {at(direction_of(axis) * 0.2), at(direction_of(axis))};
        } else {
            continue;  // It points at the camera
        }
        found.push_back(std::move(handle));
    }
    return found;
}

std::optional<int> Gizmo::axis_at(const std::vector<Handle>& handles, dvec2 mouse) {
    std::optional<int> axis;
    double nearest = em(grab_distance);
    for (const Handle& handle : handles) {
        if (const double apart = distance_to(handle.path, mouse); apart < nearest) {
            nearest = apart;
            axis = handle.axis;
        }
    }
    return axis;
}

bool Gizmo::grab(const Projector& projector, dvec2 mouse, Tool tool) {
    const std::optional<int> axis = axis_at(handles(projector, tool), mouse);
    if (axis) {
        const Node& node = session->scene().nodes[session->selection.node];
        held = Held{tool,
                    *axis,
                    {center(), *axis == middle ? projector.forward() : direction_of(*axis)},
                    mouse,
                    transform_of(node, session->selection.node),
                    node.parent == none ? dmat4(1) : to_glm(session->renderer.world_from_node(node.parent))};
    }
    return axis.has_value();
}

void Gizmo::drag(const Projector& projector, dvec2 mouse) {
    if (!held || held->start.index != session->selection.node) {  // The scene was loaded again
        return;
    }
    const Line& line = held->line;
    const Line first_ray = projector.ray(held->mouse);
    const Line ray = projector.ray(mouse);
    if (held->tool == Tool::turn) {
        // The angle in the window, since a ring that is seen from its edge has no plane to drag in.
        const dvec2 origin = projector.project(line.origin).value_or(mouse);
        const dvec2 from = held->mouse - origin;
        const dvec2 to = mouse - origin;
        const double clockwise = std::atan2(from.x * to.y - from.y * to.x, dot(from, to));
        const bool points_away = dot(line.direction, projector.ray(origin).direction) > 0;
        session->document.apply(
            turned(held->start, held->world_from_parent, line, points_away ? clockwise : -clockwise));
    } else if (held->axis == middle) {
        const std::optional<dvec3> from = meet_plane(first_ray, line);
        if (const std::optional<dvec3> to = meet_plane(ray, line); from && to) {
            session->document.apply(moved(held->start, held->world_from_parent, *to - *from));
        }
    } else {
        const std::optional<double> from = nearest_along(line, first_ray);
        if (const std::optional<double> to = nearest_along(line, ray); from && to) {
            session->document.apply(moved(held->start, held->world_from_parent, line.direction * (*to - *from)));
        }
    }
}

void Gizmo::draw_outline(const Projector& projector) const {
    const dmat4 placed = world_from_selection();
    const WorldBounds& box = session->selection.box;
    for (int corner = 0; corner < 8 && !box.empty(); ++corner) {
        for (const int bit : {1, 2, 4}) {
            if ((corner & bit) == 0) {
                draw_segment(projector, transformed(placed, box.corner(corner)),
                             transformed(placed, box.corner(corner | bit)), colors::accent);
            }
        }
    }
    const Index index = session->scene().nodes[session->selection.node].light;
    if (index == none || session->scene().lights[index].type == LightType::point) {
        return;
    }
    const Light& light = session->scene().lights[index];
    const double cone = light.type == LightType::spot ? light.outer_cone : 0;
    const dvec3 apex = placed[3];
    const double length = 2 * em(handle_length) * std::abs(projector.metres_per_unit(apex));
    const auto on_rim = [&](int step) {
        const dvec3 ray =
            on_ring(2, 2 * std::numbers::pi * step / ring_segments) * std::sin(cone) - direction_of(2) * std::cos(cone);
        return apex + normalize(dmat3(placed) * ray) * length;
    };
    for (int step = 0; step < ring_segments; ++step) {
        draw_segment(projector, on_rim(step), on_rim(step + 1), colors::accent);
        if (step % (ring_segments / 4) == 0) {
            draw_segment(projector, apex, on_rim(step), colors::accent);
        }
    }
}

void Gizmo::draw(const Projector& projector, std::optional<dvec2> mouse, Tool tool) const {
    if (session->selection.node == none || session->viewpoint().camera.projection == Projection::panorama) {
        return;
    }
    draw_outline(projector);
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    const std::vector<Handle> shown = handles(projector, tool);
    const std::optional<int> hot = held ? held->axis : mouse ? axis_at(shown, *mouse) : std::nullopt;
    for (const Handle& handle : shown) {
        const ImU32 color = handle.axis == hot ? IM_COL32(255, 232, 120, 255) : axis_colors[handle.axis];
        if (handle.axis == middle) {
            list.AddCircle(point_of(handle.path.front()), em(0.42F), colors::shadow, 0, em(0.24F));
            list.AddCircle(point_of(handle.path.front()), em(0.42F), color, 0, em(0.12F));
            continue;
        }
        for (const auto& [stroke, width] : {std::pair(colors::shadow, 0.26F), std::pair(color, 0.14F)}) {
            for (const dvec2 place : handle.path) {
                list.PathLineTo(point_of(place));
            }
            list.PathStroke(stroke, 0, em(width));
        }
        if (tool == Tool::move) {
            draw_arrowhead(handle.path.front(), handle.path.back(), color);
        }
    }
}

}  // namespace dapple::viewer
