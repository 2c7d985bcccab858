#pragma once

#include "geometry/custom_deformation.h"
#include "geometry/stock.h"

namespace dapple {

class Geometry;

/// A plot on the device. Member i has the slot pages[i / PAGE_SLOTS] * PAGE_SLOTS + i % PAGE_SLOTS.
struct ShownPlot {
    [[nodiscard]] uint slot(std::size_t member) const {
        return (pages[member / PAGE_SLOTS] * PAGE_SLOTS) + static_cast<uint>(member % PAGE_SLOTS);
    }

    std::shared_ptr<const Plot> plot;
    std::vector<uint> pages;  ///< Rising
    uint tile_kind = ABSENT;
    std::uint64_t serial = 0;  ///< No other has had it
};

/// Whether a pusher can bend a member of the plot that stands within these bounds.
bool is_pushed(const Plot& plot, const Bounds& bounds, std::span<const Push> pushes);

/// Instances by the hundred thousand, which stream in and out by plots. The host sends only where they stand: a pass
/// makes their Instances, after the scene's own, and gives each its level of detail and its lean.
class Crowd {
public:
    /// Where a stock mesh is on the device.
    struct Entry {
        uint first_part = 0;  ///< In Geometry::parts. The positions of its parts follow each other
        uint part_count = 0;
    };

    struct View {
        vec3 camera{0};
        float detail = 1;
        float range = 1;

        bool operator==(const View&) const = default;
    };

    /// Shows these plots and no others from the next update() on. They must fit in the stock's pages and tiles.
    void show(FrameGraph& graph, Geometry& geometry, std::span<const std::shared_ptr<const Plot>> wanted);

    /// Follows the view and Geometry::stirring. Returns whether anything has swayed or bent.
    bool update(FrameGraph& graph, Geometry& geometry, const View& view);

    [[nodiscard]] uint slot_count() const { return stock->pages * PAGE_SLOTS; }
    [[nodiscard]] uint first_instance_of(uint slot) const { return first_instance + (slot * stock->parts_per_member); }

    /// Of one of its instances. That of a layered mesh is its first layer's.
    [[nodiscard]] uint material_of(uint instance) const;

    std::shared_ptr<const Stock> stock;
    std::vector<Entry> meshes;
    std::vector<Instance> prototypes;  ///< As CrowdPlace's
    uint first_instance = 0;

    /// Some are null. A change makes a new list, so a pass on the host may keep this one.
    using Plots = std::vector<std::shared_ptr<const ShownPlot>>;
    std::shared_ptr<const Plots> plots = std::make_shared<Plots>();

    std::size_t member_count = 0;
    uint updates = 0;  ///< That have placed the members
    uint poses = 0;    ///< Rises when the posed meshes change
    Buffer<CrowdPage> pages;
    uint page_count = 0;  ///< In that list
    Buffer<MemberChoice> choices;

    std::vector<PoseGroup> host_groups;  ///< These two are for Geometry to fill before upload()
    std::vector<uint> rest_normals;      ///< For each prototype

    void upload(FrameGraph& graph);

private:
    struct Loan {
        std::shared_ptr<const ShownPlot> plot;
        std::size_t member = 0;

        bool operator==(const Loan&) const = default;
    };

    std::shared_ptr<const ShownPlot> admit(FrameGraph& graph, Geometry& geometry, std::shared_ptr<const Plot> plot);
    void upload_members(FrameGraph& graph, const Plots& added);
    void upload_page_list(FrameGraph& graph);
    void lend_spares(FrameGraph& graph, const Stirring& stirring);
    void pose(FrameGraph& graph, Geometry& geometry);

    Buffer<Member> members;
    Buffer<MemberKind> kinds;
    Buffer<Instance> prototype_buffer;
    Buffer<PoseGroup> groups;

    std::vector<uint> filled;  ///< For each page, as CrowdPage's
    std::vector<uint> free_pages;
    std::vector<uint> given_up;  ///< Pages whose instances have yet to be cleared
    std::vector<uint> free_tile_kinds;
    std::vector<Loan> loans;  ///< For each spare
    std::uint64_t serials = 0;
    bool has_deformations = false;
    bool has_new_pages = false;

    View last_view;
    Stirring last_stirring{};
    bool was_changed = false;  ///< The first frame at rest still has to forget the last motion
    bool was_stirred = false;
};

}  // namespace dapple
