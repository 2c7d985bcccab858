#pragma once

#include "render/camera.h"
#include "render/device_scene.h"

namespace dapple {

/// What every effect of one real-time frame is given.
struct Context {
    FrameGraph& graph;
    const DeviceScene& world;
    Tracer& tracer;
    const Settings& settings;
    View view;
    View previous_view;
    Moment moment;
    bool changing = false;  ///< Something that affects light moved lately. Otherwise old samples are as good as new

    /// The same frame, for rays that meet another world.
    [[nodiscard]] Context in(const DeviceScene& other, Tracer& its_tracer) const {
        return {graph, other, its_tracer, settings, view, previous_view, moment, changing};
    }
};

/// Two buffers that take turns as this frame's and the last one's.
template <typename T>
class History {
public:
    /// Makes `previous` what `current` was, or empty if the length has changed.
    void advance(FrameGraph& graph, std::size_t count) {
        if (current.count != count) {
            current = previous = {};
        }
        std::swap(current, previous);
        if (!current) {
            current = graph.persistent<T>(count);
        }
    }

    Buffer<T> current;
    Buffer<T> previous;
};

}  // namespace dapple
