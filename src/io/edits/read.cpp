#include <algorithm>

#include "base/files.h"
#include "io/bytes.h"
#include "io/edits/edits.h"
#include "io/edits/rules.h"
#include "io/names.h"
#include "io/scene_file/colors.h"
#include "io/scene_file/entries.h"
#include "scene/context.h"
#include "scene/validate.h"

namespace dapple::scene_file {
namespace {

constexpr Range finite{std::numeric_limits<double>::lowest(), std::numeric_limits<double>::max()};

std::span<const Value> items_of(const Value* list) {
    return list != nullptr ? list->list() : std::span<const Value>();
}

/// The command line's choices come first.
LoadOptions read_options(Table& root, const LoadOptions& given) {
    const auto choice = [&](std::string_view key, const std::optional<std::string>& chosen) {
        const Value* value = root.find(key);
        return chosen || value == nullptr ? chosen : value->text();
    };
    return {choice("scene", given.scene), choice("animation", given.animation), choice("variant", given.variant)};
}

Scene load_base(const Value& path, const SceneEdits& edits) {
    const auto read_document = [&] { return parse_toml(as_text(read_file(edits.base))); };
    if (extension_of(edits.base) == ".toml" && extends_another(concerning(edits.base.string(), read_document))) {
        path.refuse("names {}, which extends another file itself; name that file instead", edits.base.string());
    }
    return load_scene(edits.base, edits.options);
}

/// An edit must never land on the wrong node, so any change in the number of candidates is refused.
Index find_node(const Value& value, const Scene& scene, const SceneEdits& edits) {
    std::string name;
    std::optional<Double3> position;
    int copy = 0;
    int copies = 1;
    if (value.is<Value::Entries>()) {
        Table table(value);
        name = table.require("name").text();
        if (const Value* at = table.find("at")) {
            position = to_array(at->numbers<3>(finite));
        }
        copies = table.whole_number("copies", 1, {1, 1e9});
        copy = table.whole_number("copy", 0, {0, copies - 1.0});
        table.finish();
    } else {
        name = value.text();
    }
    const std::vector<Index> found = nodes_like(scene, edits, name, position);
    if (std::ssize(found) != copies) {
        value.refuse(
            "expects {} {} {}{} in {}, which has {}", copies, copies == 1 ? "node" : "nodes",
            name.empty() ? "without a name" : fmt::format("called '{}'", name),
            position ? fmt::format(" at {:g}, {:g}, {:g}", (*position)[0], (*position)[1], (*position)[2]) : "",
            edits.base.filename().string(), found.size());
    }
    return found[copy];
}

void read_transform(Table& entry, Node& node) {
    if (const Value* matrix = entry.find("matrix")) {
        for (const std::string_view key : {"position", "quaternion", "scale"}) {
            entry.find_one_of({"matrix", key});
        }
        std::ranges::transform(matrix->list(16, 16), node.matrix.emplace().begin(),
                               [](const Value& number) { return number.number(finite); });
        return;
    }
    if (node.matrix) {
        node.matrix.reset();
        node.translation = {0, 0, 0};
        node.rotation = {0, 0, 0, 1};
        node.scale = {1, 1, 1};
    }
    node.translation = to_array(entry.numbers("position", to_glm(node.translation), finite));
    node.rotation = std::bit_cast<Quaternion>(entry.numbers("quaternion", std::bit_cast<dvec4>(node.rotation), finite));
    node.scale = to_array(entry.numbers("scale", to_glm(node.scale), finite));
}

void edit_node(const Value& value, Scene& scene, SceneEdits& edits) {
    Table entry(value);
    const Index node = find_node(entry.require("node"), scene, edits);
    edits.nodes.try_emplace(node, scene.nodes[node]);
    read_transform(entry, scene.nodes[node]);
    entry.finish();
}

void edit_light(const Value& value, Scene& scene, SceneEdits& edits) {
    Table entry(value);
    const Value& node = entry.require("node");
    const Index index = scene.nodes[find_node(node, scene, edits)].light;
    if (index == none) {
        node.refuse("names a node that holds no light");
    }
    Light& light = scene.lights[index];
    edits.lights.try_emplace(index, light);
    light.color = to_array(read_color(entry, "color", to_glm(light.color), allowed::brightness));
    light.casts_shadows = entry.boolean("shadows", light.casts_shadows);
    if (light.type == LightType::directional) {
        light.intensity = entry.number("lux", light.intensity, allowed::brightness);
        light.angular_diameter = entry.angle("angular_diameter", light.angular_diameter, {0, 180});
    } else {
        light.intensity = entry.number("candela", light.intensity, allowed::brightness);
        light.radius = entry.number("radius", light.radius, allowed::length_or_zero);
        light.range = entry.number("range", light.range, allowed::length_or_infinity);
    }
    if (light.type == LightType::spot) {
        light.inner_cone = entry.angle("inner_angle", light.inner_cone, {0, 180});
        light.outer_cone = entry.angle("outer_angle", light.outer_cone, {0, 180});
    }
    entry.finish();
}

Index find_material(Table& entry, const Scene& scene, const SceneEdits& edits) {
    const Value& target = entry.require_one_of({"name", "node"});
    if (target.key == "name") {
        const auto count = std::ranges::count(scene.materials, target.text(), &Material::name);
        if (count != 1) {
            target.refuse("expects 1 material called '{}' in {}, which has {}", target.text(),
                          edits.base.filename().string(), count);
        }
        return static_cast<Index>(std::ranges::find(scene.materials, target.text(), &Material::name) -
                                  scene.materials.begin());
    }
    const Index mesh = scene.nodes[find_node(target, scene, edits)].mesh;
    if (mesh == none || scene.meshes[mesh].primitives.empty()) {
        target.refuse("names a node that holds no mesh");
    }
    const std::vector<Primitive>& primitives = scene.meshes[mesh].primitives;
    return primitives[entry.whole_number("primitive", 0, {0, static_cast<double>(primitives.size() - 1)})].material;
}

void edit_material_of_base(const Value& value, Builder& builder, SceneEdits& edits) {
    Table entry(value);
    const Index index = find_material(entry, builder.scene, edits);
    Value keys = value;
    std::erase_if(std::get<Value::Entries>(keys.content).items,
                  [](const Value& key) { return key.key == "name" || key.key == "node" || key.key == "primitive"; });
    // Any other key would be lost when the edits are saved again.
    Table editable(keys);
    for (const std::string_view key : {"base_color", "alpha", "alpha_mode"}) {
        editable.find(key);
    }
    for (const MaterialProperty& property : material_properties()) {
        editable.find(property.key);
    }
    editable.finish();
    edits.materials.try_emplace(index, builder.scene.materials[index]);
    edit_material(keys, builder.scene.materials[index], builder);
}

void edit_environment(const Value& value, Builder& builder, SceneEdits& edits) {
    std::optional<Environment>& environment = builder.scene.environment;
    edits.environment_changed = true;
    Table table(value);
    const Value* file = table.find("file");
    if (file == nullptr && table.require("type").text() == "map" && environment &&
        environment->type == EnvironmentType::map) {
        environment->intensity = table.number("intensity", environment->intensity, allowed::brightness);
        environment->rotation = table.angle("rotation", environment->rotation, allowed::degrees);
        table.finish();
        return;
    }
    environment = read_environment(value, builder);
    if (file != nullptr) {
        edits.environment_map = builder.file(*file);
    }
}

SavedView read_view(const Value& value, const Scene& scene, const SceneEdits& edits) {
    Table table(value);
    SavedView view;
    if (const Value* camera = table.find("camera")) {
        view.camera_node = find_node(*camera, scene, edits);
        if (scene.nodes[view.camera_node].camera == none) {
            camera->refuse("names a node that holds no camera");
        }
    }
    if (view.camera_node == none || table.find("matrix") != nullptr) {
        Viewpoint& own = view.own.emplace();
        own.camera = view.camera_node == none ? Camera() : scene.cameras[scene.nodes[view.camera_node].camera];
        std::ranges::transform(table.require("matrix").list(16, 16), own.world_from_camera.begin(),
                               [](const Value& number) { return number.number(finite); });
        own.camera.shift = std::bit_cast<Float2>(table.numbers("shift", to_glm(own.camera.shift), {-100, 100}));
        const Value* extent = table.find_one_of({"fov", "height", "panorama"});
        if (extent != nullptr && extent->key == "panorama") {
            own.camera.projection = extent->boolean() ? Projection::panorama : Projection::perspective;
        } else if (extent != nullptr && extent->key == "height") {
            own.camera.projection = Projection::orthographic;
            own.camera.half_height = extent->number(allowed::length) / 2;
        } else if (extent != nullptr) {
            own.camera.projection = Projection::perspective;
            own.camera.vertical_fov = glm::radians(extent->number({0.001, 179}));
        }
    }
    table.finish();
    return view;
}

/// The view becomes the first camera, and so the default. Its node comes last, so that no other changes its index.
Index add_view(const SavedView& view, Scene& scene) {
    Camera camera = view.own ? view.own->camera : scene.cameras[scene.nodes[view.camera_node].camera];
    camera.name = "saved view";
    for (Node& node : scene.nodes) {
        shift(node.camera, 1);
    }
    scene.cameras.insert(scene.cameras.begin(), camera);
    return add(scene.nodes, Node{.name = camera.name,
                                 .parent = view.own ? none : view.camera_node,
                                 .matrix = view.own ? view.own->world_from_camera : identity_matrix,
                                 .camera = 0});
}

}  // namespace

EditableScene read_extension(const Value& document, Builder& builder) {
    Table root(document);
    require_version(root);
    const Value& base = root.require("extends");
    SceneEdits edits{.base = builder.file(base), .options = read_options(root, builder.options)};
    const Value* view = root.find("view");
    const Value* environment = root.find("environment");
    const Value* settings = root.find("settings");
    const Value nothing{.content = Value::Entries()};
    const Value* lists = root.find("edits");
    Table edited(lists != nullptr ? *lists : nothing);
    const std::span<const Value> nodes = items_of(edited.find("nodes"));
    const std::span<const Value> lights = items_of(edited.find("lights"));
    const std::span<const Value> materials = items_of(edited.find("materials"));
    const std::span<const Value> rules = items_of(edited.find("rules"));
    edited.finish();
    root.finish();

    Scene& scene = builder.scene = load_base(base, edits);
    for (const Value& entry : nodes) {
        edit_node(entry, scene, edits);
    }
    for (const Value& entry : lights) {
        edit_light(entry, scene, edits);
    }
    for (const Value& entry : materials) {
        edit_material_of_base(entry, builder, edits);
    }
    for (const Value& entry : rules) {
        edit_rule(entry, scene, edits);
    }
    if (environment != nullptr) {
        edit_environment(*environment, builder, edits);
    }
    if (settings != nullptr) {
        edits.settings = read_settings(settings->entries());
        scene.settings.append_range(edits.settings);
    }
    if (view != nullptr) {
        edits.view = read_view(*view, scene, edits);
        edits.view_node = add_view(*edits.view, scene);
    }
    validate(scene);
    return {.scene = std::move(scene), .edits = std::move(edits)};
}

}  // namespace dapple::scene_file
