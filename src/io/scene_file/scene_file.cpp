#include "io/scene_file/scene_file.h"

#include <algorithm>

#include "base/files.h"
#include "io/bytes.h"
#include "io/edits/edits.h"
#include "io/scene_file/entries.h"
#include "io/scene_file/landscape.h"
#include "io/scene_file/sound_table.h"
#include "io/scene_file/weather.h"
#include "scene/context.h"
#include "scene/tangents.h"
#include "scene/validate.h"
#include "world/validate.h"

namespace dapple::scene_file {
namespace {

std::span<const Value> list_in(Table& table, std::string_view key) {
    const Value* found = table.find(key);
    return found != nullptr ? found->list() : std::span<const Value>();
}

std::span<const Value> entries_in(Table& table, std::string_view key) {
    const Value* found = table.find(key);
    return found != nullptr ? found->entries() : std::span<const Value>();
}

/// The lists that both the file and each of its groups hold.
struct Contents {
    std::span<const Value> cameras;
    std::span<const Value> lights;
    std::span<const Value> shapes;
    std::span<const Value> models;
    std::span<const Value> volumes;
    std::span<const Value> instances;

    explicit Contents(Table& table)
        : cameras(list_in(table, "cameras")),
          lights(list_in(table, "lights")),
          shapes(list_in(table, "shapes")),
          models(list_in(table, "models")),
          volumes(list_in(table, "volumes")),
          instances(list_in(table, "instances")) {}
};

/// Places contents, and reads each group when it is first placed.
class Assembler {
public:
    Assembler(Builder& shared, std::span<const Value> group_definitions)
        : builder(&shared), definitions(group_definitions), groups(definitions.size()) {}

    Part assemble(const Contents& contents) {
        Part part;
        // Cameras are read first, so that the default one is the file's own.
        for (const auto& [values, read] :
             {std::pair(contents.cameras, &read_camera), std::pair(contents.lights, &read_light),
              std::pair(contents.shapes, &read_shape)}) {
            for (const Value& value : values) {
                Table entry(value);
                place(entry, read(entry, *builder), {}, part, *builder);
            }
        }
        for (const Value& value : contents.models) {
            Table entry(value);
            place(entry, {}, read_model(entry, *builder), part, *builder);
        }
        for (const Value& value : contents.volumes) {
            Table entry(value);
            place(entry, {}, read_volume(entry), part, *builder);
        }
        for (const Value& value : contents.instances) {
            Table entry(value);
            place(entry, {}, group(entry.require("group")), part, *builder);
        }
        return part;
    }

    const Part& group(const Value& name) {
        const std::size_t index = resolve(name, "group", definitions);
        if (std::ranges::contains(being_read, index)) {
            name.refuse("places the group '{}' inside itself", name.text());
        }
        if (being_read.size() == deepest_nesting) {
            name.refuse("nests groups deeper than the limit of {}", deepest_nesting);
        }
        if (!groups[index]) {
            Table table(definitions[index]);
            const Contents contents(table);
            table.finish();
            being_read.push_back(index);
            groups[index] = assemble(contents);
            being_read.pop_back();
        }
        return *groups[index];
    }

private:
    Builder* builder;
    std::span<const Value> definitions;
    std::vector<std::optional<Part>> groups;
    std::vector<std::size_t> being_read;
};

void check_options_were_used(const Builder& builder) {
    if (builder.options.scene) {
        fail("a scene file is one scene; choose a model's scene with 'scene' in its [[models]] entry");
    }
    if (builder.options.animation && !builder.animation_option_used) {
        fail("there is no animation \"{}\": no model here has animations to choose from", *builder.options.animation);
    }
    if (builder.options.variant && !builder.variant_option_used) {
        fail("there is no variant \"{}\": no model here has variants to choose from", *builder.options.variant);
    }
}

Scene read_document(const Value& document, Builder& builder) {
    if (extends_another(document)) {
        return read_extension(document, builder).scene;
    }
    Table root(document);
    require_version(root);
    builder.pattern_definitions = entries_in(root, "patterns");
    builder.material_definitions = entries_in(root, "materials");
    const std::span<const Value> groups = entries_in(root, "groups");
    const std::span<const Value> settings = entries_in(root, "settings");
    const Value* environment = root.find("environment");
    const Value* sound = root.find("sound");
    const LivingTables living(root);
    const LandscapeTables landscape(root);
    const Contents contents(root);
    root.finish();

    Scene& scene = builder.scene;
    scene.settings = read_settings(settings);
    if (environment != nullptr) {
        scene.environment = read_environment(*environment, builder);
    }
    for (const Value& pattern : builder.pattern_definitions) {
        builder.patterns.push_back(read_pattern(pattern, builder));
    }
    for (const Value& material : builder.material_definitions) {
        scene.materials.push_back(read_material(material, builder));
    }
    Assembler assembler(builder, groups);
    Part whole = assembler.assemble(contents);
    read_landscape(landscape, std::bind_front(&Assembler::group, &assembler), whole, builder);
    read_sound_table(sound, whole, builder);
    check_options_were_used(builder);

    scene.nodes = std::move(whole.nodes);
    scene.skins = std::move(whole.skins);
    scene.animations = std::move(whole.animations);
    scene.volumes = std::move(whole.volumes);
    living.read_into(builder);
    validate(scene);
    land::validate_landscape(scene);
    add_missing_tangents(scene);
    return std::move(scene);
}

}  // namespace
}  // namespace dapple::scene_file

namespace dapple {

Scene read_scene_file(std::string_view text, const std::filesystem::path& file, const LoadOptions& options) {
    scene_file::Builder builder{.folder = file.parent_path(), .options = options};
    return concerning(file.string(), [&] { return scene_file::read_document(scene_file::parse_toml(text), builder); });
}

Scene load_scene_file(const std::filesystem::path& file, const LoadOptions& options) {
    return read_scene_file(as_text(read_file(file)), file, options);
}

}  // namespace dapple
