#include "trace/world.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "base/log.h"
#include "trace/surfaces.h"

namespace dapple::trace {
namespace {

/// Copies are merged too if all of them together add no more than this share to the merged triangles.
constexpr double affordable_copies = 0.25;

/// Tree builders fail on boxes that are not finite, and no ray is traced from further out than this.
constexpr double furthest = 1e18;

/// The instances whose triangles go into one shape.
struct Recipe {
    std::vector<uint> instances;
    bool merged = false;
};

/// A shape before its sources have their places in the world's list.
struct Draft {
    Shape shape;
    std::array<std::vector<Source>, 2> sources;
    std::vector<Coverage> coverages;
};

bool is_invertible(const mat4x3& transform) {
    constexpr double largest_magnification = 1e12;  // Leaves room in a float for the products of a triangle test
    const dmat3 inverse = glm::inverse(dmat3(mat3(transform)));
    return length(inverse[0]) + length(inverse[1]) + length(inverse[2]) < largest_magnification &&
           length(transform[0]) + length(transform[1]) + length(transform[2]) + length(transform[3]) < furthest;
}

const Material& material_of(const Geometry& geometry, uint instance) {
    return geometry.scene.materials[geometry.instances[instance].material];
}

/// Decides which instances share a shape, and which shapes are shared.
class Grouping {
public:
    explicit Grouping(const Geometry& source) : geometry(source) {
        const bool merge_copies = are_copies_affordable();
        std::map<uint, Recipe> merged;
        std::map<uint, Recipe> together;
        for (uint instance = 0; instance < geometry.instances.size(); ++instance) {
            const Placement& placement = geometry.placements[instance];
            if (instance > 0 && !shares_transform(instance - 1, instance)) {
                place(together);
            }
            // A transform that flattens a mesh leaves something to see, but has no inverse for rays.
            const bool merges = !placement.moves && (merge_copies || geometry.parts[placement.part].users == 1 ||
                                                     !is_invertible(geometry.instances[instance].world_from_mesh));
            (merges ? merged : together)[mask_of(material_of(geometry, instance))].instances.push_back(instance);
        }
        place(together);
        for (auto& [mask, recipe] : merged) {
            recipes.push_back({std::move(recipe.instances), true});
        }
    }

    std::vector<Recipe> recipes;
    std::vector<Object> objects;  ///< Their shapes are recipes

private:
    [[nodiscard]] bool are_copies_affordable() const {
        double once = 0;
        double copies = 0;
        for (const Placement& placement : geometry.placements | std::views::filter(std::not_fn(&Placement::moves))) {
            const Part& part = geometry.parts[placement.part];
            (part.users == 1 ? once : copies) += static_cast<double>(part.source->indices.size());
        }
        return copies <= affordable_copies * once;
    }

    [[nodiscard]] bool shares_transform(uint one, uint other) const {
        const Placement& first = geometry.placements[one];
        const Placement& second = geometry.placements[other];
        return first.node == second.node && first.copy == second.copy && !first.deforms && !second.deforms &&
               geometry.parts[first.part].center == geometry.parts[second.part].center;
    }

    void place(std::map<uint, Recipe>& together) {
        for (auto& [mask, recipe] : together) {
            const uint first = recipe.instances.front();
            std::vector<uint> key{geometry.placements[first].deforms ? first : ABSENT};
            for (const uint instance : recipe.instances) {
                key.push_back(geometry.placements[instance].part);
                key.push_back(instance - first);
            }
            const auto [known, is_new] = shared.try_emplace(std::move(key), static_cast<uint>(recipes.size()));
            if (is_new) {
                recipes.push_back(std::move(recipe));
            }
            objects.push_back({known->second, first});
        }
        together.clear();
    }

    const Geometry& geometry;
    std::map<std::vector<uint>, uint> shared;
};

/// One instance, and what a hit on it adds to its object's first.
struct Ingredient {
    const Instance& instance;
    const Part& part;
    uint number;
    bool deforms;
    bool merged;
};

void add_member(Draft& draft, const Geometry& geometry, const Surfaces& surfaces, const Ingredient& ingredient) {
    const auto& [instance, part, number, deforms, merged] = ingredient;
    const Material& material = geometry.scene.materials[part.source->material];
    Shape& shape = draft.shape;
    shape.mask = mask_of(material);
    shape.single_sided |= is_single_sided(material);
    shape.double_sided |= !is_single_sided(material);
    shape.first_position = std::min(shape.first_position, deforms ? instance.streams.positions : ABSENT);

    const auto first_vertex = static_cast<uint>(shape.positions.size());
    const glm::dmat4x3 transform(instance.world_from_mesh);
    for (const vec3& position : geometry.rest_positions(part)) {
        shape.positions.push_back(merged ? vec3(transform * dvec4(position, 1)) : position);
    }
    const uint member = number | (is_single_sided(material) ? SINGLE_SIDED : 0);
    const std::vector<uint>& indices = part.source->indices;
    for (std::size_t corner = 0; corner < indices.size(); corner += 3) {
        uvec3 vertices(indices[corner], indices[corner + 1], indices[corner + 2]);
        if (merged && instance.handedness < 0) {
            std::swap(vertices.y, vertices.z);
        }
        const auto position = [&](int which) { return dvec3(shape.positions[first_vertex + vertices[which]]); };
        const bool in_range = length(position(0)) + length(position(1)) + length(position(2)) < furthest;
        if (!in_range ||
            (!shape.deforms() && cross(position(1) - position(0), position(2) - position(0)) == dvec3(0))) {
            continue;
        }
        std::size_t batch = Shape::opaque;
        if (material.alpha_mode != AlphaMode::opaque) {
            const Coverage coverage = surfaces.coverage(*part.source, vertices);
            const Opacity opacity = surfaces.opacity(coverage);
            if (opacity == Opacity::clear) {
                continue;
            }
            if (opacity == Opacity::mixed) {
                batch = Shape::tested;
                draft.coverages.push_back(coverage);
            }
        }
        shape.batches.at(batch).triangles.push_back(vertices + first_vertex);
        draft.sources.at(batch).push_back({member, static_cast<uint>(corner / 3)});
    }
}

/// For each of the crowd's meshes, the first that has the same triangles.
std::vector<uint> originals_in(const Crowd* crowd) {
    std::vector<uint> originals;
    std::map<std::pair<const Mesh*, StockMesh::Change>, uint> seen;
    for (uint index = 0; crowd != nullptr && index < crowd->meshes.size(); ++index) {
        const StockMesh& mesh = crowd->stock->meshes[index];
        originals.push_back(seen.try_emplace({mesh.mesh, mesh.change}, index).first->second);
    }
    return originals;
}

void add_stock_mesh(Draft& draft, const Geometry& geometry, const Surfaces& surfaces, std::size_t mesh) {
    const Crowd& crowd = *geometry.crowd;
    const bool deforms = crowd.stock->meshes[mesh].change != StockMesh::Change::never;
    for (uint part = 0; part < crowd.meshes[mesh].part_count; ++part) {
        add_member(draft, geometry, surfaces,
                   {crowd.prototypes[(mesh * crowd.stock->parts_per_member) + part],
                    geometry.parts[crowd.meshes[mesh].first_part + part], part, deforms, false});
    }
    if (draft.shape.triangle_count() == 0) {
        fail("the species '{}' has a mesh with nothing to see", crowd.stock->meshes[mesh].mesh->name);
    }
    draft.shape.mask = MASK_SOLID;
    draft.shape.is_stock = true;
}

}  // namespace

World::World(FrameGraph& graph, const Geometry& source) : geometry(source) {
    const Surfaces surfaces(graph, geometry);
    const Grouping grouping(geometry);
    const std::vector<uint> originals = originals_in(geometry.crowd.get());
    const std::size_t stocked = originals.size();
    std::vector<Draft> drafts(stocked + grouping.recipes.size());
    tbb::parallel_for(std::size_t{0}, drafts.size(), [&](std::size_t index) {
        if (index >= stocked) {
            const Recipe& recipe = grouping.recipes[index - stocked];
            for (const uint instance : recipe.instances) {
                const Placement& placement = geometry.placements[instance];
                add_member(
                    drafts[index], geometry, surfaces,
                    {geometry.instances[instance], geometry.parts[placement.part],
                     recipe.merged ? instance : instance - recipe.instances.front(), placement.deforms, recipe.merged});
            }
        } else if (originals[index] == index) {
            add_stock_mesh(drafts[index], geometry, surfaces, index);
        }
    });

    // Tested triangles come first, so that one number finds both a triangle's source and its coverage.
    std::vector<Coverage> all_coverages;
    for (const std::size_t batch : {Shape::tested, Shape::opaque}) {
        for (Draft& draft : drafts) {
            draft.shape.batches.at(batch).first_source = static_cast<uint>(sources.size());
            sources.append_range(std::exchange(draft.sources.at(batch), {}));
            all_coverages.append_range(std::exchange(draft.coverages, {}));
        }
    }
    for (std::size_t index = 0; index < stocked; ++index) {
        shapes.push_back(originals[index] == index ? std::move(drafts[index].shape) : Shape(shapes[originals[index]]));
        if (originals[index] != index && shapes.back().deforms()) {
            shapes.back().twin = originals[index];
            shapes.back().first_position = geometry.parts[geometry.crowd->meshes[index].first_part].streams.positions;
        }
    }
    std::vector<uint> shape_of(grouping.recipes.size(), ABSENT);
    for (std::size_t index = 0; index < shape_of.size(); ++index) {
        if (drafts[stocked + index].shape.triangle_count() > 0) {
            shape_of[index] = static_cast<uint>(shapes.size());
            shapes.push_back(std::move(drafts[stocked + index].shape));
            if (grouping.recipes[index].merged) {
                merged.push_back(shape_of[index]);
            }
        }
    }
    for (const auto& [recipe, first_instance] : grouping.objects) {
        if (shape_of[recipe] != ABSENT) {
            (geometry.placements[first_instance].moves ? moving : fixed).push_back({shape_of[recipe], first_instance});
        }
    }
    for (std::vector<Object>* objects : {&fixed, &moving}) {
        std::ranges::sort(*objects, {}, &Object::first_instance);
    }
    is_merged.resize(geometry.instances.size());
    for (const Recipe& recipe : grouping.recipes | std::views::filter(&Recipe::merged)) {
        for (const uint instance : recipe.instances) {
            is_merged[instance] = true;
        }
    }

    const bool cutouts = std::ranges::any_of(
        all_coverages, [](const Coverage& coverage) { return (coverage.plane.modes & PLANE_BLENDED) == 0; });
    contents = surfaces.contents | (cutouts ? WORLD_CUTOUTS : 0) | (fixed.empty() ? 0 : WORLD_OBJECTS) |
               (moving.empty() ? 0 : WORLD_OBJECTS | WORLD_MOTION) | (geometry.crowd ? WORLD_OBJECTS | WORLD_CROWD : 0);
    for (const Shape& shape : shapes) {
        contents |= shape.single_sided && shape.double_sided ? WORLD_MIXED_SIDES : 0;
    }
    unlimited_count = graph.upload(std::vector{~0U});
    source_buffer = graph.upload(sources);
    coverages = graph.upload(all_coverages);
    texels = graph.upload(surfaces.planes.words);
    host_channels = surfaces.channels;
    channels = graph.upload(host_channels);
    media = graph.upload(surfaces.media);
}

void World::retint(FrameGraph& graph) {
    std::vector<Medium> host_media;
    for (const Material& material : geometry.scene.materials) {
        set_glass_factors(material, std::span(host_channels).subspan(host_media.size() * CHANNEL_COUNT));
        host_media.push_back(medium_of(material));
    }
    graph.update<Channel>(channels, host_channels);
    graph.update<Medium>(media, host_media);
}

WorldStatistics World::statistics() const {
    WorldStatistics counts{.instances = geometry.instances.size(),
                           .triangles = sources.size(),
                           .tested_triangles = coverages.count,
                           .shapes = shapes.size(),
                           .fixed_objects = fixed.size(),
                           .moving_objects = moving.size()};
    for (std::size_t instance = 0; instance < geometry.instances.size(); ++instance) {
        counts.placed_triangles += geometry.triangle_count(instance);
    }
    for (const uint shape : merged) {
        counts.merged_triangles += shapes[shape].triangle_count();
    }
    return counts;
}

WorldTable World::table(Side side) const {
    return {.geometry = {.instances = read(geometry.instance_buffer, side),
                         .triangles = read(geometry.triangles, side),
                         .positions = read(geometry.positions, side),
                         .uvs = read(geometry.uvs, side),
                         .colors = read(geometry.colors, side)},
            .sources = read(source_buffer, side),
            .coverages = read(coverages, side),
            .texels = read(texels, side),
            .channels = read(channels, side),
            .media = read(media, side),
            .coverage_count = static_cast<uint>(coverages.count),
            .contents = contents};
}

bool World::is_present(const Object& object) const {
    return is_invertible(world_from_shape(object));
}

}  // namespace dapple::trace
