#pragma once

#include <map>

#include "geometry/geometry.h"
#include "render/landscape/catalogue.h"
#include "render/landscape/errands.h"

namespace dapple {

/// The wind, and the scene's pushers, at one moment.
Stirring stirring_at(const Scene& scene, const Pose& pose, double time, const dvec3& origin);

/// Keeps a crowd filled with the tiles and sectors around the camera, and prepares those that come next in the
/// background. What it shows, once all has arrived, depends on where the camera is and not on how it got there.
class Streamer {
public:
    /// The scene must have a terrain, and outlive this.
    Streamer(const Scene& source, const Settings& settings);

    struct Request {
        const Pose& pose;
        double time;
        dvec3 camera;
        const Settings& settings;
        bool waits;  ///< For what has not arrived. Otherwise a coarser tile stands in, or a sector stays bare
    };

    /// Returns whether anything has changed that the camera's own motion does not explain.
    bool update(FrameGraph& graph, Geometry& geometry, const Request& request);

    /// Whether the last update had all that it needed.
    [[nodiscard]] bool has_all() const { return is_complete; }

    [[nodiscard]] const std::shared_ptr<const Catalogue>& catalogue() const { return species; }

private:
    struct SectorKey {
        std::size_t tier = 0;
        int x = 0;
        int z = 0;

        auto operator<=>(const SectorKey&) const = default;
    };

    struct WantedSector {
        double distance = 0;  ///< As a share of its tier's range. Above 1 it is only prepared
        SectorKey key;

        auto operator<=>(const WantedSector&) const = default;
    };

    using SectorErrand = ErrandFor<std::shared_ptr<const Plot>>;
    using TileErrand = ErrandFor<land::TileVertices>;

    /// Returns whether any of it has changed.
    bool follow_landscape(const Request& request);
    void forget(const land::MapBounds& region, bool tiles_too);
    [[nodiscard]] std::vector<WantedSector> wanted_sectors() const;
    SectorErrand& errand_for(const SectorKey& key);
    TileErrand& errand_for(const land::TileKey& key);

    /// Both add to `plots`, and return whether they lack nothing.
    bool choose_sectors(bool waits);
    bool choose_tiles(bool waits);

    const Scene* scene;
    std::shared_ptr<const Catalogue> species;
    land::TileTree tile_tree;
    ErrandRunners runners;

    std::shared_ptr<const land::Placer> placer;
    dvec3 origin{0};
    dvec3 viewpoint{0};  ///< The camera, on a grid
    float range = 0;
    bool builds_trees = false;
    bool is_complete = false;

    std::map<SectorKey, std::shared_ptr<SectorErrand>> sectors;
    std::map<land::TileKey, std::shared_ptr<TileErrand>> tiles;
    std::map<land::TileLeaf, std::shared_ptr<const Plot>> leaves;
    std::vector<std::shared_ptr<const Plot>> plots;
    std::shared_ptr<const Crowd::Plots> shown;  ///< What the crowd made of them
};

}  // namespace dapple
