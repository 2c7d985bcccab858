#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <string>

#include "dapple/types.h"

namespace dapple {

enum class Wrap { repeat, clamp, mirror };

/// How one slot of a material reads an image.
struct Texture {
    Index image = none;
    std::uint32_t uv_set = 0;  ///< 0 or 1: an entry of Primitive::uvs
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
    bool nearest = false;  ///< Magnify without blending texels
    /// u' = [0] u + [1] v + [2], v' = [3] u + [4] v + [5]
    std::array<float, 6> transform{1, 0, 0, 0, 1, 0};
};

/// Channels and colour spaces are glTF's. A texture multiplies the factor of the same name.
enum class TextureSlot {
    base_color,
    metallic_roughness,
    normal,
    emissive,
    specular,
    specular_color,
    transmission,
    clearcoat,
    clearcoat_roughness,
    clearcoat_normal,
    sheen_color,
    sheen_roughness,
    anisotropy,
    iridescence,
    iridescence_thickness,
    diffuse_transmission,
    diffuse_transmission_color,
};
inline constexpr std::size_t texture_slot_count = 17;

enum class AlphaMode { opaque, mask, blend };

/// Makes a material a water surface. It should face up.
struct Waves {
    float height = 0;  ///< Metres from trough to crest of the longest. They tilt the normal, and move no vertex
    float length = 2;
    Float2 flow{0, 0};  ///< Metres a second along X and Z. The waves run this way, and are carried by it
    float shore = 0;    ///< The depth over which the surface fades in

    bool operator==(const Waves&) const = default;
};

/// glTF's metallic-roughness material with its Khronos extensions, and glTF's defaults. Colours are linear.
struct Material {
    std::string name;
    Float4 base_color{1, 1, 1, 1};
    float metallic = 1;
    float roughness = 1;
    Float3 emissive{0, 0, 0};  ///< Radiance: the factor times the strength
    bool emission_casts_shadows = true;
    float normal_scale = 1;
    AlphaMode alpha_mode = AlphaMode::opaque;
    float alpha_cutoff = 0.5F;
    bool double_sided = false;
    bool unlit = false;  ///< Shows its base colour, and neither reflects nor emits

    float ior = 1.5F;
    float specular = 1;
    Float3 specular_color{1, 1, 1};
    /// KHR_materials_pbrSpecularGlossiness: `base_color` is the diffuse colour, `specular_color` the reflectance at
    /// normal incidence, and `roughness` is 1 - glossiness. The specular_color texture has glossiness in its alpha.
    bool specular_glossiness = false;

    float transmission = 0;
    bool solid = false;  ///< The mesh encloses a volume that refracts and absorbs; otherwise it is a thin sheet
    Float3 attenuation_color{1, 1, 1};
    float attenuation_distance = std::numeric_limits<float>::infinity();  ///< Metres in the world
    float dispersion = 0;

    float clearcoat = 0;
    float clearcoat_roughness = 0;
    float clearcoat_normal_scale = 1;
    Float3 sheen_color{0, 0, 0};
    float sheen_roughness = 0;
    float anisotropy = 0;
    float anisotropy_rotation = 0;  ///< Radians from the tangent
    float iridescence = 0;
    float iridescence_ior = 1.3F;
    Float2 iridescence_thickness{100, 400};  ///< Nanometres: least and most
    float diffuse_transmission = 0;
    Float3 diffuse_transmission_color{1, 1, 1};
    /// Metres in the world that light goes between scatterings inside the mesh, which must be closed. 0 lets none in
    float subsurface_distance = 0;

    std::array<Texture, texture_slot_count> textures;

    std::string deformation;  ///< GLSL that defines deform(), which moves its vertices. See docs/worlds.md
    Waves waves;
    Index ruined = none;  ///< The material that is shown in its place where Effects has ruined it

    Texture& texture(TextureSlot slot) { return textures[static_cast<std::size_t>(slot)]; }
    [[nodiscard]] const Texture& texture(TextureSlot slot) const { return textures[static_cast<std::size_t>(slot)]; }
};

}  // namespace dapple
