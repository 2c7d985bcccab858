#pragma once

#include <filesystem>
#include <map>

#include "dapple/scene.h"
#include "io/limits.h"
#include "io/scene_file/value.h"

namespace dapple::scene_file {

/// How much of something a file may still ask for. A few lines can ask for any amount, so it is spent in advance.
class Allowance {
public:
    Allowance(std::string_view of, std::uint64_t most) : what(of), limit(most) {}

    void spend(double amount, const Value& asker) {
        spent += amount;
        if (spent > static_cast<double>(limit)) {
            asker.refuse("takes the scene over the limit of {} {}", limit, what);
        }
    }

private:
    std::string_view what;
    std::uint64_t limit;
    double spent = 0;
};

/// What each placed copy needs of its own. Its nodes refer to the scene's meshes, lights and cameras, which are shared.
struct Part {
    std::vector<Node> nodes;
    std::vector<Skin> skins;
    std::vector<Animation> animations;
    std::vector<Volume> volumes;
};

struct BakedPattern {
    Texture color;
    Texture normal;
};

/// The scene so far, and what its entries share.
struct Builder {
    Scene scene;  ///< Without nodes, skins, animations and volumes, which are gathered in parts
    std::filesystem::path folder;
    LoadOptions options;

    std::span<const Value> material_definitions;  ///< The scene's first materials, in the same order
    std::span<const Value> pattern_definitions;
    std::vector<BakedPattern> patterns;
    std::map<std::filesystem::path, Index> images;
    std::map<std::filesystem::path, std::pair<Index, float>> light_profiles;  ///< With the file's peak candela
    std::map<std::string, Part> models;                                       ///< By the file and the way it is loaded
    bool animation_option_used = false;
    bool variant_option_used = false;

    Allowance nodes{"nodes", most_nodes};
    Allowance animation_keys{"animation keys", most_animation_keys};
    Allowance triangles{"triangles in shapes", most_triangles};
    Allowance pattern_texels{"texels in patterns", most_pattern_texels};
    Allowance volume_settings{"settings in volumes", most_volume_settings};
    limits::Budget image_bytes;

    /// The existing file that the value names.
    [[nodiscard]] std::filesystem::path file(const Value& path) const;

    /// Copies a part into another, under one of its nodes or under none.
    void append(const Part& part, Index parent, Part& into, const Value& asker);
};

template <typename Item>
Index add(std::vector<Item>& list, Item item) {
    list.push_back(std::move(item));
    return static_cast<Index>(list.size() - 1);
}

/// Follows a list that has been moved behind `offset` other items.
inline void shift(Index& index, std::size_t offset) {
    index += index == none ? 0 : static_cast<Index>(offset);
}

}  // namespace dapple::scene_file
