#include "gpu/visible_devices.h"

#include <gtest/gtest.h>

namespace dapple::gpu {
namespace {

TEST(VisibleDevices, AreNamedByPlaceOrUuidUpToTheFirstBadEntry) {
    const std::vector<std::string> uuids{"8932f937-d72c", "1a2b3c4d-0000", "1a9f0000-ffff"};
    EXPECT_EQ(named_devices("2, 0", uuids), (std::vector{true, false, true}));
    EXPECT_EQ(named_devices("GPU-1a9f,GPU-8932f937-d72c", uuids), (std::vector{true, false, true}));
    EXPECT_EQ(named_devices("1,-1,2", uuids), (std::vector{false, true, false}));
    EXPECT_EQ(named_devices("3,0", uuids), (std::vector{false, false, false}));
    EXPECT_EQ(named_devices("NoDevFiles", uuids), (std::vector{false, false, false}));
}

}  // namespace
}  // namespace dapple::gpu
