#include "interface/viewport.h"

#include <fmt/format.h>

#include "interface/widgets.h"
#include "session/nodes.h"

namespace dapple::viewer {
namespace {

constexpr double hurried_speed = 4;
constexpr double longest_step_in_seconds = 0.25;  // A stall must not throw the camera across the scene
constexpr std::size_t most_lamps_shown = 256;
constexpr float lamp_radius = 0.55F;

dvec2 window_size() {
    return place_of(ImGui::GetIO().DisplaySize);
}

Float2 share_of_window(dvec2 place) {
    const dvec2 share = clamp(place / window_size(), 0.0, 1.0);
    return {static_cast<float>(share.x), static_cast<float>(share.y)};
}

/// `alignment` is 0 to begin at the place, and 1 to end there.
void draw_tag(ImVec2 place, float alignment, const std::string& words) {
    const ImVec2 size = ImGui::CalcTextSize(words.c_str());
    const ImVec2 padding = ImGui::GetStyle().FramePadding;
    const ImVec2 corner(std::floor(place.x - alignment * (size.x + 2 * padding.x)), std::floor(place.y));
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    list.AddRectFilled(corner, {corner.x + size.x + 2 * padding.x, corner.y + size.y + 2 * padding.y}, colors::shadow,
                       em(0.2F));
    list.AddText({corner.x + padding.x, corner.y + padding.y}, colors::text, words.c_str());
}

}  // namespace

bool Viewport::is_on_divider(dvec2 mouse) const {
    return session->divider && session->settings().mode == Mode::realtime &&
           std::abs(mouse.x - *session->divider * window_size().x) < em(0.6F);
}

std::vector<std::pair<Index, dvec2>> Viewport::lamps(const Projector& projector) const {
    std::vector<std::pair<Index, dvec2>> found;
    if (!shows_lights || session->viewpoint().camera.projection == Projection::panorama) {
        return found;
    }
    for (const Index node : session->lamp_nodes()) {
        const auto place = projector.project(to_glm(session->renderer.world_from_node(node))[3]);
        if (place && *place == clamp(*place, dvec2(0), window_size())) {
            found.emplace_back(node, *place);
        }
        if (found.size() == most_lamps_shown) {
            break;
        }
    }
    return found;
}

void Viewport::click(const Projector& projector, dvec2 mouse) {
    for (const auto& [node, place] : lamps(projector)) {
        if (distance(place, mouse) < em(lamp_radius)) {
            session->select(node);
            return;
        }
    }
    const std::optional<SurfaceHit> hit = session->pick(share_of_window(mouse));
    if (hit && ImGui::GetIO().KeyCtrl) {
        session->strike(hit->point);
    } else if (hit && was_double_click) {
        session->steer_about_pivot().face(to_glm(hit->point));
    } else if (hit) {
        session->select(*hit);
    } else {
        session->select(none);
    }
}

void Viewport::begin_drag(const Projector& projector, dvec2 mouse, bool shows_handles) {
    for (const ImGuiMouseButton pressed : {ImGuiMouseButton_Left, ImGuiMouseButton_Right, ImGuiMouseButton_Middle}) {
        if (ImGui::IsMouseClicked(pressed)) {
            button = pressed;
            last_mouse = mouse;
            was_double_click = ImGui::IsMouseDoubleClicked(pressed);
            if (button != ImGuiMouseButton_Left) {
                drag = Drag::camera;
            } else if (shows_handles && !was_double_click && gizmo.grab(projector, mouse, tool)) {
                drag = Drag::gizmo;
            } else {
                drag = is_on_divider(mouse) ? Drag::divider : Drag::undecided;
            }
        }
    }
}

void Viewport::steer(dvec2 drag_in_heights) {
    if (button == ImGuiMouseButton_Middle || (button == ImGuiMouseButton_Left && ImGui::GetIO().KeyShift)) {
        session->steer_about_pivot().pan(drag_in_heights);
    } else if (button == ImGuiMouseButton_Right || camera_mode == CameraMode::fly) {
        session->steer().look(drag_in_heights);
        session->forget_pivot();
    } else {
        session->steer_about_pivot().orbit(drag_in_heights);
    }
}

void Viewport::continue_drag(const Projector& projector, dvec2 mouse) {
    if (drag == Drag::undecided && distance(mouse, last_mouse) > ImGui::GetIO().MouseDragThreshold) {
        drag = Drag::camera;
    }
    if (drag != Drag::undecided && mouse != last_mouse) {
        if (drag == Drag::camera) {
            steer((mouse - last_mouse) / window_size().y);
        } else if (drag == Drag::divider) {
            session->divider = std::clamp(mouse.x / window_size().x, 0.0, 1.0);
        } else {
            gizmo.drag(projector, mouse);
        }
        last_mouse = mouse;
    }
    if (!ImGui::IsMouseDown(button)) {
        if (drag == Drag::undecided) {
            click(projector, mouse);
        }
        gizmo.release();
        drag = Drag::nothing;
    }
}

void Viewport::turn_wheel(double steps) {
    constexpr double faster_by_a_step = 1.25;
    if (camera_mode == CameraMode::fly || ImGui::IsMouseDown(ImGuiMouseButton_Right)) {
        double& speed = session->flying_speed();
        speed = std::clamp(speed * std::pow(faster_by_a_step, steps), 1e-6, 1e6);
    } else {
        session->steer_about_pivot().zoom(steps);
    }
}

void Viewport::fly(double seconds) {
    const auto along = [](ImGuiKey more, ImGuiKey less) {
        return static_cast<double>(ImGui::IsKeyDown(more)) - static_cast<double>(ImGui::IsKeyDown(less));
    };
    const dvec3 direction(along(ImGuiKey_D, ImGuiKey_A), along(ImGuiKey_E, ImGuiKey_Q), along(ImGuiKey_S, ImGuiKey_W));
    if (direction != dvec3(0)) {
        session->steer().fly(normalize(direction) * (ImGui::GetIO().KeyShift ? hurried_speed : 1),
                             std::min(seconds, longest_step_in_seconds));
        session->forget_pivot();
    }
}

void Viewport::draw_lamps(const Projector& projector) const {
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    for (const auto& [node, place] : lamps(projector)) {
        const ImU32 color = node == session->selection.node ? colors::accent : colors::text;
        list.AddCircleFilled(point_of(place), em(lamp_radius), colors::shadow);
        list.AddCircleFilled(point_of(place), em(0.16F), color);
        for (int ray = 0; ray < 8; ++ray) {
            const dvec2 outward = dvec2(std::cos(ray * std::numbers::pi / 4), std::sin(ray * std::numbers::pi / 4));
            const auto at = [&](float radius) { return point_of(place - 0.5 + outward * double{em(radius)}); };
            list.AddLine(at(0.27F), at(0.42F), color);
        }
    }
}

// A ring for each source, and a line from the first bend on where its sound goes round something.
void Viewport::draw_sounds(const Projector& projector) const {
    if (!shows_sounds || session->viewpoint().camera.projection == Projection::panorama) {
        return;
    }
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    for (const HeardSource& source : session->heard) {
        std::vector<Double3> points = source.bends;
        points.push_back(source.position);
        for (std::size_t index = 1; index < points.size(); ++index) {
            if (const auto ends = projector.project(to_glm(points[index - 1]), to_glm(points[index]))) {
                list.AddLine(point_of(ends->first), point_of(ends->second), colors::accent, em(0.1F));
            }
        }
        if (const std::optional<dvec2> place = projector.project(to_glm(source.position))) {
            list.AddCircleFilled(point_of(*place), em(lamp_radius), colors::shadow);
            for (const float radius : {0.15F, 0.38F}) {
                list.AddCircle(point_of(*place), em(radius), source.startled ? colors::faint_text : colors::accent);
            }
            draw_tag(point_of(*place + dvec2(em(0.8F), -ImGui::GetFrameHeight() / 2)), 0,
                     source.name.empty() ? "sound" : source.name);
        }
    }
}

void Viewport::draw_divider(bool decorated, double paths) const {
    if (!session->divider || session->settings().mode == Mode::reference) {
        return;
    }
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    const auto x = static_cast<float>(std::round(*session->divider * size.x));
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    list.AddRectFilled({x - 1, 0}, {x + 1, size.y}, colors::text);
    if (!decorated) {
        return;
    }
    const float middle = size.y / 2;
    list.AddCircleFilled({x, middle}, em(0.75F), colors::text);
    for (const float side : {-1.0F, 1.0F}) {
        list.AddTriangleFilled({x + side * em(0.5F), middle}, {x + side * em(0.14F), middle + side * em(0.27F)},
                               {x + side * em(0.14F), middle - side * em(0.27F)}, colors::panel);
    }
    const float top = ImGui::GetMainViewport()->WorkPos.y + em(0.5F);
    draw_tag({x - em(0.5F), top}, 1, "Real time");
    draw_tag({x + em(0.5F), top}, 0, fmt::format("Path traced: {:.{}f} paths a pixel", paths, paths < 10 ? 1 : 0));
}

void Viewport::build(double seconds, bool decorated, double paths) {
    const ImGuiIO& input = ImGui::GetIO();
    const bool has_mouse = ImGui::IsMousePosValid();
    const dvec2 mouse = has_mouse ? place_of(input.MousePos) : last_mouse;
    const bool is_hovered = has_mouse && !input.WantCaptureMouse;
    if (window_size().x < 1 || window_size().y < 1) {
        return;
    }
    session->messages.attempt([&] {
        const Projector projector(session->viewpoint(), window_size());
        if (drag != Drag::nothing) {
            continue_drag(projector, mouse);
        } else if (is_hovered) {
            begin_drag(projector, mouse, decorated);
        }
        if (is_hovered && input.MouseWheel != 0) {
            turn_wheel(input.MouseWheel);
        }
        if (!input.WantCaptureKeyboard && !input.KeyCtrl) {
            fly(seconds);
        }
    });
    if (drag == Drag::divider || (drag == Drag::nothing && is_hovered && is_on_divider(mouse))) {
        ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    }

    const Projector projector(session->viewpoint(), window_size());
    draw_divider(decorated, paths);
    if (decorated) {
        draw_lamps(projector);
        draw_sounds(projector);
        gizmo.draw(projector, is_hovered && drag == Drag::nothing ? std::optional(mouse) : std::nullopt, tool);
    }
}

}  // namespace dapple::viewer
