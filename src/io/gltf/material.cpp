#include "io/gltf/material.h"

#include <algorithm>
#include <cmath>

namespace dapple::gltf {
namespace {

constexpr float largest = std::numeric_limits<float>::max();

void read(const Json& json, float& value, float least = 0, float most = 1) {
    if (json) {
        value = std::clamp(static_cast<float>(json.number()), least, most);
    }
}

template <std::size_t Count>
void read(const Json& json, std::array<float, Count>& color, float most = 1) {
    color = json.numbers(color);
    for (float& channel : color) {
        channel = std::clamp(channel, 0.0F, most);
    }
}

Wrap read_wrap(const Json& code) {
    constexpr std::uint64_t clamp_to_edge = 33071;
    constexpr std::uint64_t mirrored_repeat = 33648;
    switch (code.whole_number(0)) {
        case clamp_to_edge:
            return Wrap::clamp;
        case mirrored_repeat:
            return Wrap::mirror;
        default:
            return Wrap::repeat;
    }
}

// Scales, rotates and then offsets. With v running down, the rotation is counter-clockwise on the image.
std::array<float, 6> read_transform(const Json& transform) {
    const Float2 offset = transform["offset"].numbers(Float2{0, 0});
    const Float2 scale = transform["scale"].numbers(Float2{1, 1});
    const auto cosine = static_cast<float>(std::cos(transform["rotation"].number(0)));
    const auto sine = static_cast<float>(std::sin(transform["rotation"].number(0)));
    return {cosine * scale[0], sine * scale[1], offset[0], -sine * scale[0], cosine * scale[1], offset[1]};
}

// The core source is the fallback of the first two, but comes before Basis, which cannot be decoded.
Json best_source(const Json& texture) {
    for (const Json& owner : {texture.extension("MSFT_texture_dds"), texture.extension("EXT_texture_webp"), texture,
                              texture.extension("KHR_texture_basisu")}) {
        if (owner["source"]) {
            return owner["source"];
        }
    }
    return {};
}

class MaterialReader {
public:
    MaterialReader(const Document& document, const Json& json, Selection& images)
        : document_(&document), json_(json), images_(&images) {}

    MappedMaterial read_all() {
        material_.name = json_.name();
        material_.double_sided = json_["doubleSided"].flag();
        material_.unlit = static_cast<bool>(json_.extension("KHR_materials_unlit"));
        read_alpha();
        if (const Json glossy = json_.extension("KHR_materials_pbrSpecularGlossiness")) {
            read_specular_glossiness(glossy);
        } else {
            read_metallic_roughness(json_["pbrMetallicRoughness"]);
        }
        if (!material_.unlit) {
            read_texture(TextureSlot::normal, json_["normalTexture"]);
            read(json_["normalTexture"]["scale"], material_.normal_scale, -largest, largest);
            read_emission();
            read_transmission();
            read_coatings();
        }
        const UvSets uv_sets = assign_uv_slots();
        return {.material = material_, .uv_sets = uv_sets};
    }

private:
    void read_texture(TextureSlot slot, const Json& use) {
        constexpr std::uint64_t nearest_filter = 9728;
        if (!use) {
            return;
        }
        const Json texture = use["index"].item_of((*document_)["textures"]);
        const Json sampler = texture["sampler"] ? texture["sampler"].item_of((*document_)["samplers"]) : Json();
        const Json transform = use.extension("KHR_texture_transform");
        material_.texture(slot) = {
            .image = images_->use(best_source(texture)),
            .uv_set = static_cast<std::uint32_t>(transform["texCoord"].whole_number(use["texCoord"].whole_number(0))),
            .wrap_u = read_wrap(sampler["wrapS"]),
            .wrap_v = read_wrap(sampler["wrapT"]),
            .nearest = sampler["magFilter"].whole_number(0) == nearest_filter,
            .transform = read_transform(transform)};
    }

    void read_alpha() {
        const std::string_view mode = json_["alphaMode"].text("OPAQUE");
        if (mode == "MASK") {
            material_.alpha_mode = AlphaMode::mask;
        } else if (mode == "BLEND") {
            material_.alpha_mode = AlphaMode::blend;
        } else if (mode != "OPAQUE") {
            json_["alphaMode"].refuse(fmt::format("is {}, not OPAQUE, MASK or BLEND", mode));
        }
        read(json_["alphaCutoff"], material_.alpha_cutoff, 0, largest);
    }

    void read_metallic_roughness(const Json& core) {
        read(core["baseColorFactor"], material_.base_color);
        read_texture(TextureSlot::base_color, core["baseColorTexture"]);
        if (material_.unlit) {
            return;
        }
        read(core["metallicFactor"], material_.metallic);
        read(core["roughnessFactor"], material_.roughness);
        read_texture(TextureSlot::metallic_roughness, core["metallicRoughnessTexture"]);

        const Json specular = json_.extension("KHR_materials_specular");
        read(specular["specularFactor"], material_.specular);
        read(specular["specularColorFactor"], material_.specular_color, largest);
        read_texture(TextureSlot::specular, specular["specularTexture"]);
        read_texture(TextureSlot::specular_color, specular["specularColorTexture"]);

        // Zero stands for an infinite index, which reflects everything.
        constexpr float nearly_infinite_ior = 1e4F;
        const Json ior = json_.extension("KHR_materials_ior")["ior"];
        read(ior, material_.ior, 1, nearly_infinite_ior);
        material_.ior = ior.number(1) == 0 ? nearly_infinite_ior : material_.ior;
    }

    void read_specular_glossiness(const Json& glossy) {
        float glossiness = 1;
        read(glossy["glossinessFactor"], glossiness);
        material_.specular_glossiness = true;
        material_.metallic = 0;
        material_.roughness = 1 - glossiness;
        read(glossy["diffuseFactor"], material_.base_color);
        read(glossy["specularFactor"], material_.specular_color);
        read_texture(TextureSlot::base_color, glossy["diffuseTexture"]);
        read_texture(TextureSlot::specular_color, glossy["specularGlossinessTexture"]);
    }

    void read_emission() {
        float strength = 1;
        read(json_.extension("KHR_materials_emissive_strength")["emissiveStrength"], strength, 0, largest);
        // Exporters that predate the strength extension write factors above 1.
        read(json_["emissiveFactor"], material_.emissive, largest);
        for (float& channel : material_.emissive) {
            channel *= strength;
        }
        read_texture(TextureSlot::emissive, json_["emissiveTexture"]);
    }

    void read_transmission() {
        const Json clear = json_.extension("KHR_materials_transmission");
        read(clear["transmissionFactor"], material_.transmission);
        read_texture(TextureSlot::transmission, clear["transmissionTexture"]);

        const Json diffuse = json_.extension("KHR_materials_diffuse_transmission");
        read(diffuse["diffuseTransmissionFactor"], material_.diffuse_transmission);
        read(diffuse["diffuseTransmissionColorFactor"], material_.diffuse_transmission_color);
        read_texture(TextureSlot::diffuse_transmission, diffuse["diffuseTransmissionTexture"]);
        read_texture(TextureSlot::diffuse_transmission_color, diffuse["diffuseTransmissionColorTexture"]);

        // Rays measure the real thickness; the factor only says whether there is any.
        const Json volume = json_.extension("KHR_materials_volume");
        material_.solid = volume["thicknessFactor"].number(0) > 0;
        read(volume["attenuationColor"], material_.attenuation_color);
        if (volume["attenuationDistance"].number(0) > 0) {
            read(volume["attenuationDistance"], material_.attenuation_distance, 0, largest);
        }
        read(json_.extension("KHR_materials_dispersion")["dispersion"], material_.dispersion, 0, largest);
    }

    void read_coatings() {
        const Json coat = json_.extension("KHR_materials_clearcoat");
        read(coat["clearcoatFactor"], material_.clearcoat);
        read(coat["clearcoatRoughnessFactor"], material_.clearcoat_roughness);
        read(coat["clearcoatNormalTexture"]["scale"], material_.clearcoat_normal_scale, -largest, largest);
        read_texture(TextureSlot::clearcoat, coat["clearcoatTexture"]);
        read_texture(TextureSlot::clearcoat_roughness, coat["clearcoatRoughnessTexture"]);
        read_texture(TextureSlot::clearcoat_normal, coat["clearcoatNormalTexture"]);

        const Json sheen = json_.extension("KHR_materials_sheen");
        read(sheen["sheenColorFactor"], material_.sheen_color);
        read(sheen["sheenRoughnessFactor"], material_.sheen_roughness);
        read_texture(TextureSlot::sheen_color, sheen["sheenColorTexture"]);
        read_texture(TextureSlot::sheen_roughness, sheen["sheenRoughnessTexture"]);

        const Json grooves = json_.extension("KHR_materials_anisotropy");
        read(grooves["anisotropyStrength"], material_.anisotropy);
        read(grooves["anisotropyRotation"], material_.anisotropy_rotation, -largest, largest);
        read_texture(TextureSlot::anisotropy, grooves["anisotropyTexture"]);

        const Json film = json_.extension("KHR_materials_iridescence");
        read(film["iridescenceFactor"], material_.iridescence);
        read(film["iridescenceIor"], material_.iridescence_ior, 1, largest);
        read(film["iridescenceThicknessMinimum"], material_.iridescence_thickness[0], 0, largest);
        read(film["iridescenceThicknessMaximum"], material_.iridescence_thickness[1], 0, largest);
        read_texture(TextureSlot::iridescence, film["iridescenceTexture"]);
        read_texture(TextureSlot::iridescence_thickness, film["iridescenceThicknessTexture"]);
    }

    // Until now each texture's `uv_set` is the file's number. The two sets that come first by slot are kept.
    UvSets assign_uv_slots() {
        std::vector<std::uint64_t> used;
        for (const Texture& texture : material_.textures) {
            if (texture.image != none && !std::ranges::contains(used, texture.uv_set)) {
                used.push_back(texture.uv_set);
            }
        }
        if (used.size() > 2) {
            warn("{}: {} uses {} UV sets; beyond two, its textures use TEXCOORD_{}", document_->file().string(),
                 json_.place(), used.size(), used[0]);
        }
        UvSets sets{0, 1};
        if (!used.empty() && std::ranges::max(used) > 1) {
            sets = {used[0], used.size() > 1 ? used[1] : 0};
        }
        for (Texture& texture : material_.textures) {
            texture.uv_set = texture.image != none && texture.uv_set == sets[1] ? 1 : 0;
        }
        return sets;
    }

    const Document* document_;
    Json json_;
    Selection* images_;
    Material material_;
};

}  // namespace

MappedMaterial read_material(const Document& document, const Json& json, Selection& images) {
    return MaterialReader(document, json, images).read_all();
}

}  // namespace dapple::gltf
