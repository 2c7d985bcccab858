// Phong materials, with the physically based fields that exporters have added to them, as metallic-roughness ones.
#include <assimp/ObjMaterial.h>

#include <algorithm>
#include <cmath>

#include "io/assimp/maps.h"

namespace dapple::assimp {
namespace {

/// Where a material names an image, if it does.
struct MapUse {
    std::string name;
    aiTextureType type = aiTextureType_NONE;
};

struct MapUses {
    MapUse color;
    MapUse opacity;
    MapUse normal;
    MapUse metallic;
    MapUse roughness;
    MapUse emissive;
};

MapUses map_uses(const aiMaterial& material, const Source& source) {
    const auto first_of = [&](std::initializer_list<aiTextureType> types) {
        aiString name;
        for (const aiTextureType type : types) {
            if (material.GetTexture(type, 0, &name) == aiReturn_SUCCESS && name.length > 0) {
                return MapUse{.name = name.C_Str(), .type = type};
            }
        }
        return MapUse{};
    };
    const auto if_blender = [&](aiTextureType type) { return source.from_blender ? type : aiTextureType_NONE; };
    return {.color = first_of({aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE}),
            .opacity = first_of({aiTextureType_OPACITY}),
            .normal = first_of({aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA, aiTextureType_HEIGHT}),
            .metallic = first_of({aiTextureType_METALNESS, if_blender(aiTextureType_REFLECTION)}),
            .roughness = first_of({aiTextureType_DIFFUSE_ROUGHNESS, if_blender(aiTextureType_SHININESS)}),
            .emissive = first_of({aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE})};
}

Wrap wrap_of(int mode) {
    if (mode == aiTextureMapMode_Mirror) {
        return Wrap::mirror;
    }
    return mode == aiTextureMapMode_Wrap ? Wrap::repeat : Wrap::clamp;
}

float clamped(float value, float most = 1) {
    return value > 0 ? std::min(value, most) : 0;
}

class MaterialConverter {
public:
    MaterialConverter(const aiMaterial& material, const Source& source, Maps& maps)
        : from_(&material), source_(&source), maps_(&maps), uses_(map_uses(material, source)) {}

    Material convert(bool vertex_colors) {
        // None of these formats says reliably which side is the front, and modelling programs show both.
        material_ = {.name = from_->GetName().C_Str(), .metallic = 0, .double_sided = true};
        convert_color(vertex_colors);
        convert_gloss();
        convert_ray_traced_models();
        convert_emission();
        // MTL's bump statement holds a normal map more often than the heights that it was meant for.
        if (!maps_->is_grey(uses_.normal.name)) {
            bind(TextureSlot::normal, uses_.normal, maps_->as_it_is(uses_.normal.name));
        }
        return material_;
    }

private:
    template <typename Value>
    [[nodiscard]] std::optional<Value> get(const char* key, unsigned int type, unsigned int index) const {
        Value value{};
        return from_->Get(key, type, index, value) == aiReturn_SUCCESS ? std::optional(value) : std::nullopt;
    }

    [[nodiscard]] std::optional<Float3> color(const char* key, unsigned int type, unsigned int index,
                                              float most = 1) const {
        return get<aiColor3D>(key, type, index).transform([most](const aiColor3D& value) {
            return Float3{clamped(value.r, most), clamped(value.g, most), clamped(value.b, most)};
        });
    }

    void set_base_color(const Float3& rgb) { std::ranges::copy(rgb, material_.base_color.begin()); }

    void bind(TextureSlot slot, const MapUse& use, Index image) {
        if (image == none) {
            return;
        }
        // Assimp's v runs up the image, and the meshes' v has been turned over.
        const aiUVTransform placed = get<aiUVTransform>(AI_MATKEY_UVTRANSFORM(use.type, 0)).value_or(aiUVTransform());
        material_.texture(slot) = {
            .image = image,
            .uv_set = get<int>(AI_MATKEY_UVWSRC(use.type, 0)) == 1 ? 1U : 0U,
            .wrap_u = wrap_of(get<int>(AI_MATKEY_MAPPINGMODE_U(use.type, 0)).value_or(aiTextureMapMode_Wrap)),
            .wrap_v = wrap_of(get<int>(AI_MATKEY_MAPPINGMODE_V(use.type, 0)).value_or(aiTextureMapMode_Wrap)),
            .transform = {placed.mScaling.x, 0, placed.mTranslation.x, 0, placed.mScaling.y,
                          1 - placed.mScaling.y - placed.mTranslation.y}};
    }

    // In modelling programs an image replaces the colour, where in glTF it multiplies it.
    void convert_color(bool vertex_colors) {
        constexpr Float3 grey{0.6F, 0.6F, 0.6F};
        const bool made_up =
            material_.name == AI_DEFAULT_MATERIAL_NAME || source_->extension == ".ply" || source_->extension == ".stl";
        if (!maps_->has(uses_.color.name) && !(made_up && vertex_colors)) {
            const Float3 diffuse = color(AI_MATKEY_COLOR_DIFFUSE).value_or(grey);
            set_base_color(made_up ? grey : color(AI_MATKEY_BASE_COLOR).value_or(diffuse));
        }
        const Index image = maps_->with_opacity(uses_.color.name, uses_.opacity.name);
        bind(TextureSlot::base_color, maps_->has(uses_.color.name) ? uses_.color : uses_.opacity, image);

        // Exporters disagree on whether 0 is opaque or clear, and nobody exports what cannot be seen.
        const float opacity = clamped(get<float>(AI_MATKEY_OPACITY).value_or(1));
        if (maps_->has(uses_.opacity.name) && image != none) {
            material_.alpha_mode = maps_->is_cutout(image) ? AlphaMode::mask : AlphaMode::blend;
        } else if (opacity > 0 && opacity < 1) {
            material_.alpha_mode = AlphaMode::blend;
            material_.base_color[3] = opacity;
        }
    }

    void convert_gloss() {
        // Blender's reading of the Phong exponent, so that its exports come back as they were.
        constexpr float mirror_exponent = 1000;
        const float exponent = clamped(get<float>(AI_MATKEY_SHININESS).value_or(0), mirror_exponent);
        const std::optional<float> roughness = get<float>(AI_MATKEY_ROUGHNESS_FACTOR);
        material_.roughness = clamped(roughness.value_or(1 - std::sqrt(exponent / mirror_exponent)));
        material_.metallic = clamped(get<float>(AI_MATKEY_METALLIC_FACTOR).value_or(blender_metalness()));
        if (!roughness && color(AI_MATKEY_COLOR_SPECULAR) == Float3{0, 0, 0}) {
            material_.specular = 0;
        }
        material_.clearcoat = clamped(get<float>(AI_MATKEY_CLEARCOAT_FACTOR).value_or(0));
        material_.clearcoat_roughness = clamped(get<float>(AI_MATKEY_CLEARCOAT_ROUGHNESS_FACTOR).value_or(0));

        const Index image = maps_->metallic_roughness(uses_.metallic.name, uses_.roughness.name);
        if (image != none) {
            const bool rough = maps_->has(uses_.roughness.name);
            material_.roughness = rough ? 1 : material_.roughness;
            material_.metallic = maps_->has(uses_.metallic.name) ? 1 : material_.metallic;
            bind(TextureSlot::metallic_roughness, rough ? uses_.roughness : uses_.metallic, image);
        }
    }

    [[nodiscard]] bool has_illumination_model(std::initializer_list<int> models) const {
        return std::ranges::contains(models, get<int>(AI_MATKEY_OBJ_ILLUM).value_or(0));
    }

    [[nodiscard]] float blender_metalness() const {
        if (source_->from_blender && source_->extension == ".fbx") {
            return get<float>(AI_MATKEY_REFLECTIVITY).value_or(0);
        }
        const bool reflects = source_->from_blender && has_illumination_model({3, 6});
        return reflects ? color(AI_MATKEY_COLOR_AMBIENT).value_or(Float3{})[0] : 0;
    }

    // MTL's models 3, 5 and 8 reflect, and 6 and 7 refract. Model 4 claims to be glass, but Maya writes it for all.
    void convert_ray_traced_models() {
        constexpr float nearly_black = 0.1F;
        if (source_->from_blender) {
            return;
        }
        const bool black = std::ranges::max(std::span(material_.base_color).first(3)) < nearly_black;
        if (black && material_.specular > 0 && has_illumination_model({3, 5, 8})) {
            material_.metallic = 1;
            set_base_color(color(AI_MATKEY_COLOR_SPECULAR).value_or(Float3{1, 1, 1}));
        } else if (has_illumination_model({6, 7})) {
            constexpr float densest = 4;
            material_.base_color = {1, 1, 1, 1};
            material_.alpha_mode = AlphaMode::opaque;
            material_.specular = 1;
            material_.transmission = 1;
            material_.solid = true;
            material_.ior = std::max(clamped(get<float>(AI_MATKEY_REFRACTI).value_or(material_.ior), densest), 1.0F);
        }
    }

    void convert_emission() {
        material_.emissive = color(AI_MATKEY_COLOR_EMISSIVE, std::numeric_limits<float>::max()).value_or(Float3{});
        bind(TextureSlot::emissive, uses_.emissive, maps_->as_it_is(uses_.emissive.name));
        if (maps_->has(uses_.emissive.name) && material_.emissive == Float3{}) {
            material_.emissive = {1, 1, 1};
        }
    }

    const aiMaterial* from_;
    const Source* source_;
    Maps* maps_;
    MapUses uses_;
    Material material_;
};

}  // namespace

void convert_materials(const Source& source, Scene& scene) {
    const std::span materials(source.scene->mMaterials, source.scene->mNumMaterials);
    std::map<std::pair<Index, bool>, Index> numbers;  // By Assimp's number, and whether there are vertex colours
    for (Mesh& mesh : scene.meshes) {
        for (Primitive& primitive : mesh.primitives) {
            const std::pair key(primitive.material, !primitive.colors.empty());
            primitive.material = numbers.emplace(key, static_cast<Index>(numbers.size())).first->second;
        }
    }

    std::set<std::string> names;
    for (const auto& [key, number] : numbers) {
        if (std::cmp_greater_equal(key.first, materials.size())) {
            fail("a mesh uses material {}, and there are {}", key.first, materials.size());
        }
        const MapUses uses = map_uses(*materials[key.first], source);
        names.insert({uses.color.name, uses.opacity.name, uses.normal.name, uses.metallic.name, uses.roughness.name,
                      uses.emissive.name});
    }
    names.erase("");

    Maps maps(source, names, scene);
    scene.materials.resize(numbers.size());
    for (const auto& [key, number] : numbers) {
        scene.materials[number] = MaterialConverter(*materials[key.first], source, maps).convert(key.second);
    }
}

}  // namespace dapple::assimp
