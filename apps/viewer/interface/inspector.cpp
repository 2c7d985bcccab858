#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "interface/panels.h"
#include "interface/widgets.h"
#include "session/nodes.h"
#include "session/overloads.h"

namespace dapple::viewer {
namespace {

constexpr float brightest = 1e12F;  // That a scene file allows
constexpr float farthest = 1e9F;
constexpr float unlimited = std::numeric_limits<float>::infinity();

void apply_change(Session& session, const Change& change) {
    session.messages.attempt([&] { session.document.apply(change); });
}

/// With a button that gives the item back its values from the file, if it has been edited.
bool heading_with_reset(const char* title, bool is_edited) {
    ImGui::Spacing();
    ImGui::Separator();
    ImGui::AlignTextToFramePadding();
    text(title);
    if (!is_edited) {
        return false;
    }
    ImGui::SameLine();
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize("Reset").x);
    ImGui::PushID(title);
    const bool clicked = ImGui::TextLink("Reset");
    tooltip("Back to the values in the scene's file");
    ImGui::PopID();
    return clicked;
}

bool three_numbers(const char* label, Double3& value, double step, bool is_animated) {
    const float start = ImGui::GetCursorPosX();
    ImGui::AlignTextToFramePadding();
    text(label, colors::faint_text);
    ImGui::SameLine();
    ImGui::SetCursorPosX(start + em(3.7F));
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::PushID(label);
    ImGui::BeginDisabled(is_animated);
    const bool changed = ImGui::DragScalarN("##value", ImGuiDataType_Double, value.data(), 3, static_cast<float>(step),
                                            nullptr, nullptr, "%.3f");
    ImGui::EndDisabled();
    ImGui::PopID();
    return changed;
}

void transform_form(Session& session, Index index) {
    const SceneEdits& edits = session.document.edits();
    if (heading_with_reset("Transform", edits.nodes.contains(index))) {
        apply_change(session, transform_of(edits.nodes.at(index), index));
    }
    const auto animated = [&](AnimatedProperty property) { return is_animated(session.scene(), index, property); };
    const double step = session.flying_speed() / 100;
    TransformChange change = transform_of(session.scene().nodes[index], index);
    bool changed = false;
    if (auto* matrix = std::get_if<Matrix4>(&change.transform)) {
        Double3 position{(*matrix)[12], (*matrix)[13], (*matrix)[14]};
        changed = three_numbers("Position", position, step, false);
        std::ranges::copy(position, matrix->begin() + 12);
    } else {
        auto& parts = std::get<NodeTransform>(change.transform);
        changed = three_numbers("Position", parts.translation, step, animated(AnimatedProperty::translation));
        // Past 90 degrees about Y, the same rotation has other angles, so a drag keeps its own.
        static Double3 degrees;
        const dvec4 difference =
            std::bit_cast<dvec4>(rotation_of(to_glm(degrees))) - std::bit_cast<dvec4>(parts.rotation);
        if (length(difference) > 1e-9) {
            degrees = to_array(degrees_of(parts.rotation));
        }
        if (three_numbers("Rotation", degrees, 0.5, animated(AnimatedProperty::rotation))) {
            parts.rotation = rotation_of(to_glm(degrees));
            changed = true;
        }
        changed |= three_numbers("Scale", parts.scale, 0.005, animated(AnimatedProperty::scale));
    }
    if (animated(AnimatedProperty::translation)) {
        wrapped_text("An animation moves this, so only what holds it can be moved.");
    }
    if (changed) {
        apply_change(session, change);
    }
}

/// A distance that may be infinite.
bool limit(std::string_view label, float& value, float least) {
    bool is_limited = std::isfinite(value);
    field(label);
    ImGui::PushID(label.begin(), label.end());
    bool changed = ImGui::Checkbox("##limited", &is_limited);
    value = !changed ? value : is_limited ? 1 : unlimited;
    ImGui::SameLine();
    if (is_limited) {
        ImGui::SetNextItemWidth(-FLT_MIN);
        changed |= ImGui::DragFloat("##metres", &value, std::max(value / 100, 1e-3F), least, farthest, "%.4g m",
                                    ImGuiSliderFlags_AlwaysClamp);
    } else {
        text("no limit", colors::faint_text);
    }
    ImGui::PopID();
    return changed;
}

void light_form(Session& session, Index index) {
    const SceneEdits& edits = session.document.edits();
    if (heading_with_reset("Light", edits.lights.contains(index))) {
        apply_change(session, LightChange{index, edits.lights.at(index)});
    }
    Light light = session.scene().lights[index];
    const bool is_sun = light.type == LightType::directional;
    // A colour from a temperature has a luminance of 1, and so a channel above it.
    const float peak = std::max(1.0F, std::ranges::max(light.color));
    Float3 hue{light.color[0] / peak, light.color[1] / peak, light.color[2] / peak};
    bool changed = color("Colour", hue);
    if (changed) {
        light.color = hue;
        light.intensity = std::min(light.intensity * peak, brightest);
    }
    changed |= magnitude("Intensity", light.intensity, 0, brightest, is_sun ? "%.5g lux" : "%.5g cd");
    if (is_sun) {
        changed |= angle_slider("Diameter", light.angular_diameter, 0, 45);
    } else {
        changed |= magnitude("Radius", light.radius, 0, farthest, "%.4g m");
        changed |= limit("Range", light.range, 1e-6F);
    }
    if (light.type == LightType::spot) {
        changed |= angle_slider("Outer angle", light.outer_cone, 0.1F, 90);
        changed |= angle_slider("Inner angle", light.inner_cone, 0, 90);
        light.inner_cone = std::min(light.inner_cone, light.outer_cone);
    }
    changed |= checkbox("Shadows", light.casts_shadows);
    if (changed) {
        apply_change(session, LightChange{index, light});
    }
}

bool property_row(const MaterialProperty& property, Material& material) {
    // Under the heading of its layer, "diffuse transmission color" can be "color".
    std::string_view key = property.key;
    for (const std::string_view layer : {"diffuse_transmission_", "attenuation_", "clearcoat_", "iridescence_"}) {
        key.remove_prefix(key.starts_with(layer) ? layer.size() : 0);
    }
    const std::string label = key == "diffuse_transmission" ? "Share" : in_words(key);
    return std::visit(Overloads{[&](bool Material::* member) { return checkbox(label, material.*member); },
                                [&](Float3 Material::* member) {
                                    return member == &Material::emissive ? bright_color("Emission", "Emission, nits",
                                                                                        material.*member, property.most)
                                                                         : color(label, material.*member);
                                },
                                [&](float Material::* member) {
                                    float& value = material.*member;
                                    return property.most == unlimited ? limit(label, value, property.least)
                                           : property.most == 1
                                               ? slider(label, value, property.least, 1, "%.3f")
                                               : magnitude(label, value, property.least, property.most);
                                }},
                      property.member);
}

bool alpha_rows(Material& material) {
    auto mode = static_cast<int>(material.alpha_mode);
    field("Mode");
    constexpr std::array names{"opaque", "mask", "blend"};
    bool changed = false;
    if (begin_combo("##mode", names[mode])) {
        for (int choice = 0; choice < std::ssize(names); ++choice) {
            if (ImGui::Selectable(names[choice], choice == mode)) {
                material.alpha_mode = static_cast<AlphaMode>(choice);
                changed = true;
            }
        }
        ImGui::EndCombo();
    }
    return slider("Alpha", material.base_color[3], 0, 1, "%.3f") || changed;
}

std::string material_name(const Scene& scene, Index index) {
    return scene.materials[index].name.empty() ? fmt::format("material {}", index) : scene.materials[index].name;
}

void material_choice(Session& session) {
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (begin_combo("##material", material_name(session.scene(), session.selection.material))) {
        for (const Index index : session.selection.materials) {
            ImGui::PushID(index);
            if (selectable_text(material_name(session.scene(), index), index == session.selection.material)) {
                session.selection.material = index;
            }
            ImGui::PopID();
        }
        ImGui::EndCombo();
    }
    tooltip("Every object that has this material changes with it. Textures multiply its factors.");
}

void material_form(Session& session) {
    const SceneEdits& edits = session.document.edits();
    if (const Index shown = session.selection.material;
        heading_with_reset("Material", edits.materials.contains(shown))) {
        apply_change(session, MaterialChange{shown, edits.materials.at(shown)});
    }
    material_choice(session);
    const Index index = session.selection.material;
    Material material = session.scene().materials[index];
    Float3 base{material.base_color[0], material.base_color[1], material.base_color[2]};
    bool changed = color("Base colour", base);
    std::ranges::copy(base, material.base_color.begin());

    std::string_view layer = material_properties().front().layer;
    bool is_open = true;
    for (const MaterialProperty& property : material_properties()) {
        if (std::exchange(layer, property.layer) != property.layer) {
            is_open = section(layer);
            changed |= is_open && layer == "Alpha" && alpha_rows(material);
        }
        ImGui::PushID(property.key.begin(), property.key.end());
        changed |= is_open && property_row(property, material);
        ImGui::PopID();
    }
    if (changed) {
        apply_change(session, MaterialChange{index, material});
    }
}

void scene_summary(const Scene& scene) {
    wrapped_text("Click an object or a light, in the picture or in this list.");
    ImGui::Spacing();
    wrapped_text(fmt::format("{} nodes, {} meshes, {} materials, {} lights", scene.nodes.size(), scene.meshes.size(),
                             scene.materials.size(), scene.lights.size()));
    if (scene.undrawn_points + scene.undrawn_lines > 0) {
        wrapped_text(fmt::format("{} points and {} lines are not drawn; only triangles are", scene.undrawn_points,
                                 scene.undrawn_lines),
                     colors::accent);
    }
}

bool sun_rows(Double3& toward_sun) {
    const dvec3 toward = normalize(to_glm(toward_sun));
    auto elevation = static_cast<float>(std::asin(std::clamp(toward.y, -1.0, 1.0)));
    auto azimuth = static_cast<float>(std::atan2(-toward.x, toward.z) + std::numbers::pi);
    // Straight up there would be no azimuth to come back to.
    bool changed = angle_slider("Sun elevation", elevation, -10, 89.9F);
    changed |= angle_slider("Sun azimuth", azimuth, 0, 359.9F);
    if (changed) {
        toward_sun = {std::cos(elevation) * std::sin(azimuth), std::sin(elevation),
                      -std::cos(elevation) * std::cos(azimuth)};
    }
    return changed;
}

void environment_choice(Session& session) {
    const Environment& environment = session.renderer.environment();
    constexpr std::array names{"one colour", "map", "sun and sky"};
    field("Environment");
    if (begin_combo("##type", names[static_cast<int>(environment.type)])) {
        for (const EnvironmentType type : {EnvironmentType::sky, EnvironmentType::constant}) {
            if (ImGui::Selectable(names[static_cast<int>(type)], type == environment.type) &&
                type != environment.type) {
                apply_change(session, EnvironmentChange{std::make_shared<Environment>(Environment{
                                          .type = type, .radiance = {1, 1, 1}, .toward_sun = environment.toward_sun})});
                break;
            }
        }
        ImGui::EndCombo();
    }
}

}  // namespace

void inspector(Session& session) {
    const Index index = session.selection.node;
    if (index == none) {
        scene_summary(session.scene());
        return;
    }
    const Node& node = session.scene().nodes[index];
    wrapped_text(label_of(session.scene(), index), colors::accent);
    if (node.parent != none) {
        ImGui::SameLine();
        text("in", colors::faint_text);
        ImGui::SameLine();
        if (selectable_text(label_of(session.scene(), node.parent), false)) {
            session.select(node.parent);
            return;
        }
        tooltip("Select what holds it");
    }
    if (node.camera != none && ImGui::Button("Look through it")) {
        session.follow(index);
    }
    transform_form(session, index);
    if (node.light != none) {
        light_form(session, node.light);
    }
    if (session.selection.material != none) {
        material_form(session);
    }
}

void environment_panel(Session& session) {
    environment_choice(session);
    const EnvironmentType type = session.renderer.environment().type;
    if (type == EnvironmentType::constant) {
        Environment environment = session.renderer.environment();
        if (bright_color("Colour", "Radiance", environment.radiance, brightest)) {
            apply_change(session, EnvironmentChange{std::make_shared<Environment>(environment)});
        }
    }
    SkyChange sky = sky_of(session.renderer.environment());
    const bool has_clock =
        weather_under(session.scene(), session.settings()).value_or(Weather()).time_of_day.has_value();
    if (type == EnvironmentType::sky && has_clock) {
        wrapped_text("The time of day places the sun: see the World panel.");
    }
    bool changed = type == EnvironmentType::sky && !has_clock && sun_rows(sky.toward_sun);
    changed |= type == EnvironmentType::map && angle_slider("Rotation", sky.rotation, -180, 180);
    changed |= magnitude("Intensity", sky.intensity, 0, brightest);
    if (changed) {
        apply_change(session, sky);
    }
    wrapped_text("Drop an .hdr or .exr file on the window to light the scene with it.");
}

}  // namespace dapple::viewer
