#include "io/edits/edits.h"

#include <algorithm>

#include "base/files.h"
#include "io/bytes.h"
#include "io/names.h"
#include "io/sources.h"
#include "scene/context.h"

namespace dapple::scene_file {

void require_version(Table& root) {
    const Value& version = root.require("version");
    if (version.whole_number({1, 1e9}) != 1) {
        version.refuse("is {}, but this Dapple reads only version 1", version.whole_number({1, 1e9}));
    }
}

bool extends_another(const Value& document) {
    return std::ranges::contains(document.entries(), "extends", &Value::key);
}

Double3 position_in_base(const Scene& scene, const SceneEdits& edits, Index node) {
    const auto edited = edits.nodes.find(node);
    const Node& original = edited != edits.nodes.end() ? edited->second : scene.nodes[node];
    return original.matrix ? to_array(dvec3(to_glm(*original.matrix)[3])) : original.translation;
}

std::vector<Index> nodes_like(const Scene& scene, const SceneEdits& edits, std::string_view name,
                              const std::optional<Double3>& position) {
    std::vector<Index> found;
    for (Index node = 0; node < std::ssize(scene.nodes); ++node) {
        if (node != edits.view_node && scene.nodes[node].name == name &&
            (!position || position_in_base(scene, edits, node) == *position)) {
            found.push_back(node);
        }
    }
    return found;
}

}  // namespace dapple::scene_file

namespace dapple {
namespace {

EditableScene apply_document(const scene_file::Value& document, const std::filesystem::path& file,
                             const LoadOptions& options) {
    scene_file::Builder builder{.folder = file.parent_path(), .options = options};
    return concerning(file.string(), [&] { return scene_file::read_extension(document, builder); });
}

scene_file::Value parse_named(std::string_view text, const std::filesystem::path& file) {
    return concerning(file.string(), [&] { return scene_file::parse_toml(text); });
}

EditableScene load_with_edits(const std::filesystem::path& file, const LoadOptions& options) {
    if (extension_of(file) == ".toml") {
        const scene_file::Value document = parse_named(as_text(read_file(file)), file);
        if (scene_file::extends_another(document)) {
            return apply_document(document, file, options);
        }
    }
    return {.scene = load_scene(file, options), .edits = {.base = file, .options = options}};
}

}  // namespace

EditableScene load_editable_scene(const std::filesystem::path& file, const LoadOptions& options) {
    const SourceRecorder recorder;
    SourceRecorder::record(file);
    EditableScene loaded = load_with_edits(file, options);
    loaded.sources = recorder.files();
    return loaded;
}

EditableScene read_edits(std::string_view text, const std::filesystem::path& file) {
    const SourceRecorder recorder;
    EditableScene loaded = apply_document(parse_named(text, file), file, {});
    loaded.sources = recorder.files();
    return loaded;
}

void write_text(const std::filesystem::path& file, std::string_view text) {
    write_file(file, {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
}

std::span<const MaterialProperty> material_properties() {
    constexpr float unlimited = std::numeric_limits<float>::infinity();
    static constexpr auto properties = std::to_array<MaterialProperty>({
        {"metallic", "Surface", &Material::metallic},
        {"roughness", "Surface", &Material::roughness},
        {"emissive", "Surface", &Material::emissive, 0, 1e12F},
        {"normal_scale", "Surface", &Material::normal_scale, -1000, 1000},
        {"double_sided", "Surface", &Material::double_sided},
        {"unlit", "Surface", &Material::unlit},
        {"alpha_cutoff", "Alpha", &Material::alpha_cutoff},
        {"ior", "Specular", &Material::ior, 1, 1000},
        {"specular", "Specular", &Material::specular},
        {"specular_color", "Specular", &Material::specular_color, 0, 1000},
        {"transmission", "Glass", &Material::transmission},
        {"solid", "Glass", &Material::solid},
        {"attenuation_color", "Glass", &Material::attenuation_color},
        {"attenuation_distance", "Glass", &Material::attenuation_distance, 1e-6F, unlimited},
        {"dispersion", "Glass", &Material::dispersion, 0, 1000},
        {"clearcoat", "Coat", &Material::clearcoat},
        {"clearcoat_roughness", "Coat", &Material::clearcoat_roughness},
        {"sheen_color", "Sheen", &Material::sheen_color},
        {"sheen_roughness", "Sheen", &Material::sheen_roughness},
        {"iridescence", "Thin film", &Material::iridescence},
        {"iridescence_ior", "Thin film", &Material::iridescence_ior, 1, 1000},
        {"diffuse_transmission", "Translucency", &Material::diffuse_transmission},
        {"diffuse_transmission_color", "Translucency", &Material::diffuse_transmission_color},
    });
    return properties;
}

}  // namespace dapple
