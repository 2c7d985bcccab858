#include "trace/compute/shape_trees.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>
#include <xxhash.h>

#include <atomic>
#include <cstring>
#include <map>
#include <optional>

#include "base/cache.h"
#include "trace/compute/reinsertion.h"

namespace dapple::trace {
namespace {

constexpr std::uint64_t format_version = 1;   // Raise it when a saved tree comes to mean something else
constexpr std::size_t fewest_to_save = 4096;  // Triangles. Fewer are built about as fast as a file is written
constexpr std::string_view name_prefix = "tree-";

struct Effort {
    double extra_pieces;  ///< That spatial splits may add, for each triangle
    int reinsertion_rounds;
};
constexpr Effort on_load{0.5, 0};
constexpr Effort ahead_of_time{1, 16};
constexpr double reinserted_share = 0.1;

std::string name_of(const Shape& shape) {
    XXH128_hash_t hash{format_version, shape.deforms() ? 1U : 0U};
    for (const std::span<const std::byte> bytes :
         {std::as_bytes(std::span(shape.positions)), std::as_bytes(std::span(shape.batches[Shape::opaque].triangles)),
          std::as_bytes(std::span(shape.batches[Shape::tested].triangles))}) {
        const std::array chain{hash, XXH3_128bits(bytes.data(), bytes.size())};
        hash = XXH3_128bits(chain.data(), sizeof chain);
    }
    return fmt::format("{}{:016x}{:016x}", name_prefix, hash.high64, hash.low64);
}

WideTree build(const Shape& shape, const TreeBuilder& builder, Effort effort) {
    std::vector<uvec3> triangles = shape.batches[Shape::opaque].triangles;
    triangles.append_range(shape.batches[Shape::tested].triangles);
    BinaryTree tree = builder.over_triangles(shape.positions, triangles, shape.deforms() ? 0 : effort.extra_pieces);
    if (effort.reinsertion_rounds > 0) {
        reinsert(tree, effort.reinsertion_rounds, reinserted_share);
    }
    return WideTree::from(tree);
}

/// The number of nodes, the nodes, and the items.
std::vector<std::uint8_t> serialize(const WideTree& tree) {
    const std::uint64_t node_count = tree.nodes.size();
    std::vector<std::uint8_t> bytes;
    bytes.reserve((2 * sizeof node_count) + std::span(tree.nodes).size_bytes() + std::span(tree.items).size_bytes());
    for (const std::span<const std::byte> part :
         {std::as_bytes(std::span(&node_count, 1)), std::as_bytes(std::span(tree.nodes)),
          std::as_bytes(std::span(tree.items))}) {
        bytes.append_range(std::span(reinterpret_cast<const std::uint8_t*>(part.data()), part.size()));
    }
    return bytes;
}

std::optional<WideTree> deserialize(const std::optional<std::vector<std::uint8_t>>& saved, const Shape& shape) {
    std::uint64_t node_count = 0;
    if (!saved || saved->size() < sizeof node_count) {
        return std::nullopt;
    }
    std::memcpy(&node_count, saved->data(), sizeof node_count);
    const std::span<const std::uint8_t> rest = std::span(*saved).subspan(sizeof node_count);
    if (node_count == 0 || node_count > rest.size() / sizeof(TreeNode)) {
        return std::nullopt;
    }
    const std::span<const std::uint8_t> items = rest.subspan(node_count * sizeof(TreeNode));
    WideTree tree{std::vector<TreeNode>(node_count), std::vector<uint>(items.size() / sizeof(uint))};
    std::memcpy(tree.nodes.data(), rest.data(), std::span(tree.nodes).size_bytes());
    std::copy_n(items.data(), std::span(tree.items).size_bytes(), reinterpret_cast<std::uint8_t*>(tree.items.data()));
    return tree.is_sound(shape.triangle_count()) ? std::optional(std::move(tree)) : std::nullopt;
}

}  // namespace

std::vector<WideTree> shape_trees(const World& world, const TreeBuilder& builder) {
    const std::filesystem::path& prepared = world.geometry.scene.prepared_folder;
    std::vector<WideTree> trees(world.shapes.size());
    std::atomic<bool> cache_grew = false;
    tbb::parallel_for(std::size_t{0}, trees.size(), [&](std::size_t index) {
        const Shape& shape = world.shapes[index];
        if (shape.twin != ABSENT) {
            return;
        }
        if (shape.triangle_count() < fewest_to_save) {
            trees[index] = build(shape, builder, on_load);
            return;
        }
        const std::string name = name_of(shape);
        std::optional<WideTree> tree = prepared.empty() ? std::nullopt : deserialize(read_entry(prepared, name), shape);
        if (!tree) {
            tree = deserialize(read_cache(name), shape);
        }
        if (!tree) {
            tree = build(shape, builder, on_load);
            write_cache(name, serialize(*tree));
            cache_grew = true;
        }
        trees[index] = std::move(*tree);
    });
    for (std::size_t index = 0; index < trees.size(); ++index) {
        if (world.shapes[index].twin != ABSENT) {
            trees[index] = trees[world.shapes[index].twin];
        }
    }
    if (cache_grew) {
        trim_cache();
    }
    return trees;
}

std::size_t prepare_shape_trees(const World& world, const std::filesystem::path& folder) {
    std::map<std::string, const Shape*> wanted;
    for (const Shape& shape : world.shapes) {
        if (shape.triangle_count() >= fewest_to_save) {
            wanted.emplace(name_of(shape), &shape);
        }
    }
    const TreeBuilder builder;
    tbb::parallel_for_each(wanted, [&](const auto& entry) {
        write_entry(folder, entry.first, serialize(build(*entry.second, builder, ahead_of_time)));
    });
    for (const std::filesystem::path& file : list_entries(folder)) {
        const std::string name = file.stem().string();
        if (name.starts_with(name_prefix) && !wanted.contains(name)) {
            std::error_code ignored;
            std::filesystem::remove(file, ignored);
        }
    }
    return wanted.size();
}

}  // namespace dapple::trace
