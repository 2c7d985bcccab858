#pragma once

#include <map>
#include <set>

#include "io/assimp/convert.h"
#include "io/limits.h"

namespace dapple::assimp {

/// The images that a file's materials name, and their rearrangement into glTF's channels. Where a function takes a
/// name, an empty one means no image; where it returns an index, that is into the scene's images, or `none`.
class Maps {
public:
    /// Decodes these images. One that cannot be found is left out with a warning: such files often name images that
    /// were never shipped with them.
    Maps(const Source& source, const std::set<std::string>& names, Scene& scene);

    [[nodiscard]] bool has(const std::string& name) const { return find(name) != nullptr; }
    [[nodiscard]] bool is_grey(const std::string& name) const;

    Index as_it_is(const std::string& name);
    /// The colours of one image, with the alpha of another, or its brightness if it has no alpha.
    Index with_opacity(const std::string& color, const std::string& opacity);
    Index metallic_roughness(const std::string& metallic, const std::string& roughness);

    /// Whether an image in the scene is nearly all opaque or clear, as leaves are and tinted glass is not.
    [[nodiscard]] bool is_cutout(Index image) const;

private:
    /// Without an image, white.
    struct Channel {
        const Image* image = nullptr;
        std::size_t index = 0;
    };

    [[nodiscard]] const Image* find(const std::string& name) const;
    Index pack(const std::string& name, const std::array<Channel, 4>& channels);

    Scene* scene_;
    limits::Budget budget_;
    std::map<std::string, Image> decoded_;
    std::map<std::string, Index> added_;
};

}  // namespace dapple::assimp
