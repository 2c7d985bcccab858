#include <fmt/ranges.h>

#include <algorithm>

#include "dapple/landscape.h"
#include "dapple/settings.h"
#include "io/edits/edits.h"
#include "io/edits/rules.h"

namespace dapple::scene_file {
namespace {

/// TOML's basic string. Names come from models, so they may hold anything.
std::string in_quotes(std::string_view text) {
    std::string written = "\"";
    for (const char letter : text) {
        const auto code = static_cast<unsigned char>(letter);
        const bool is_special = code < 0x20 || code == 0x7F || letter == '"' || letter == '\\';
        written += is_special ? fmt::format("\\u{:04X}", code) : std::string(1, letter);
    }
    return written + '"';
}

// fmt gives the fewest digits that read back as the same number.
std::string text_of(bool value) {
    return fmt::to_string(value);
}
std::string text_of(double value) {
    return fmt::to_string(value);
}
std::string text_of(float value) {
    return fmt::to_string(value);
}
template <typename Number, std::size_t count>
std::string text_of(const std::array<Number, count>& values) {
    return fmt::format("[{}]", fmt::join(values, ", "));
}

/// With the fewest digits that read back as the same float in radians.
std::string degrees_of(float radians) {
    for (int digits = 6;; ++digits) {
        const std::string text = fmt::format("{:.{}g}", glm::degrees(double{radians}), digits);
        if (digits == 17 || static_cast<float>(glm::radians(std::stod(text))) == radians) {
            return text;
        }
    }
}

class Writer {
public:
    Writer(const Scene& edited, const SceneEdits& changes, const std::filesystem::path& file)
        : scene(edited), edits(changes), folder(std::filesystem::absolute(file).parent_path()) {}

    std::string whole_file() {
        text = "version = 1\n";
        line("extends", path_of(edits.base));
        for (const auto& [key, choice] :
             {std::pair("scene", edits.options.scene), std::pair("animation", edits.options.animation),
              std::pair("variant", edits.options.variant)}) {
            if (choice) {
                line(key, in_quotes(*choice));
            }
        }
        if (edits.view) {
            write_view(*edits.view);
        }
        if (edits.environment_changed && scene.environment) {
            write_environment(*scene.environment);
        }
        write_settings();
        for (const auto& [index, original] : edits.nodes) {
            write_node(index, original);
        }
        for (const auto& [index, original] : edits.lights) {
            write_light(index, original);
        }
        for (const auto& [index, original] : edits.materials) {
            write_material(index, original);
        }
        for (std::size_t index = 0; edits.landscape && index < edits.landscape->rules.size(); ++index) {
            if (const std::string keys = edited_rule_as_text(*scene.landscape, *edits.landscape, index);
                !keys.empty()) {
                const Species& species = scene.landscape->species[scene.landscape->rules[index].species];
                text += fmt::format("\n[[edits.rules]]\nspecies = {}\n{}", in_quotes(species.name), keys);
            }
        }
        return text;
    }

private:
    /// A heading is written with its first line, so an item that is as it was leaves no trace.
    void line(std::string_view key, std::string_view value) {
        text += fmt::format("{}{} = {}\n", std::exchange(heading, {}), key, value);
    }

    template <typename Member>
    void if_changed(std::string_view key, const Member& value, const Member& original) {
        if (value != original) {
            line(key, text_of(value));
        }
    }

    void angle_if_changed(std::string_view key, float radians, float original) {
        if (radians != original) {
            line(key, degrees_of(radians));
        }
    }

    /// Only folders are resolved: a file that is a link finds its own files from where the link is.
    [[nodiscard]] std::string path_of(const std::filesystem::path& file) const {
        const std::filesystem::path parent = std::filesystem::absolute(file).parent_path();
        const std::filesystem::path path = std::filesystem::proximate(parent, folder) / file.filename();
        return in_quotes(path.lexically_normal().generic_string());
    }

    [[nodiscard]] std::string identity_of(Index node) const {
        const std::string& name = scene.nodes[node].name;
        if (!name.empty() && nodes_like(scene, edits, name, std::nullopt).size() == 1) {
            return in_quotes(name);
        }
        const Double3 position = position_in_base(scene, edits, node);
        const std::vector<Index> copies = nodes_like(scene, edits, name, position);
        const auto copy = std::ranges::find(copies, node) - copies.begin();
        return fmt::format("{{ name = {}, at = {}{} }}", in_quotes(name), text_of(position),
                           copies.size() == 1 ? "" : fmt::format(", copy = {}, copies = {}", copy, copies.size()));
    }

    /// Empty if nothing shows it. A name that the reader made from a line number would not outlast an added line.
    [[nodiscard]] std::string identity_of_material(Index material) const {
        const std::string& name = scene.materials[material].name;
        if (!name.empty() && !name.contains(" on line ") &&
            std::ranges::count(scene.materials, name, &Material::name) == 1) {
            return fmt::format("name = {}\n", in_quotes(name));
        }
        for (Index node = 0; node < std::ssize(scene.nodes); ++node) {
            if (scene.nodes[node].mesh != none) {
                const std::vector<Primitive>& primitives = scene.meshes[scene.nodes[node].mesh].primitives;
                if (const auto user = std::ranges::find(primitives, material, &Primitive::material);
                    user != primitives.end()) {
                    return fmt::format("node = {}\nprimitive = {}\n", identity_of(node), user - primitives.begin());
                }
            }
        }
        return {};
    }

    void write_view(const SavedView& view) {
        heading = "\n[view]\n";
        if (view.camera_node != none) {
            line("camera", identity_of(view.camera_node));
        }
        if (view.own) {
            const Camera& camera = view.own->camera;
            line("matrix", text_of(view.own->world_from_camera));
            if (camera.projection == Projection::orthographic) {
                line("height", text_of(2 * camera.half_height));
            } else if (camera.projection == Projection::perspective) {
                line("fov", fmt::format("{:.15g}", glm::degrees(camera.vertical_fov)));
            } else {
                line("panorama", "true");
            }
            line("shift", text_of(camera.shift));
        }
    }

    void write_environment(const Environment& environment) {
        heading = "\n[environment]\n";
        switch (environment.type) {
            case EnvironmentType::constant:
                line("type", in_quotes("constant"));
                line("radiance", text_of(environment.radiance));
                break;
            case EnvironmentType::map:
                line("type", in_quotes("map"));
                if (!edits.environment_map.empty()) {
                    line("file", path_of(edits.environment_map));
                }
                line("rotation", degrees_of(environment.rotation));
                break;
            case EnvironmentType::sky:
                line("type", in_quotes("sky"));
                line("toward_sun", text_of(environment.toward_sun));
                break;
        }
        line("intensity", text_of(environment.intensity));
    }

    void write_settings() {
        heading = "\n[settings]\n";
        for (const auto& [key, value] : edits.settings) {
            // Quoted, since one key may be the start of another, which TOML's dotted keys do not allow.
            const auto info = std::ranges::find(all_settings(), key, &SettingInfo::key);
            const bool is_name = info == all_settings().end() || info->type == SettingType::choice;
            line(in_quotes(key), is_name ? in_quotes(value) : value);
        }
    }

    void write_node(Index index, const Node& original) {
        const Node& node = scene.nodes[index];
        heading = fmt::format("\n[[edits.nodes]]\nnode = {}\n", identity_of(index));
        if (node.matrix) {
            if (node.matrix != original.matrix) {
                line("matrix", text_of(*node.matrix));
            }
        } else if (original.matrix) {
            line("position", text_of(node.translation));
            line("quaternion", text_of(node.rotation));
            line("scale", text_of(node.scale));
        } else {
            if_changed("position", node.translation, original.translation);
            if_changed("quaternion", node.rotation, original.rotation);
            if_changed("scale", node.scale, original.scale);
        }
    }

    void write_light(Index index, const Light& original) {
        const auto holder = std::ranges::find(scene.nodes, index, &Node::light);
        if (holder == scene.nodes.end()) {
            return;
        }
        const Light& light = scene.lights[index];
        heading = fmt::format("\n[[edits.lights]]\nnode = {}\n",
                              identity_of(static_cast<Index>(holder - scene.nodes.begin())));
        if_changed("color", light.color, original.color);
        if_changed("shadows", light.casts_shadows, original.casts_shadows);
        if (light.type == LightType::directional) {
            if_changed("lux", light.intensity, original.intensity);
            angle_if_changed("angular_diameter", light.angular_diameter, original.angular_diameter);
        } else {
            if_changed("candela", light.intensity, original.intensity);
            if_changed("radius", light.radius, original.radius);
            if_changed("range", light.range, original.range);
        }
        if (light.type == LightType::spot) {
            angle_if_changed("inner_angle", light.inner_cone, original.inner_cone);
            angle_if_changed("outer_angle", light.outer_cone, original.outer_cone);
        }
    }

    void write_material(Index index, const Material& original) {
        const std::string identity = identity_of_material(index);
        if (identity.empty()) {
            return;
        }
        const Material& material = scene.materials[index];
        heading = "\n[[edits.materials]]\n" + identity;
        const auto color = [](const Material& of) { return to_array(vec3(to_glm(of.base_color))); };
        if_changed("base_color", color(material), color(original));
        if_changed("alpha", material.base_color[3], original.base_color[3]);
        // An alpha on its own would choose the mode.
        if (material.alpha_mode != original.alpha_mode || material.base_color[3] != original.base_color[3]) {
            line("alpha_mode", in_quotes(std::array{"opaque", "mask", "blend"}[static_cast<int>(material.alpha_mode)]));
        }
        for (const MaterialProperty& property : material_properties()) {
            std::visit([&](auto member) { if_changed(property.key, material.*member, original.*member); },
                       property.member);
        }
    }

    const Scene& scene;
    const SceneEdits& edits;
    std::filesystem::path folder;
    std::string text;
    std::string heading;
};

}  // namespace
}  // namespace dapple::scene_file

namespace dapple {

std::string edits_as_text(const Scene& scene, const SceneEdits& edits, const std::filesystem::path& file) {
    const std::string text = scene_file::Writer(scene, edits, file).whole_file();
    try {
        scene_file::parse_toml(text);
    } catch (const Error& error) {
        fail("the edits cannot be written as a scene file; a name or path may not be UTF-8: {}", error.what());
    }
    return text;
}

}  // namespace dapple
