#include <cmath>

#include "base/files.h"
#include "io/image/texture.h"
#include "io/scene_file/colors.h"
#include "io/scene_file/entries.h"
#include "io/scene_file/landscape.h"
#include "io/scene_file/weather.h"
#include "scene/context.h"

namespace dapple::scene_file {
namespace {

constexpr float default_albedo = 0.8F;
constexpr Range index_of_refraction{1, 1000};
constexpr Range factor{0, 1000};

constexpr std::array<std::string_view, texture_slot_count> slot_names{"base_color",
                                                                      "metallic_roughness",
                                                                      "normal",
                                                                      "emissive",
                                                                      "specular",
                                                                      "specular_color",
                                                                      "transmission",
                                                                      "clearcoat",
                                                                      "clearcoat_roughness",
                                                                      "clearcoat_normal",
                                                                      "sheen_color",
                                                                      "sheen_roughness",
                                                                      "anisotropy",
                                                                      "iridescence",
                                                                      "iridescence_thickness",
                                                                      "diffuse_transmission",
                                                                      "diffuse_transmission_color"};
static_assert(!slot_names.back().empty(), "each texture slot needs a name");

struct NumberKey {
    std::string_view key;
    float Material::* member;
    Range range = allowed::share;
};

constexpr std::array number_keys{
    NumberKey{"metallic", &Material::metallic},
    NumberKey{"roughness", &Material::roughness},
    NumberKey{"normal_scale", &Material::normal_scale, {-1000, 1000}},
    NumberKey{"alpha_cutoff", &Material::alpha_cutoff},
    NumberKey{"ior", &Material::ior, index_of_refraction},
    NumberKey{"specular", &Material::specular},
    NumberKey{"transmission", &Material::transmission},
    NumberKey{"attenuation_distance", &Material::attenuation_distance, allowed::length_or_infinity},
    NumberKey{"dispersion", &Material::dispersion, factor},
    NumberKey{"clearcoat", &Material::clearcoat},
    NumberKey{"clearcoat_roughness", &Material::clearcoat_roughness},
    NumberKey{"clearcoat_normal_scale", &Material::clearcoat_normal_scale, {-1000, 1000}},
    NumberKey{"sheen_roughness", &Material::sheen_roughness},
    NumberKey{"anisotropy", &Material::anisotropy},
    NumberKey{"iridescence", &Material::iridescence},
    NumberKey{"iridescence_ior", &Material::iridescence_ior, index_of_refraction},
    NumberKey{"diffuse_transmission", &Material::diffuse_transmission},
    NumberKey{"subsurface_distance", &Material::subsurface_distance, allowed::length_or_zero},
};

Index image_from(const Value& path, Builder& builder) {
    const std::filesystem::path file = builder.file(path);
    const auto [known, is_new] = builder.images.try_emplace(file.lexically_normal(), none);
    if (is_new) {
        Image image = concerning(fmt::format("{}: {}", path.place(), file.string()),
                                 [&] { return decode_texture(read_file(file), builder.image_bytes); });
        image.name = path.text();
        known->second = add(builder.scene.images, std::move(image));
    }
    return known->second;
}

Texture read_texture(const Value& value, Builder& builder) {
    if (!value.is<Value::Entries>()) {
        return {.image = image_from(value, builder)};
    }
    Table table(value);
    Texture texture{.image = image_from(table.require("file"), builder)};
    texture.uv_set = table.whole_number("uv_set", 0, {0, 1});
    texture.nearest = table.boolean("nearest", false);
    if (const Value* wrap = table.find("wrap")) {
        constexpr std::array<std::string_view, 3> names{"repeat", "clamp", "mirror"};
        const std::span<const Value> axes = wrap->is<Value::List>() ? wrap->list(2, 2) : wrap->one_or_list();
        texture.wrap_u = static_cast<Wrap>(axes.front().choice(names));
        texture.wrap_v = static_cast<Wrap>(axes.back().choice(names));
    }
    const vec2 size = table.numbers("size", vec2(1), allowed::length);
    const vec2 offset = table.numbers("offset", vec2(0), allowed::coordinate);
    const float angle = table.angle("rotation", 0, allowed::degrees);
    table.finish();

    // V runs downward, so a counter-clockwise turn takes the image's U toward -V.
    const vec2 across = vec2(std::cos(angle), -std::sin(angle)) / size.x;
    const vec2 down = vec2(std::sin(angle), std::cos(angle)) / size.y;
    texture.transform = {across.x, across.y, -dot(across, offset), down.x, down.y, -dot(down, offset)};
    return texture;
}

void read_textures(Table& table, Material& material, Builder& builder) {
    if (const Value* name = table.find("pattern")) {
        const BakedPattern& pattern = builder.patterns[resolve(*name, "pattern", builder.pattern_definitions)];
        material.texture(TextureSlot::base_color) = pattern.color;
        material.texture(TextureSlot::normal) = pattern.normal;
    }
    if (const Value* textures = table.find("textures")) {
        Table slots(*textures);
        for (std::size_t slot = 0; slot < texture_slot_count; ++slot) {
            if (const Value* texture = slots.find(slot_names[slot])) {
                material.textures[slot] = read_texture(*texture, builder);
            }
        }
        slots.finish();
    }
}

void read_base_color(Table& table, Material& material) {
    const vec3 color = read_color(table, "base_color", to_glm(material.base_color));
    const float alpha = table.number("alpha", material.base_color[3], allowed::share);
    const bool made_translucent = alpha < material.base_color[3] && material.alpha_mode == AlphaMode::opaque;
    material.alpha_mode = table.choice("alpha_mode", made_translucent ? AlphaMode::blend : material.alpha_mode,
                                       {"opaque", "mask", "blend"});
    material.base_color = to_array(vec4(color, alpha));
}

void read_emission(Table& table, Material& material, bool has_new_texture) {
    const std::optional<vec3> black_body = read_kelvin(table);
    if (table.find("emissive") != nullptr || table.find("nits") != nullptr || black_body || has_new_texture) {
        material.emissive = to_array(read_color(table, "emissive", vec3(1), allowed::brightness) *
                                     table.number("nits", 1, allowed::brightness) * black_body.value_or(vec3(1)));
    }
}

void read_factors(Table& table, Material& material) {
    for (const auto& [key, member, range] : number_keys) {
        material.*member = table.number(key, material.*member, range);
    }
    const auto color = [&](std::string_view key, Float3& value, Range range) {
        value = to_array(read_color(table, key, to_glm(value), range));
    };
    color("specular_color", material.specular_color, factor);
    color("attenuation_color", material.attenuation_color, allowed::share);
    color("sheen_color", material.sheen_color, allowed::share);
    color("diffuse_transmission_color", material.diffuse_transmission_color, allowed::share);

    material.double_sided = table.boolean("double_sided", material.double_sided);
    material.unlit = table.boolean("unlit", material.unlit);
    material.specular_glossiness = table.boolean("specular_glossiness", material.specular_glossiness);
    material.solid = table.boolean("solid", material.solid);
    material.anisotropy_rotation = table.angle("anisotropy_rotation", material.anisotropy_rotation, allowed::degrees);
    const vec2 thickness = table.numbers("iridescence_thickness", to_glm(material.iridescence_thickness), {0, 1e6});
    material.iridescence_thickness = {thickness.x, thickness.y};
}

}  // namespace

void edit_material(const Value& value, Material& material, Builder& builder) {
    Table table(value);
    const Index earlier_emissive_image = material.texture(TextureSlot::emissive).image;
    read_living_keys(table, material, builder);
    read_textures(table, material, builder);
    read_base_color(table, material);
    read_emission(table, material, material.texture(TextureSlot::emissive).image != earlier_emissive_image);
    read_factors(table, material);
    read_deformation(table, material, builder);
    table.finish();
}

Material read_material(const Value& value, Builder& builder) {
    Material material{.name = value.key, .metallic = 0, .roughness = 0.5F};
    edit_material(value, material, builder);
    if (Table(value).find("base_color") == nullptr && material.texture(TextureSlot::base_color).image == none &&
        Table(value).find("water") == nullptr) {
        material.base_color = {default_albedo, default_albedo, default_albedo, material.base_color[3]};
    }
    return material;
}

}  // namespace dapple::scene_file
