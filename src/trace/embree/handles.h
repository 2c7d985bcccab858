#pragma once

#include <embree4/rtcore.h>

#include <memory>

#include "base/log.h"

// Owners of Embree's handles.
namespace dapple::embree {

struct Release {
    void operator()(RTCDevice device) const { rtcReleaseDevice(device); }
    void operator()(RTCScene scene) const { rtcReleaseScene(scene); }
    void operator()(RTCGeometry geometry) const { rtcReleaseGeometry(geometry); }
    void operator()(RTCBVH tree) const { rtcReleaseBVH(tree); }
};

template <typename Handle>
using Owner = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

/// Throws if a call on this thread has failed.
inline void check(RTCDevice device) {
    if (const RTCError error = rtcGetDeviceError(device); error != RTC_ERROR_NONE) {
        fail("cannot build the ray-tracing world: {}: {}", rtcGetErrorString(error),
             rtcGetDeviceLastErrorMessage(device));
    }
}

inline Owner<RTCDevice> make_device() {
    Owner<RTCDevice> device(rtcNewDevice(nullptr));
    check(device.get());
    return device;
}

}  // namespace dapple::embree
