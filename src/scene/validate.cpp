#include "scene/validate.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/log.h"
#include "dapple/settings.h"
#include "scene/animation.h"
#include "scene/texels.h"
#include "scene/validate_living.h"

namespace dapple {
namespace {

constexpr double largest = std::numeric_limits<float>::max();
constexpr double smallest = std::numeric_limits<float>::min();
constexpr double unbounded = std::numeric_limits<double>::infinity();

template <typename Value>
bool within(const Value& value, double least, double most) {
    if constexpr (std::is_arithmetic_v<Value>) {
        return value >= least && value <= most;
    } else {
        return std::ranges::all_of(value, [&](const auto& part) { return within(part, least, most); });
    }
}

void require(bool holds, std::string_view problem) {
    if (!holds) {
        throw Error(std::string(problem));
    }
}

template <typename Value>
void require_range(std::string_view name, const Value& value, double least, double most) {
    if (!within(value, least, most)) {
        fail("{} must be from {:g} to {:g}", name, least, most);
    }
}

template <typename Value>
void require_finite(std::string_view name, const Value& value) {
    if (!within(value, -largest, largest)) {
        fail("a number in its {} is infinite or NaN", name);
    }
}

void require_index(std::string_view name, Index index, std::size_t count) {
    if (index < 0 || std::cmp_greater_equal(index, count)) {
        fail("{} index {} is out of range: there are {}", name, index, count);
    }
}

void require_optional_index(std::string_view name, Index index, std::size_t count) {
    if (index != none) {
        require_index(name, index, count);
    }
}

template <typename Item, typename Check>
void check_each(std::string_view kind, const std::vector<Item>& items, const Check& check) {
    for (std::size_t index = 0; index < items.size(); ++index) {
        try {
            check(items[index]);
        } catch (const Error& error) {
            if constexpr (requires { items[index].name; }) {
                if (!items[index].name.empty()) {
                    fail("{} \"{}\": {}", kind, items[index].name, error.what());
                }
            }
            fail("{} {}: {}", kind, index, error.what());
        }
    }
}

/// What a mesh asks of each node that draws it.
struct MeshNeeds {
    std::size_t joints = 0;
    std::size_t morph_weights = 0;
};

void check_primitive(const Primitive& primitive, std::size_t material_count, MeshNeeds& needs) {
    const std::size_t count = primitive.positions.size();
    const auto check_attribute = [count](std::string_view name, const auto& values) {
        if (!values.empty() && values.size() != count) {
            fail("it has {} {} for {} positions", values.size(), name, count);
        }
        require_finite(name, values);
    };
    require_index("material", primitive.material, material_count);
    require(primitive.indices.size() % 3 == 0, "its index count is not a multiple of three");
    if (!primitive.indices.empty() && std::ranges::max(primitive.indices) >= count) {
        fail("index {} is past its {} vertices", std::ranges::max(primitive.indices), count);
    }
    require_finite("positions", primitive.positions);
    check_attribute("normals", primitive.normals);
    check_attribute("tangents", primitive.tangents);
    check_attribute("colours", primitive.colors);
    for (const std::vector<Float2>& uvs : primitive.uvs) {
        check_attribute("texture coordinates", uvs);
    }
    for (const MorphTarget& target : primitive.targets) {
        require(target.positions.size() == count, "a morph target lacks a displacement for each position");
        check_attribute("morph positions", target.positions);
        check_attribute("morph normals", target.normals);
        check_attribute("morph tangents", target.tangents);
    }
    needs.morph_weights = std::max(needs.morph_weights, primitive.targets.size());
    for (const std::vector<JointInfluence>& set : primitive.influences) {
        require(set.size() == count, "it lacks joints and weights for each position");
        for (const JointInfluence& influence : set) {
            require_range("a joint's weight", influence.weights, 0, 1);
            needs.joints = std::max(needs.joints, std::size_t{std::ranges::max(influence.joints)} + 1);
        }
    }
}

void check_material(const Material& material, std::size_t image_count) {
    require_range("its base colour", material.base_color, 0, 1);
    require_range("metallic", material.metallic, 0, 1);
    require_range("roughness", material.roughness, 0, 1);
    require_range("its emission", material.emissive, 0, largest);
    require_finite("normal scale", Float2{material.normal_scale, material.clearcoat_normal_scale});
    require_finite("alpha cutoff", material.alpha_cutoff);
    require_range("an index of refraction", Float2{material.ior, material.iridescence_ior}, smallest, largest);
    require_range("specular", material.specular, 0, 1);
    require_range("its specular colour", material.specular_color, 0, largest);
    require_range("transmission", material.transmission, 0, 1);
    require_range("its attenuation colour", material.attenuation_color, 0, 1);
    require_range("its attenuation distance", material.attenuation_distance, smallest, unbounded);
    require_range("dispersion", material.dispersion, 0, largest);
    require_range("clearcoat", material.clearcoat, 0, 1);
    require_range("clearcoat roughness", material.clearcoat_roughness, 0, 1);
    require_range("its sheen colour", material.sheen_color, 0, 1);
    require_range("sheen roughness", material.sheen_roughness, 0, 1);
    require_range("anisotropy", material.anisotropy, 0, 1);
    require_finite("anisotropy rotation", material.anisotropy_rotation);
    require_range("iridescence", material.iridescence, 0, 1);
    require_range("iridescence thickness", material.iridescence_thickness, 0, largest);
    require_range("diffuse transmission", material.diffuse_transmission, 0, 1);
    require_range("subsurface distance", material.subsurface_distance, 0, 1e9F);
    require_range("its diffuse transmission colour", material.diffuse_transmission_color, 0, 1);
    for (const Texture& texture : material.textures) {
        require_optional_index("image", texture.image, image_count);
        require_range("a texture's UV set", texture.uv_set, 0, 1);
        require_finite("texture transform", texture.transform);
    }
}

void check_image(const Image& image) {
    require(image.size.area() > 0 && !image.levels.empty(), "it is empty");
    require(image.levels.size() <= full_level_count(image.size), "it has more mip levels than its size allows");
    for (std::size_t level = 0; level < image.levels.size(); ++level) {
        const std::size_t expected = level_bytes(image.format, image.size, level);
        if (image.levels[level].size() != expected) {
            fail("level {} has {} bytes, not {}", level, image.levels[level].size(), expected);
        }
    }
}

void check_light_profile(const LightProfile& profile) {
    constexpr float pi = std::numbers::pi_v<float>;
    const auto rises = [](const std::vector<float>& angles) {
        return std::ranges::adjacent_find(angles, std::greater_equal()) == angles.end();
    };
    require_range("its polar angles, in radians,", profile.polar_angles, 0, pi);
    require_range("its azimuths, in radians,", profile.azimuths, 0, 2 * pi);
    require_range("its factors", profile.factors, 0, largest);
    require(profile.polar_angles.size() > 1 && rises(profile.polar_angles), "it needs two or more rising polar angles");
    require(profile.azimuths.size() == 1 || (!profile.azimuths.empty() && rises(profile.azimuths) &&
                                             profile.azimuths.front() == 0 && profile.azimuths.back() == 2 * pi),
            "it needs one azimuth, or azimuths that rise from 0 to 2 pi");
    require(profile.factors.size() == profile.polar_angles.size() * profile.azimuths.size(),
            "it lacks one factor for each pair of angles");
}

void check_light(const Light& light, std::size_t profile_count) {
    require_optional_index("profile", light.profile, profile_count);
    require_range("its colour", light.color, 0, largest);
    require_range("its intensity", light.intensity, 0, largest);
    require_range("its range", light.range, smallest, unbounded);
    require_range("its radius", light.radius, 0, largest);
    require_range("its angular diameter, in radians,", light.angular_diameter, 0, std::numbers::pi_v<float>);
    require_range("its outer cone, in radians,", light.outer_cone, 0, std::numbers::pi_v<float>);
    require_range("its inner cone, in radians,", light.inner_cone, 0, light.outer_cone);
}

void check_skin(const Skin& skin, std::size_t node_count) {
    require(skin.joints.size() == skin.joint_from_mesh.size(), "it lacks one inverse bind matrix for each joint");
    require_finite("inverse bind matrices", skin.joint_from_mesh);
    for (const Index joint : skin.joints) {
        require_index("joint", joint, node_count);
    }
}

void check_node(const Node& node, const Scene& scene, const std::vector<MeshNeeds>& needs) {
    require(node.parent >= none && node.parent < &node - scene.nodes.data(), "its parent is not an earlier node");
    require_finite("translation", node.translation);
    require_finite("rotation", node.rotation);
    require_finite("scale", node.scale);
    require_finite("matrix", node.matrix.value_or(identity_matrix));
    require_finite("instances", node.instances);
    require_finite("morph weights", node.morph_weights);
    require_optional_index("mesh", node.mesh, scene.meshes.size());
    require_optional_index("skin", node.skin, scene.skins.size());
    require_optional_index("camera", node.camera, scene.cameras.size());
    require_optional_index("light", node.light, scene.lights.size());
    if (node.mesh == none) {
        return;
    }
    require(node.morph_weights.size() >= needs[node.mesh].morph_weights, "it lacks a weight for each morph target");
    if (node.skin != none && scene.skins[node.skin].joints.size() < needs[node.mesh].joints) {
        fail("its mesh uses joint index {}, but its skin has {} joints", needs[node.mesh].joints - 1,
             scene.skins[node.skin].joints.size());
    }
}

void check_channel(const AnimationChannel& channel, const Scene& scene) {
    require_index("node", channel.node, scene.nodes.size());
    require(!channel.times.empty(), "it has no keys");
    require_finite("times", channel.times);
    require_finite("values", channel.values);
    require(std::ranges::is_sorted(channel.times), "its times are not in order");
    const std::size_t values_per_key = channel.interpolation == Interpolation::cubic ? 3 : 1;
    const std::size_t expected = channel.times.size() * values_per_key * value_size(channel, scene.nodes[channel.node]);
    if (channel.values.size() != expected) {
        fail("its {} keys need {} numbers, not {}", channel.times.size(), expected, channel.values.size());
    }
}

void check_volume(const Volume& volume, std::size_t node_count) {
    require_index("node", volume.node, node_count);
    require_range("its size", volume.size, 0, largest);
    require_finite("priority", volume.priority);
    require_range("its blend distance", volume.blend_distance, 0, largest);
    for (Settings settings; const auto& [key, value] : volume.settings) {
        settings.set(key, value);
    }
}

void check_environment(const Environment& environment) {
    require_range("the environment's radiance", environment.radiance, 0, largest);
    require_range("the environment's intensity", environment.intensity, 0, largest);
    require_range("the environment's rotation", environment.rotation, -largest, largest);
    require_range("the direction of the sun", environment.toward_sun, -largest, largest);
    require(environment.toward_sun != Double3{0, 0, 0}, "the direction of the sun is zero");
    if (environment.type == EnvironmentType::map) {
        const RadianceImage& map = environment.map;
        require(!map.pixels.empty() && map.pixels.size() == map.size.area(), "the environment map lacks its pixels");
        require_range("each pixel of the environment map", map.pixels, 0, largest);
    }
}

}  // namespace

void validate(const Camera& camera) {
    constexpr double farthest_shift = 100;
    if (camera.projection == Projection::perspective) {
        require(camera.vertical_fov > 0 && camera.vertical_fov < std::numbers::pi,
                "its field of view must be between 0 and 180 degrees");
    } else if (camera.projection == Projection::orthographic) {
        require_range("its half height", camera.half_height, smallest, largest);
    }
    require_range("its near distance", camera.near, 0, largest);
    require_range("its shift", camera.shift, -farthest_shift, farthest_shift);
}

void validate(const Material& material, const Scene& scene) {
    check_material(material, scene.images.size());
    validate_living(material, scene);
}

void validate(const Light& light, const Scene& scene) {
    check_light(light, scene.light_profiles.size());
}

void validate(const Environment& environment) {
    check_environment(environment);
}

void validate(const Scene& scene) {
    std::vector<MeshNeeds> needs;
    check_each("mesh", scene.meshes, [&](const Mesh& mesh) {
        needs.emplace_back();
        check_each("primitive", mesh.primitives, [&](const Primitive& primitive) {
            check_primitive(primitive, scene.materials.size(), needs.back());
        });
    });
    check_each("material", scene.materials,
               [&](const Material& material) { check_material(material, scene.images.size()); });
    check_each("image", scene.images, check_image);
    check_each("camera", scene.cameras, [](const Camera& camera) { validate(camera); });
    check_each("light profile", scene.light_profiles, check_light_profile);
    check_each("light", scene.lights, [&](const Light& light) { check_light(light, scene.light_profiles.size()); });
    check_each("skin", scene.skins, [&](const Skin& skin) { check_skin(skin, scene.nodes.size()); });
    check_each("node", scene.nodes, [&](const Node& node) { check_node(node, scene, needs); });
    check_each("animation", scene.animations, [&](const Animation& animation) {
        check_each("channel", animation.channels,
                   [&](const AnimationChannel& channel) { check_channel(channel, scene); });
    });
    check_each("volume", scene.volumes, [&](const Volume& volume) { check_volume(volume, scene.nodes.size()); });
    if (scene.environment) {
        check_environment(*scene.environment);
    }
    validate_living(scene);
}

}  // namespace dapple
