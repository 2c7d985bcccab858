#include "render/coarse/coarse_scene.h"

#include <algorithm>
#include <functional>
#include <ranges>
#include <span>

#include "base/parallel.h"
#include "render/coarse/average.h"
#include "render/coarse/simplify.h"

namespace dapple {
namespace {

bool emits(const Scene& scene, const Primitive& primitive) {
    return scene.materials[primitive.material].emissive != Float3{};
}

bool is_rigid(const Primitive& primitive) {
    return primitive.influences.empty() && primitive.targets.empty();
}

/// The most that any copy of each mesh is enlarged; 0 for a mesh that is not
/// drawn.
std::vector<double> largest_scales(const Scene& scene, const Pose& pose) {
    std::vector<double> scales(scene.meshes.size());
    const auto scale_of = [](const dmat4& transform) {
        return std::max({glm::length(transform[0]), glm::length(transform[1]), glm::length(transform[2])});
    };
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        if (const Node& node = scene.nodes[index]; node.mesh != none) {
            double largest_copy = node.instances.empty() ? 1 : 0;
            for (const Matrix4& copy : node.instances) {
                largest_copy = std::max(largest_copy, scale_of(to_glm(copy)));
            }
            scales[node.mesh] = std::max(scales[node.mesh], largest_copy * scale_of(pose.world_from_node[index]));
        }
    }
    return scales;
}

/// Gives each node that opts out, and each below it, a mesh of only its
/// emissive primitives.
void leave_out_objects(Scene& scene) {
    std::vector<Index> remains(scene.meshes.size(), none);
    for (Node& node : scene.nodes) {
        node.indirect = node.indirect && (node.parent == none || scene.nodes[node.parent].indirect);
        if (node.indirect || node.mesh == none) {
            continue;
        }
        if (remains[node.mesh] == none) {
            Mesh lamps;
            std::ranges::copy_if(scene.meshes[node.mesh].primitives, std::back_inserter(lamps.primitives),
                                 [&](const Primitive& primitive) { return emits(scene, primitive); });
            remains[node.mesh] = static_cast<Index>(scene.meshes.size());
            scene.meshes.push_back(std::move(lamps));
        }
        node.mesh = remains[node.mesh];
    }
}

/// Copies the images that the materials still use. Without `all`, those that
/// only shading reads are dropped.
void copy_images(const Scene& source, Scene& scene, bool all) {
    std::vector<Index> copies(source.images.size(), none);
    for (Material& material : scene.materials) {
        const bool read_on_host =
            material.alpha_mode != AlphaMode::opaque || material.transmission > 0 || material.emissive != Float3{};
        for (Texture& texture : material.textures) {
            if (texture.image == none || !(all || read_on_host)) {
                texture.image = none;
                continue;
            }
            if (copies[texture.image] == none) {
                copies[texture.image] = static_cast<Index>(scene.images.size());
                scene.images.push_back(source.images[texture.image]);
            }
            texture.image = copies[texture.image];
        }
    }
}

bool overlap(const WorldBounds& first, const WorldBounds& second) {
    return glm::all(glm::lessThanEqual(glm::max(first.lower, second.lower), glm::min(first.upper, second.upper)));
}

void crop(Primitive& primitive, const dmat4& world_from_mesh, const WorldBounds& box) {
    std::vector<uint> kept;
    for (std::size_t first = 0; first < primitive.indices.size(); first += 3) {
        const std::span corners = std::span(primitive.indices).subspan(first, 3);
        WorldBounds bounds;
        for (const uint vertex : corners) {
            bounds.grow(dvec3(world_from_mesh * dvec4(to_glm(primitive.positions[vertex]), 1)));
        }
        if (overlap(bounds, box)) {
            kept.append_range(corners);
        }
    }
    primitive.indices = std::move(kept);
    drop_unused_vertices(primitive);
}

void drop_far_copies(Node& node, const dmat4& world_from_node, const WorldBounds& of_mesh, const WorldBounds& box) {
    const auto is_far = [&](const Matrix4& copy) {
        const dmat4 world_from_mesh = world_from_node * to_glm(copy);
        WorldBounds bounds;
        for (int corner = 0; corner < 8; ++corner) {
            bounds.grow(dvec3(world_from_mesh * dvec4(of_mesh.corner(corner), 1)));
        }
        return !overlap(bounds, box);
    };
    const bool is_single = node.instances.empty();
    std::erase_if(node.instances, is_far);
    if (is_single ? is_far(identity_matrix) : node.instances.empty()) {
        node.mesh = none;
    }
}

}  // namespace

Scene coarser_scene(const Scene& scene, const Pose& pose, const Coarseness& coarseness) {
    Scene coarse{.nodes = scene.nodes,
                 .meshes = scene.meshes,
                 .materials = scene.materials,
                 .skins = scene.skins,
                 .lights = scene.lights,
                 .light_profiles = scene.light_profiles,
                 .animations = scene.animations};
    leave_out_objects(coarse);

    const std::vector<double> scales = largest_scales(coarse, pose);
    std::vector<std::pair<Primitive*, double>> jobs;
    for (std::size_t mesh = 0; mesh < coarse.meshes.size(); ++mesh) {
        for (Primitive& primitive : coarse.meshes[mesh].primitives) {
            jobs.emplace_back(&primitive, scales[mesh]);
        }
    }
    if (coarseness.averaged) {
        coarse.materials.resize(jobs.size());
    }
    run_jobs(jobs.size(), [&](std::size_t job) {
        const auto [primitive, scale] = jobs[job];
        const Material& material = scene.materials[primitive->material];
        const bool exact = emits(scene, *primitive);
        if (coarseness.averaged) {
            coarse.materials[job] = exact ? material : average_material(scene, *primitive);
            primitive->material = static_cast<Index>(job);
        }
        const auto is_empty = [](const Texture& texture) { return texture.image == none; };
        if (std::ranges::all_of(coarse.materials[primitive->material].textures, is_empty)) {
            primitive->uvs = {};  // Their seams would hold vertices in place
        }
        // Moving a cutout's vertices would slide its holes about.
        if (coarseness.tolerance > 0 && scale > 0 && !exact && is_rigid(*primitive) &&
            material.alpha_mode == AlphaMode::opaque) {
            simplify(*primitive, static_cast<float>(coarseness.tolerance / scale));
        }
    });
    copy_images(scene, coarse, coarseness.averaged);
    return coarse;
}

Scene cropped_scene(Scene scene, const Pose& pose, const WorldBounds& box, std::vector<bool> moving) {
    std::vector<std::size_t> users(scene.meshes.size());
    for (const Node& node : scene.nodes) {
        if (node.mesh != none) {
            users[node.mesh] += node.instances.empty() ? 1 : 1 + node.instances.size();
        }
    }
    const auto must_stay = [&](const Primitive& primitive) { return emits(scene, primitive) || !is_rigid(primitive); };
    moving = moving.empty() ? moving_nodes(scene) : moving;
    std::vector<WorldBounds> bounds(scene.meshes.size());
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        Node& node = scene.nodes[index];
        if (node.mesh == none || moving[index]) {
            continue;
        }
        std::vector<Primitive>& primitives = scene.meshes[node.mesh].primitives;
        if (users[node.mesh] == 1) {
            for (Primitive& primitive : primitives | std::views::filter(std::not_fn(must_stay))) {
                crop(primitive, pose.world_from_node[index], box);
            }
        } else if (std::ranges::none_of(primitives, must_stay)) {
            if (bounds[node.mesh].empty()) {
                for (const Float3& position :
                     primitives | std::views::transform(&Primitive::positions) | std::views::join) {
                    bounds[node.mesh].grow(dvec3(to_glm(position)));
                }
            }
            drop_far_copies(node, pose.world_from_node[index], bounds[node.mesh], box);
        }
    }
    return scene;
}

}  // namespace dapple
