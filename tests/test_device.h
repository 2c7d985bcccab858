#pragma once

#include <gtest/gtest.h>

#include "base/system.h"
#include "dapple/error.h"
#include "gpu/frame_graph.h"

namespace dapple {

/// The CPU device unless DAPPLE_TEST_DEVICE names another, with validation if DAPPLE_VALIDATION is set.
inline DeviceOptions test_device_options() {
    return {.device = environment_variable("DAPPLE_TEST_DEVICE").value_or("cpu"),
            .validation = environment_variable("DAPPLE_VALIDATION").has_value()};
}

/// While this lives, a warning, such as validation's report of a leak, fails the test.
struct WarningsFail {
    LogHandler earlier = set_log_handler(
        [](Severity severity, std::string_view message) { EXPECT_NE(severity, Severity::warning) << message; });
    ~WarningsFail() { set_log_handler(earlier); }
};

/// A device and a strict graph for one test.
class DeviceTest : public testing::Test {
protected:
    DeviceTest() { graph.set_strict(true); }

    WarningsFail warnings_fail;
    gpu::Device device{test_device_options()};
    FrameGraph graph{device};
};

}  // namespace dapple
