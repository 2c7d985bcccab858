#pragma once

#include "render/denoise/passes.h"
#include "render/gbuffer/gbuffer.h"

namespace dapple {

/// A colour for each pixel of the G-buffer, by pack_light(). Once denoised, it is undefined where there is no surface.
using Signal = Buffer<uvec2>;

/// Where each surface was a frame ago. Given the distances to what they reflect: where the reflections were.
Buffer<Ancestor> reproject(const Context& frame, const GBuffer& gbuffer, History<Ancestor>& ancestors,
                           const Buffer<float>& distances = {});

/// As DenoiseAccumulate writes them. Both are empty before the first frame.
struct Accumulated {
    Signal light;
    Buffer<uint> trend;
};

/// What suits one kind of light.
struct DenoiserStyle {
    std::string_view name;
    float most_frames = 0;
    int levels = 0;            ///< Each doubles the filter's reach
    float tolerance = 0;       ///< Standard errors by which blended pixels may differ
    float least_variance = 0;  ///< Assumed of a sample, as a share of the mean's square
    bool glossy = false;
};

/// The history of one signal.
class Denoiser {
public:
    /// An empty signal gives an empty one, and drops the history.
    Signal denoise(const Context& frame, const GBuffer& gbuffer, const Buffer<Ancestor>& ancestors, const Signal& noisy,
                   const DenoiserStyle& style);

    /// The mean over the frames so far, before spatial filtering.
    [[nodiscard]] Accumulated accumulated() const { return {light.current, trend.current}; }

private:
    Buffer<float> find_changes(FrameGraph& graph, std::string_view name) const;

    History<uvec2> light;
    History<uint> trend;
    Size size;  ///< Of the last frame
};

}  // namespace dapple
