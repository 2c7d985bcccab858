#pragma once

#include <span>
#include <vector>

#include "trace/embree/handles.h"
#include "trace/world.h"

namespace dapple::trace {

/// The world as Embree's scenes.
class EmbreeScenes {
public:
    /// A scene that rays start in: a merged shape, or a top level whose geometry IDs count `objects`.
    struct Root {
        RTCScene scene = nullptr;
        uint mask = 0;
        uint shape = ABSENT;
        std::vector<Object> objects;
        std::vector<std::vector<Object>> plots;  ///< In place of those: the crowd's, whose geometries are arrays
    };

    /// A crowd as a pass on the host finds it.
    struct CrowdState {
        std::shared_ptr<const Stock> stock;
        std::shared_ptr<const Crowd::Plots> plots;
        std::span<const MemberChoice> choices;
        std::span<const Instance> instances;
        std::span<const vec3> positions;
        uint first_instance = 0;
        uint updates = 0;
        uint poses = 0;
    };

    explicit EmbreeScenes(const World& world);

    /// Rebuilds the moving top level. `transforms` has one for each moving object, and zeros for those not present.
    void update(std::span<const mat4x3> transforms, std::span<const vec3> positions);

    /// Builds the trees of the plots in which anything has changed, and the one over them.
    void follow_crowd(const CrowdState& crowd);

    [[nodiscard]] uint first_source(uint shape, uint batch) const { return shapes[shape].first_sources.at(batch); }

    std::vector<Root> roots;
    bool has_single_sided;

private:
    /// Its geometry IDs are the batches.
    struct ShapeScene {
        embree::Owner<RTCScene> scene;
        std::vector<RTCGeometry> geometries;
        std::array<uint, 2> first_sources{};
        std::vector<vec3> positions;
        uint first_position = ABSENT;
        bool is_stock = false;
        bool is_stretched = false;
    };

    void deform(ShapeScene& shape, std::span<const vec3> positions) const;
    [[nodiscard]] embree::Owner<RTCGeometry> plot_geometry(const CrowdState& crowd, const ShownPlot& plot,
                                                           std::vector<Object>& objects) const;

    [[nodiscard]] embree::Owner<RTCScene> new_scene(RTCBuildQuality quality) const;
    [[nodiscard]] ShapeScene build(const Shape& shape) const;
    void add_top_level(const World& world, const std::vector<Object>& objects, RTCBuildQuality quality);

    embree::Owner<RTCDevice> device = embree::make_device();
    std::vector<ShapeScene> shapes;
    std::vector<embree::Owner<RTCScene>> top_levels;

    std::size_t crowd_root = 0;
    std::vector<std::uint64_t> plot_serials;
    uint followed_updates = 0;
    uint followed_poses = ABSENT;
};

}  // namespace dapple::trace
