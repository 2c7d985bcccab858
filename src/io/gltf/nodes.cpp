#include "io/gltf/nodes.h"

#include <algorithm>

#include "io/gltf/accessor.h"
#include "io/names.h"
#include "scene/animation.h"
#include "scene/transform.h"

namespace dapple::gltf {
namespace {

template <typename Choice, std::size_t Count>
std::optional<Choice> look_up(std::string_view name, const std::array<std::string_view, Count>& names_in_order) {
    const auto found = std::ranges::find(names_in_order, name);
    return found == names_in_order.end() ? std::nullopt
                                         : std::optional(static_cast<Choice>(found - names_in_order.begin()));
}

Camera read_camera(const Json& json) {
    const std::string_view type = json["type"].text();
    Camera camera{.name = json.name()};
    if (type == "perspective") {
        camera.vertical_fov = json[type]["yfov"].number();
    } else if (type == "orthographic") {
        camera.projection = Projection::orthographic;
        camera.half_height = std::abs(json[type]["ymag"].number());
    } else {
        json["type"].refuse("must be perspective or orthographic");
    }
    camera.near = std::max(json[type]["znear"].number(0), 0.0);
    return camera;
}

Light read_light(const Json& json) {
    const auto type = look_up<LightType, 3>(json["type"].text(), {"directional", "point", "spot"});
    if (!type) {
        json["type"].refuse("must be directional, point or spot");
    }
    Light light{.name = json.name(), .type = *type};
    light.color = json["color"].numbers(light.color);
    light.intensity = static_cast<float>(json["intensity"].number(1));
    if (json["range"].number(0) > 0) {
        light.range = static_cast<float>(json["range"].number());
    }
    light.outer_cone = static_cast<float>(json["spot"]["outerConeAngle"].number(light.outer_cone));
    light.inner_cone = std::min(static_cast<float>(json["spot"]["innerConeAngle"].number(0)), light.outer_cone);
    return light;
}

std::vector<Matrix4> read_instances(const Document& document, const Json& attributes) {
    std::optional<std::size_t> count;
    const auto read_part = [&](std::string_view name, std::size_t width) {
        if (!attributes[name]) {
            return std::vector<double>();
        }
        const Accessor values(document, attributes[name]);
        if (count.value_or(values.count()) != values.count()) {
            attributes.refuse("differ in length");
        }
        count = values.count();
        return values.numbers(width);
    };
    const std::vector<double> translations = read_part("TRANSLATION", 3);
    const std::vector<double> rotations = read_part("ROTATION", 4);
    const std::vector<double> scales = read_part("SCALE", 3);

    document.budget().spend(count.value_or(0) * sizeof(Matrix4));
    std::vector<Matrix4> instances(count.value_or(0));
    for (std::size_t index = 0; index < instances.size(); ++index) {
        const auto part = [index](const std::vector<double>& values, auto value) {
            if (!values.empty()) {
                std::copy_n(&values[index * value.size()], value.size(), value.begin());
            }
            return value;
        };
        instances[index] = to_array(compose(part(translations, Double3{0, 0, 0}),
                                            part(rotations, Quaternion{0, 0, 0, 1}), part(scales, Double3{1, 1, 1})));
    }
    return instances;
}

/// Copies nodes into a scene, parents first, without recursion.
class NodeReader {
public:
    NodeReader(const Document& document, Selection& meshes, Scene& scene)
        : document_(&document),
          nodes_(document["nodes"]),
          meshes_(&meshes),
          skins_(document["skins"]),
          lights_(document["extensions"]["KHR_lights_punctual"]["lights"]),
          scene_(&scene),
          parents_(nodes_.size(), none),
          numbers_(nodes_.size(), none) {
        for (Index parent = 0; parent < std::ssize(parents_); ++parent) {
            for (const Json& child : nodes_.at(parent)["children"].items()) {
                if (std::exchange(parents_[child.index_in(nodes_)], parent) != none) {
                    child.item_of(nodes_).refuse("has more than one parent");
                }
            }
        }
    }

    void read(const std::optional<std::string>& wanted_scene) {
        std::vector<std::size_t> pending = roots(wanted_scene);
        std::ranges::reverse(pending);
        std::vector<bool> shown(nodes_.size());
        while (!pending.empty()) {
            const std::size_t index = pending.back();
            pending.pop_back();
            if (shown[index]) {
                continue;
            }
            shown[index] = true;
            const Index number = include(index);
            read_contents(nodes_.at(index), scene_->nodes[number]);
            const Json children = nodes_.at(index)["children"];
            for (std::size_t child = children.size(); child > 0; --child) {
                pending.push_back(children.at(child - 1).index_in(nodes_));
            }
        }
        for (const Json& skin : skins_.items()) {
            scene_->skins.push_back(read_skin(skin));
        }
        for (const Json& light : lights_.items()) {
            scene_->lights.push_back(read_light(light));
        }
        for (const Json& camera : (*document_)["cameras"].items()) {
            scene_->cameras.push_back(read_camera(camera));
        }
        for (const Json& animation : (*document_)["animations"].items()) {
            scene_->animations.push_back(read_animation(animation));
        }
    }

private:
    [[nodiscard]] std::vector<std::size_t> roots(const std::optional<std::string>& wanted_scene) const {
        const Json scenes = (*document_)["scenes"];
        const Json usual = (*document_)["scene"];
        std::vector<std::size_t> indices;
        if (!wanted_scene && scenes.size() == 0) {
            for (std::size_t index = 0; index < parents_.size(); ++index) {
                if (parents_[index] == none) {
                    indices.push_back(index);
                }
            }
            return indices;
        }
        const std::size_t usual_index = usual ? usual.index_in(scenes) : 0;
        const Json chosen = scenes.at(wanted_scene ? choose("scene", *wanted_scene, names_in(scenes)) : usual_index);
        for (const Json& root : chosen["nodes"].items()) {
            indices.push_back(root.index_in(nodes_));
        }
        return indices;
    }

    // The scene's number for a node, which is added with its ancestors if need be: a joint may lie outside the scene.
    Index include(std::size_t index) {
        std::vector<Index> line;
        for (auto node = static_cast<Index>(index); node != none && numbers_[node] == none; node = parents_[node]) {
            if (line.size() == parents_.size()) {
                nodes_.at(node).refuse("is its own ancestor");
            }
            line.push_back(node);
        }
        for (; !line.empty(); line.pop_back()) {
            const Json json = nodes_.at(line.back());
            const Index parent = parents_[line.back()];
            Node node{.name = json.name(), .parent = parent == none ? none : numbers_[parent]};
            node.translation = json["translation"].numbers(node.translation);
            node.rotation = json["rotation"].numbers(node.rotation);
            node.scale = json["scale"].numbers(node.scale);
            if (const Matrix4 matrix = json["matrix"].numbers(identity_matrix); matrix != identity_matrix) {
                node.matrix = matrix;
            }
            numbers_[line.back()] = static_cast<Index>(scene_->nodes.size());
            scene_->nodes.push_back(std::move(node));
        }
        return numbers_[index];
    }

    void read_contents(const Json& json, Node& node) {
        node.light = lights_.use(json.extension("KHR_lights_punctual")["light"]);
        node.camera = json["camera"] ? static_cast<Index>(json["camera"].index_in((*document_)["cameras"])) : none;
        node.mesh = meshes_->use(json["mesh"]);
        if (node.mesh == none) {
            return;
        }
        const Json mesh = meshes_->items()[node.mesh];
        if (std::cmp_equal(node.mesh, deformations_.size())) {
            deformations_.push_back(deformation_of(mesh));
        }
        node.skin = deformations_[node.mesh].skinned ? skins_.use(json["skin"]) : none;
        node.instances = read_instances(*document_, json.extension("EXT_mesh_gpu_instancing")["attributes"]);

        const Json weights = json["weights"] ? json["weights"] : mesh["weights"];
        document_->budget().spend(deformations_[node.mesh].targets * sizeof(float));
        node.morph_weights.resize(deformations_[node.mesh].targets);
        for (std::size_t target = 0; target < std::min(weights.size(), node.morph_weights.size()); ++target) {
            node.morph_weights[target] = static_cast<float>(weights.at(target).number());
        }
    }

    struct Deformation {
        std::size_t targets = 0;
        bool skinned = false;
    };

    static Deformation deformation_of(const Json& mesh) {
        Deformation deformation;
        for (const Json& primitive : mesh["primitives"].items()) {
            deformation.targets = std::max(deformation.targets, primitive["targets"].size());
            deformation.skinned = deformation.skinned || primitive["attributes"]["JOINTS_0"];
        }
        return deformation;
    }

    Skin read_skin(const Json& json) {
        Skin skin;
        for (const Json& joint : json["joints"].items()) {
            skin.joints.push_back(include(joint.index_in(nodes_)));
        }
        skin.joint_from_mesh.resize(skin.joints.size(), identity_matrix);
        if (const Json reference = json["inverseBindMatrices"]) {
            constexpr std::size_t width = identity_matrix.size();
            const std::vector<double> numbers = Accessor(*document_, reference).numbers(width);
            if (numbers.size() < skin.joints.size() * width) {
                reference.refuse("has fewer matrices than the skin has joints");
            }
            for (std::size_t joint = 0; joint < skin.joints.size(); ++joint) {
                std::copy_n(&numbers[joint * width], width, skin.joint_from_mesh[joint].begin());
            }
        }
        return skin;
    }

    Animation read_animation(const Json& json) {
        Animation animation{.name = json.name()};
        for (const Json& channel : json["channels"].items()) {
            const Json target = channel["target"];
            const auto property =
                look_up<AnimatedProperty, 4>(target["path"].text(), {"translation", "rotation", "scale", "weights"});
            const Index node = target["node"] ? numbers_[target["node"].index_in(nodes_)] : none;
            if (!property || node == none) {
                continue;
            }
            AnimationChannel keys{.node = node, .property = *property};
            if (value_size(keys, scene_->nodes[node]) > 0) {
                read_keys(channel["sampler"].item_of(json["samplers"]), keys);
                animation.channels.push_back(std::move(keys));
            }
        }
        return animation;
    }

    void read_keys(const Json& sampler, AnimationChannel& channel) {
        const Json name = sampler["interpolation"];
        const auto interpolation = look_up<Interpolation, 3>(name.text("LINEAR"), {"STEP", "LINEAR", "CUBICSPLINE"});
        if (!interpolation) {
            name.refuse("must be STEP, LINEAR or CUBICSPLINE");
        }
        Node& node = scene_->nodes[channel.node];
        const bool morphs = channel.property == AnimatedProperty::morph_weights;
        channel.interpolation = *interpolation;
        channel.times = Accessor(*document_, sampler["input"]).numbers(1);
        channel.values = Accessor(*document_, sampler["output"]).numbers(morphs ? 1 : value_size(channel, node));
        if (!morphs) {
            decompose(node);
        }
    }

    const Document* document_;
    Json nodes_;
    Selection* meshes_;
    Selection skins_;
    Selection lights_;
    Scene* scene_;
    std::vector<Index> parents_;             ///< For each of the file's nodes
    std::vector<Index> numbers_;             ///< For each of the file's nodes, its place in the scene
    std::vector<Deformation> deformations_;  ///< For each mesh in use
};

}  // namespace

void read_nodes(const Document& document, const std::optional<std::string>& wanted_scene, Selection& meshes,
                Scene& scene) {
    NodeReader(document, meshes, scene).read(wanted_scene);
}

std::vector<std::string> names_in(const Json& list) {
    std::vector<std::string> names(list.size());
    for (std::size_t index = 0; index < names.size(); ++index) {
        names[index] = list.at(index).name();
    }
    return names;
}

}  // namespace dapple::gltf
