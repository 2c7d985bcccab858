#pragma once

#include "render/outputs/labels.h"
#include "render/renderer_state.h"

namespace dapple {

/// A frame's outputs on their way from the device.
class Delivery {
public:
    /// Asks for those of the drawing's last frame, and does not wait. Throws if that frame cannot give them.
    Delivery(FrameGraph& graph, const DeviceScene& world, const Drawing& drawing, const OutputOptions& options,
             const NodeLabels& labels);

    [[nodiscard]] bool has_arrived() const { return parcel->awaited == 0; }

    /// Once they have arrived.
    Outputs take();

private:
    /// The graph fills it, maybe after this has gone.
    struct Parcel {
        Outputs outputs;
        std::optional<InstanceLabels> labels;
        int awaited = 0;
    };

    template <typename T, typename As>
    void fetch(FrameGraph& graph, const Buffer<T>& buffer, std::vector<As>& target);

    std::shared_ptr<Parcel> parcel = std::make_shared<Parcel>();
};

}  // namespace dapple
