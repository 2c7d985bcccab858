#pragma once

#include "render/context.h"
#include "render/probes/probe_table.h"

namespace dapple {

/// The light that has bounced more than once. A probe exists only while rays keep asking for it and can see it.
class Probes {
public:
    /// Starts afresh if there are no probes for these settings yet, and returns whether it did.
    bool prepare(const Context& frame);

    /// For gather() in a frame that has none: their cascades are too small to hold any point.
    static Probes nowhere(FrameGraph& graph);

    /// Has the next update move the cascades to where these rays start and end.
    void fit(const Context& frame, const RayQueue& rays, const Buffer<Hit>& hits, bool is_first);

    /// Traces rays from the probes that are due. Their hits are lit by the probes, so each call adds a bounce.
    void update(const Context& frame);

    /// The update that follows the last frame's fit, if there was one. It runs beside this frame's camera rays.
    void follow(const Context& frame);

    /// Several updates, so that a frame without history has its bounces too.
    void warm_up(const Context& frame);

    Buffer<uint> asked_at;  ///< For each probe: the last round in which a ray used it
    uint round = 1;

    friend ProbeTable read(const Probes& probes);

private:
    Buffer<uvec2> sort(FrameGraph& graph);

    uint resolution = 0;
    Buffer<ProbeGrid> grid;
    Buffer<ProbeGrid> next_grid;
    bool is_fitted = false;  ///< The next grid is waiting
    Buffer<uint> keys;
    Buffer<uint> updates;
    Buffer<uvec2> faces;
    History<uint> cursors;
};

}  // namespace dapple
