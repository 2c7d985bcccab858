#include <algorithm>

#include "base/nearest.h"
#include "io/model.h"
#include "io/scene_file/entries.h"
#include "scene/context.h"

namespace dapple::scene_file {
namespace {

/// How an entry wants its model loaded.
struct Request {
    std::filesystem::path file;
    LoadOptions options;
    bool animated = true;
    bool lights = true;
    bool cameras = true;
    const Value* material = nullptr;
    const Value* materials = nullptr;

    /// Equal for requests that can share a model. One that changes materials shares with no other.
    [[nodiscard]] std::string identity() const {
        return fmt::format("{:?} {:?} {:?} {:?} {} {} {} {} {}", file.lexically_normal().string(),
                           options.scene.value_or(""), options.animation.value_or(""), options.variant.value_or(""),
                           animated, lights, cameras, fmt::ptr(material), fmt::ptr(materials));
    }
};

std::optional<std::string> name_or_index(const Value* value) {
    if (value == nullptr) {
        return std::nullopt;
    }
    return value->is<double>() ? fmt::to_string(value->whole_number({0, 1e9})) : value->text();
}

Request read_request(Table& entry, const Builder& builder) {
    Request request{
        .file = builder.file(entry.require("file")),
        .options = {.scene = name_or_index(entry.find("scene")), .variant = name_or_index(entry.find("variant"))},
        .lights = entry.boolean("lights", true),
        .cameras = entry.boolean("cameras", true),
        .material = entry.find("material"),
        .materials = entry.find("materials")};
    const Value* animation = entry.find("animation");
    if (animation != nullptr && animation->is<bool>()) {
        request.animated = animation->boolean();
    } else {
        request.options.animation = name_or_index(animation);
    }
    return request;
}

/// Only a loaded model can say whether the command line's choices concern it, and those that do are read again.
Scene load(const Request& request, Builder& builder) {
    Scene model = load_model(request.file, request.options);
    const bool takes_animation =
        builder.options.animation && request.animated && !request.options.animation && !model.animations.empty();
    const bool takes_variant = builder.options.variant && !request.options.variant && !model.variants.empty();
    if (!takes_animation && !takes_variant) {
        return model;
    }
    builder.animation_option_used |= takes_animation;
    builder.variant_option_used |= takes_variant;
    return load_model(request.file, {.scene = request.options.scene,
                                     .animation = (takes_animation ? builder.options : request.options).animation,
                                     .variant = (takes_variant ? builder.options : request.options).variant});
}

void leave_out_unwanted(const Request& request, Scene& model) {
    for (Node& node : model.nodes) {
        node.light = request.lights ? node.light : none;
        node.camera = request.cameras ? node.camera : none;
    }
    model.lights.resize(request.lights ? model.lights.size() : 0);
    model.cameras.resize(request.cameras ? model.cameras.size() : 0);
    model.animations.resize(request.animated ? model.animations.size() : 0);
}

template <typename Item>
void move_to_end(std::vector<Item>& items, std::vector<Item>& list) {
    std::ranges::move(items, std::back_inserter(list));
}

/// Moves what all copies share into the scene, and returns the rest.
Part merge(Scene model, Scene& scene) {
    for (Material& material : model.materials) {
        for (Texture& texture : material.textures) {
            shift(texture.image, scene.images.size());
        }
    }
    for (Mesh& mesh : model.meshes) {
        for (Primitive& primitive : mesh.primitives) {
            shift(primitive.material, scene.materials.size());
        }
    }
    for (Node& node : model.nodes) {
        shift(node.mesh, scene.meshes.size());
        shift(node.light, scene.lights.size());
        shift(node.camera, scene.cameras.size());
    }
    move_to_end(model.images, scene.images);
    move_to_end(model.materials, scene.materials);
    move_to_end(model.meshes, scene.meshes);
    move_to_end(model.lights, scene.lights);
    move_to_end(model.cameras, scene.cameras);
    for (const std::string& variant : model.variants) {
        if (!std::ranges::contains(scene.variants, variant)) {
            scene.variants.push_back(variant);
        }
    }
    scene.undrawn_points += model.undrawn_points;
    scene.undrawn_lines += model.undrawn_lines;
    return {std::move(model.nodes), std::move(model.skins), std::move(model.animations)};
}

/// The material keeps its name, so that another change can still find it.
void change(Material& material, const Value& value, Builder& builder) {
    if (value.is<Value::Entries>()) {
        edit_material(value, material, builder);
        return;
    }
    Material replacement = builder.scene.materials[resolve(value, "material", builder.material_definitions)];
    replacement.name = material.name;
    material = std::move(replacement);
}

void change_named(std::span<Material> materials, const Value& value, Builder& builder) {
    std::vector<std::string_view> names;
    for (Material& material : materials) {
        if (material.name == value.key) {
            change(material, value, builder);
        }
        names.emplace_back(material.name);
    }
    if (!std::ranges::contains(names, value.key)) {
        value.refuse("is not one of the model's materials; the nearest is '{}'", nearest_name(value.key, names));
    }
}

}  // namespace

const Part& read_model(Table& entry, Builder& builder) {
    const Request request = read_request(entry, builder);
    const auto [known, is_new] = builder.models.try_emplace(request.identity());
    if (!is_new) {
        return known->second;
    }
    Scene model = concerning(entry.value().place(), [&] { return load(request, builder); });
    leave_out_unwanted(request, model);
    const std::size_t material_count = model.materials.size();
    known->second = merge(std::move(model), builder.scene);

    const std::span<Material> materials = std::span(builder.scene.materials).last(material_count);
    if (request.material != nullptr) {
        for (Material& material : materials) {
            change(material, *request.material, builder);
        }
    }
    if (request.materials != nullptr) {
        for (const Value& value : request.materials->entries()) {
            change_named(materials, value, builder);
        }
    }
    return known->second;
}

}  // namespace dapple::scene_file
