#include "io/gltf/gltf.h"

#include "base/parallel.h"
#include "io/gltf/material.h"
#include "io/gltf/nodes.h"
#include "io/gltf/uri.h"
#include "io/image/texture.h"
#include "io/names.h"
#include "scene/context.h"

namespace dapple {
namespace gltf {
namespace {

struct PrimitiveJob {
    Json json;
    std::size_t mesh = 0;
    Index material = none;
    Geometry geometry;
};

Json material_reference(const Json& primitive, std::optional<std::size_t> variant) {
    for (const Json& mapping : primitive.extension("KHR_materials_variants")["mappings"].items()) {
        for (const Json& listed : mapping["variants"].items()) {
            if (listed.whole_number() == variant) {
                return mapping["material"];
            }
        }
    }
    return primitive["material"];
}

Image read_image(const Document& document, const Json& json) {
    const std::vector<std::uint8_t> fetched = json["uri"] ? document.fetch(json["uri"]) : std::vector<std::uint8_t>();
    const Bytes bytes = json["uri"] ? fetched : document.view(json["bufferView"]);
    const std::string_view uri = json["uri"].text("");
    const bool in_file = !uri.empty() && !is_data_uri(uri);
    Image image = concerning(in_file ? fmt::format("{}, {}", json.place(), uri) : json.place(),
                             [&] { return decode_texture(bytes, document.budget(), in_file ? uri : ""); });
    image.name = in_file ? std::string(uri) : json.place();
    return image;
}

// Moves the triangles into their meshes, and counts the rest as often as it is placed.
void collect(std::vector<PrimitiveJob>& jobs, Scene& scene) {
    std::vector<std::uint64_t> placements(scene.meshes.size());
    for (const Node& node : scene.nodes) {
        if (node.mesh != none) {
            placements[node.mesh] += std::max<std::size_t>(node.instances.size(), 1);
        }
    }
    const auto default_material = static_cast<Index>(scene.materials.size());
    for (PrimitiveJob& job : jobs) {
        scene.undrawn_points += job.geometry.points * placements[job.mesh];
        scene.undrawn_lines += job.geometry.lines * placements[job.mesh];
        if (job.geometry.triangles.indices.empty()) {
            continue;
        }
        if (job.material == none) {
            scene.materials.resize(default_material + 1, {.name = "default"});
        }
        job.geometry.triangles.material = job.material == none ? default_material : job.material;
        scene.meshes[job.mesh].primitives.push_back(std::move(job.geometry.triangles));
    }
}

Scene read_scene(const Document& document, const LoadOptions& options) {
    Scene scene;
    scene.variants = names_in(document["extensions"]["KHR_materials_variants"]["variants"]);
    const std::optional<std::size_t> variant =
        options.variant ? std::optional(choose("variant", *options.variant, scene.variants)) : std::nullopt;

    Selection meshes(document["meshes"]);
    read_nodes(document, options.scene, meshes, scene);

    Selection materials(document["materials"]);
    std::vector<PrimitiveJob> jobs;
    for (const Json& mesh : meshes.items()) {
        for (const Json& primitive : mesh["primitives"].items()) {
            jobs.push_back({.json = primitive,
                            .mesh = scene.meshes.size(),
                            .material = materials.use(material_reference(primitive, variant))});
        }
        scene.meshes.push_back({.name = mesh.name()});
    }

    Selection images(document["images"]);
    std::vector<UvSets> uv_sets;
    for (const Json& json : materials.items()) {
        MappedMaterial mapped = read_material(document, json, images);
        scene.materials.push_back(std::move(mapped.material));
        uv_sets.push_back(mapped.uv_sets);
    }

    scene.images.resize(images.items().size());
    run_jobs(scene.images.size() + jobs.size(), [&](std::size_t index) {
        if (index < scene.images.size()) {
            scene.images[index] = read_image(document, images.items()[index]);
            return;
        }
        PrimitiveJob& job = jobs[index - scene.images.size()];
        job.geometry = read_geometry(document, job.json, job.material == none ? UvSets{0, 1} : uv_sets[job.material]);
    });
    collect(jobs, scene);
    return scene;
}

}  // namespace
}  // namespace gltf

Scene read_gltf(Bytes bytes, const std::filesystem::path& file, const LoadOptions& options) {
    return gltf::read_scene(gltf::Document(bytes, file), options);
}

}  // namespace dapple
