#include <fmt/format.h>

#include <algorithm>

#include "commands.h"
#include "names.h"
#include "shot.h"

namespace dapple::cli {
namespace {

template <typename Value>
void print_row(std::string_view label, const Value& value) {
    fmt::print("{:20}{}\n", label, value);
}

void print_list(std::string_view label, const std::vector<std::string>& entries) {
    print_row(label, entries.size());
    for (std::size_t position = 0; position < entries.size(); ++position) {
        fmt::print("{:>4}  {}\n", position, entries[position]);
    }
}

void print_geometry(const Scene& scene) {
    std::vector<std::uint64_t> mesh_triangles;
    std::uint64_t stored = 0;
    std::uint64_t vertices = 0;
    for (const Mesh& mesh : scene.meshes) {
        std::uint64_t& triangles = mesh_triangles.emplace_back(0);
        for (const Primitive& primitive : mesh.primitives) {
            triangles += primitive.indices.size() / 3;
            vertices += primitive.positions.size();
        }
        stored += triangles;
    }
    std::uint64_t instances = 0;
    std::uint64_t drawn = 0;
    for (const Node& node : scene.nodes) {
        if (node.mesh != none) {
            const std::uint64_t copies = std::max<std::size_t>(node.instances.size(), 1);
            instances += copies;
            drawn += copies * mesh_triangles[node.mesh];
        }
    }
    print_row("nodes", scene.nodes.size());
    print_row("meshes", scene.meshes.size());
    print_row("instances", instances);
    print_row("vertices", vertices);
    print_row("triangles stored", stored);
    print_row("triangles drawn", drawn);
    print_row("points not drawn", scene.undrawn_points);
    print_row("lines not drawn", scene.undrawn_lines);
    print_row("skins", scene.skins.size());
}

void print_materials(const Scene& scene) {
    std::uint64_t bytes = 0;
    for (const Image& image : scene.images) {
        for (const auto& level : image.levels) {
            bytes += level.size();
        }
    }
    const auto emissive =
        std::ranges::count_if(scene.materials, [](const Material& material) { return material.emissive != Float3{}; });
    print_row("materials", fmt::format("{} ({} emissive)", scene.materials.size(), emissive));
    print_row("images", fmt::format("{} ({:.1f} MiB)", scene.images.size(), mebibytes(bytes)));
}

std::string describe(const std::optional<Environment>& environment) {
    if (!environment) {
        return "none of its own";
    }
    if (environment->type == EnvironmentType::map) {
        return fmt::format("a {}x{} map", environment->map.size.width, environment->map.size.height);
    }
    const auto [red, green, blue] = environment->radiance;
    return environment->type == EnvironmentType::sky ? "sun and sky" : fmt::format("{},{},{}", red, green, blue);
}

void print_lighting(const Scene& scene) {
    const auto count = [&](LightType type) {
        return std::ranges::count_if(
            scene.nodes, [&](const Node& node) { return node.light != none && scene.lights[node.light].type == type; });
    };
    print_row("lights", fmt::format("{} directional, {} point, {} spot", count(LightType::directional),
                                    count(LightType::point), count(LightType::spot)));
    print_row("environment", describe(scene.environment));
}

void print_choices(const Scene& scene) {
    std::vector<std::string> cameras;
    for (const Index node : camera_nodes(scene)) {
        cameras.push_back(camera_name(scene, node));
    }
    print_list("cameras", cameras);

    std::vector<std::string> animations;
    animations.reserve(scene.animations.size());
    for (const Animation& animation : scene.animations) {
        animations.push_back(animation.name + (animation.playing ? " (playing)" : ""));
    }
    print_list("animations", animations);
    print_row("duration", fmt::format("{:g} s", duration(scene)));
    print_list("variants", scene.variants);

    print_row("settings", scene.settings.size());
    for (const auto& [key, value] : scene.settings) {
        fmt::print("      {}={}\n", key, value);
    }
}

}  // namespace

void run(const InfoCommand& command) {
    const Scene scene = load_scene(command.scene.file, command.scene.load);
    print_geometry(scene);
    print_materials(scene);
    print_lighting(scene);
    print_choices(scene);
}

}  // namespace dapple::cli
