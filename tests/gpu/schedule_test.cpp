#include "gpu/schedule.h"

#include <gtest/gtest.h>

namespace dapple::gpu {
namespace {

/// Each digit of the two lists is a byte of one block.
Pass pass_of(std::string_view name, std::string_view reads, std::string_view writes, bool aside = false) {
    Pass pass{.name = name, .aside = aside, .movable = true};
    for (const auto& [digits, access] : {std::pair(reads, Access::read), std::pair(writes, Access::write)}) {
        for (const char digit : digits) {
            const auto byte = static_cast<std::uint64_t>(digit - '0');
            pass.uses.push_back({nullptr, byte, byte + 1, access});
        }
    }
    return pass;
}

std::string names_of(std::span<const Pass> passes) {
    std::string names;
    for (const Pass& pass : passes) {
        names += pass.name;
    }
    return names;
}

/// A stretch aside is in brackets, and one that waits begins with a bar.
std::string plan_of(std::vector<Pass> passes, bool has_second_queue = true) {
    std::string plan;
    for (const Stretch& stretch : stretches_of(passes, has_second_queue)) {
        const std::string names = (stretch.waits ? "|" : "") + names_of(stretch.passes);
        plan += stretch.aside ? "[" + names + "]" : names;
    }
    return plan;
}

TEST(Schedule, PassesAsideRunUntilALaterPassConflictsWithThem) {
    const Pass before = pass_of("a", "", "0");
    const Pass aside = pass_of("b", "0", "1", true);
    const Pass beside = pass_of("c", "0", "2");
    EXPECT_EQ(plan_of({before, aside, beside, pass_of("d", "1", ""), beside}), "a[|b]c|dc");
    EXPECT_EQ(plan_of({before, aside, pass_of("d", "", "0")}), "a[|b]|d");
    EXPECT_EQ(plan_of({aside, beside}), "[|b]c|");
    EXPECT_EQ(plan_of({before, aside, beside}, false), "abc");
}

TEST(Schedule, IndependentPassesComeTogetherAndDependentOnesKeepTheirOrder) {
    std::vector passes{pass_of("a", "0", "1"), pass_of("b", "1", "2"), pass_of("c", "0", "3"), pass_of("d", "3", "4"),
                       pass_of("e", "", "1")};
    gather_independent(passes);
    EXPECT_EQ(names_of(passes), "acbde");

    std::swap(passes[1], passes[2]);
    passes[1].movable = false;
    gather_independent(passes);
    EXPECT_EQ(names_of(passes), "abcde");
}

}  // namespace
}  // namespace dapple::gpu
