#include <algorithm>
#include <cmath>
#include <numeric>

#include "dapple/error.h"
#include "keep_odd.h"
#include "test_device.h"
#include "test_shaders.h"

namespace dapple {
namespace {

struct List {
    Buffer<uint> values;
    Buffer<uint> count;
};

class Graph : public DeviceTest {
protected:
    List counting(uint count) {
        std::vector<uint> values(count);
        std::ranges::iota(values, 0U);
        return {graph.upload(values), graph.upload(std::vector{count})};
    }

    List halve_odd(const List& list) {
        List kept{graph.transient<uint>(list.values.count), graph.filled<uint>(1)};
        graph.compute("halve", {shaders::keep_odd, 1}, Threads{.counter = list.count},
                      KeepOdd{read(list.values), read(list.count), write(kept.values), write(kept.count)});
        return kept;
    }
};

TEST_F(Graph, IndirectPassesFeedEachOtherPastOneRowOfGroups) {
    graph.set_strict(false);
    constexpr uint count = GROUPS_PER_ROW * GROUP_SIZE + 800;
    const List result = halve_odd(halve_odd(halve_odd(counting(count))));
    ASSERT_EQ(graph.download(result.count)[0], count / 8);
    std::vector<uint> values = graph.download(result.values);
    values.resize(count / 8);
    std::ranges::sort(values);
    EXPECT_EQ(values, graph.download(counting(count / 8).values));
}

TEST_F(Graph, TransientMemoryIsReusedOnlyAfterItsLastHandle) {
    Buffer<uint> first = graph.transient<uint>(1000);
    const std::uint64_t address = first.range->address;
    const Buffer<uint> second = graph.transient<uint>(1000);
    EXPECT_GE(second.range->address, address + 4000);
    first = {};
    EXPECT_EQ(graph.transient<uint>(1000).range->address, address);
}

TEST_F(Graph, StrictModePoisonsNewMemory) {
    EXPECT_TRUE(std::isnan(graph.download(graph.transient<float>(3))[2]));
}

TEST_F(Graph, HostPassesRunInOrderAndEveryPassIsTimed) {
    if (!device.capabilities().host_memory) {
        GTEST_SKIP() << "host passes need the CPU device";
    }
    graph.set_strict(false);
    const List odd = halve_odd(counting(10));
    graph.begin_frame();
    graph.host("shorten", [count = on_host(odd.count, gpu::Access::write)] { count[0] -= 1; });
    EXPECT_EQ(graph.download(odd.count)[0], 4U);
    halve_odd(odd);
    std::vector<std::string> names;
    for (const PassTime& time : graph.pass_times()) {
        names.push_back(time.name);
    }
    EXPECT_EQ(names, (std::vector<std::string>{"shorten", "clear", "halve"}));
}

TEST_F(Graph, AnOversizedBufferIsRefusedWithItsSize) {
    EXPECT_THROW(graph.persistent<vec4>(std::size_t{1} << 44U), Error);
}

TEST(Devices, AnUnknownDeviceIsRefused) {
    EXPECT_THROW(gpu::Device({.device = "99"}), Error);
    EXPECT_THROW(gpu::Device({.device = "fastest"}), Error);
}

}  // namespace
}  // namespace dapple
