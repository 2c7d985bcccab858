#pragma once

#include <map>

#include "render/camera.h"
#include "render/device_scene.h"
#include "render/resolution/sampling.h"

namespace dapple {

using MaterialTest = bool (*)(const Material&);

/// What world_bounds() has found since the scene last changed.
using KnownBounds = std::map<MaterialTest, Bounds>;

/// What every effect of one real-time frame is given.
struct Context {
    FrameGraph& graph;
    const DeviceScene& world;
    Tracer& tracer;
    const Settings& settings;
    Sampling sampling;
    View view;
    View previous_view;
    Moment moment;
    bool changing = false;   ///< Something that affects light moved lately. Otherwise old samples are as good as new
    uint still_frames = 0;   ///< Earlier frames in a row that showed exactly what this one does
    bool is_edited = false;  ///< The scene or the settings are not those of the last frame
    KnownBounds* known_bounds = nullptr;

    [[nodiscard]] bool has_rays() const { return settings.ray_tracing != Forced::off; }

    /// The same frame, for rays that meet another world.
    [[nodiscard]] Context in(const DeviceScene& other, Tracer& its_tracer) const {
        return {graph,         other,  its_tracer, settings,     sampling,  view,
                previous_view, moment, changing,   still_frames, is_edited, known_bounds};
    }
};

inline Size tiles_of(Size pixels) {
    return {divide_up(pixels.width, TILE_SIDE), divide_up(pixels.height, TILE_SIDE)};
}

/// Two buffers that take turns as this frame's and the last one's.
template <typename T>
class History {
public:
    /// Makes `previous` what `current` was, whose length may differ from the new one.
    void advance(FrameGraph& graph, std::size_t count) {
        std::swap(current, previous);
        if (current.count != count) {
            current = {};
            current = graph.persistent<T>(count);
        }
    }

    Buffer<T> current;
    Buffer<T> previous;
};

}  // namespace dapple
