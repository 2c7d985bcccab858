#include "io/scene_file/builder.h"

#include <algorithm>

#include "io/names.h"

namespace dapple::scene_file {
namespace {

/// Copies of an animation join it, so that a hundred walkers do not list a hundred walks.
Animation& matching_animation(std::vector<Animation>& animations, const Animation& wanted) {
    const auto found = std::ranges::find_if(animations, [&](const Animation& animation) {
        return animation.name == wanted.name && animation.playing == wanted.playing;
    });
    return found != animations.end()
               ? *found
               : animations.emplace_back(Animation{.name = wanted.name, .playing = wanted.playing});
}

}  // namespace

std::filesystem::path Builder::file(const Value& path) const {
    const std::optional<std::filesystem::path> found = find_file(folder, path.text());
    if (!found) {
        path.refuse("names a file that does not exist: {}", (folder / path.text()).string());
    }
    return *found;
}

void Builder::append(const Part& part, Index parent, Part& into, const Value& asker) {
    const std::size_t first_node = into.nodes.size();
    for (Node node : part.nodes) {
        nodes.spend(static_cast<double>(1 + node.instances.size()), asker);
        shift(node.parent, first_node);
        shift(node.skin, into.skins.size());
        node.parent = node.parent == none ? parent : node.parent;
        into.nodes.push_back(std::move(node));
    }
    for (Skin skin : part.skins) {
        for (Index& joint : skin.joints) {
            shift(joint, first_node);
        }
        into.skins.push_back(std::move(skin));
    }
    for (Volume volume : part.volumes) {
        volume_settings.spend(static_cast<double>(volume.settings.size()), asker);
        shift(volume.node, first_node);
        into.volumes.push_back(std::move(volume));
    }
    for (const Animation& animation : part.animations) {
        Animation& joined = matching_animation(into.animations, animation);
        for (AnimationChannel channel : animation.channels) {
            animation_keys.spend(static_cast<double>(channel.times.size()), asker);
            shift(channel.node, first_node);
            joined.channels.push_back(std::move(channel));
        }
    }
}

}  // namespace dapple::scene_file
