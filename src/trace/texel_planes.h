#pragma once

#include <map>
#include <vector>

#include "dapple/scene.h"
#include "gpu/frame_graph.h"
#include "trace/world_table.h"

namespace dapple::trace {

/// The least and the most of some texels.
struct TexelRange {
    std::uint8_t least = 255;
    std::uint8_t most = 0;

    void grow(TexelRange other) { *this = {std::min(least, other.least), std::max(most, other.most)}; }
};

/// Gathers the channels of images that tracers read, each once, into one array.
class TexelPlanes {
public:
    /// `component` is 0 for red to 3 for alpha. A channel that is 1 everywhere takes no room.
    Channel add(FrameGraph& graph, const Scene& scene, const Texture& texture, uint component, float factor);

    /// Includes all that sample_plane() can return in this rectangle of texels. Only for an alpha channel.
    [[nodiscard]] TexelRange range(const TexelPlane& plane, vec2 lower, vec2 upper) const;

    std::vector<uint> words;

private:
    /// Ranges of squares of texels, twice as wide as those of the level before.
    struct Level {
        uint width = 0;
        std::vector<TexelRange> ranges;
    };

    uint extract(FrameGraph& graph, const Image& image, uint component);

    std::map<std::pair<Index, uint>, uint> first_words;
    std::map<uint, std::vector<Level>> pyramids;  ///< By first word
};

}  // namespace dapple::trace
