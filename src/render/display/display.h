#pragma once

#include "render/bloom/bloom.h"
#include "render/display/exposure.h"

namespace dapple {

/// Throws unless the frame's overlay, if it has one, is whole and of the frame's size.
void validate_overlay(const Frame& frame);

/// The camera's effects, from a frame's radiance to what is shown. A view of data gets only the overlay.
class Display {
public:
    /// Depth of field, the one effect that radiance files hold too. Call it before develop().
    Picture defocus(FrameGraph& graph, const Picture& picture, const Frame& frame, const Settings& settings);

    /// Returns sRGB with straight alpha, once a frame, or nothing for Frame::radiance_only. The exposure adapts for
    /// `seconds`. If that is not above 0, it adapts at once in a still, and for the frame's interval once the camera or
    /// the time has moved since the last cut.
    Buffer<uint> develop(FrameGraph& graph, const Picture& picture, const Frame& frame, const Settings& settings,
                         double seconds);

    /// Another picture at the focus and exposure of the last develop(). One with geometry is taken to lie half way
    /// back to the frame before. It gets the overlay if it has the frame's size.
    Picture defocus_beside(FrameGraph& graph, const Picture& picture, const Frame& frame,
                           const Settings& settings) const;
    Buffer<uint> develop_beside(FrameGraph& graph, const Picture& picture, const Frame& frame,
                                const Settings& settings) const;

    /// One float that multiplies radiance so that 1 is white, as the last develop() left it; 1 before the first.
    [[nodiscard]] Buffer<float> exposure(FrameGraph& graph) const { return metering.factor(graph); }

private:
    /// What tells whether anything has moved between two frames.
    struct Instant {
        double time = 0;
        Viewpoint viewpoint;
    };

    Buffer<uint> finish(FrameGraph& graph, Picture picture, const Frame& frame, const Settings& settings,
                        GlowHistory& glow_history) const;
    [[nodiscard]] bool has_moved(const Frame& frame) const;
    [[nodiscard]] double easing_seconds(const Frame& frame, const Settings& settings, double seconds) const;

    Exposure metering;
    Buffer<float> focus;
    Buffer<float> depths;
    GlowHistory last_glow;
    std::optional<Instant> last;
    bool moving = false;  ///< In the last frame
    bool live = false;    ///< In any frame since the last cut
    std::shared_ptr<const DisplayImage> overlay;
    Buffer<uint> overlay_pixels;
};

}  // namespace dapple
