#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <string_view>
#include <vector>

#include "dapple/error.h"

namespace dapple {

/// Succeeds if `work` throws an Error whose message contains `words`.
inline testing::AssertionResult refuses(std::string_view words, const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        return testing::AssertionResult(std::string_view(error.what()).contains(words)) << error.what();
    }
    return testing::AssertionFailure() << "nothing was refused";
}

/// Compares the first components of any array or vector.
template <typename Vector>
testing::AssertionResult is_near(const Vector& actual, const std::vector<double>& expected, double tolerance = 1e-5) {
    for (int index = 0; index < std::ssize(expected); ++index) {
        if (!(std::abs(actual[index] - expected[index]) <= tolerance)) {
            return testing::AssertionFailure()
                   << "component " << index << " is " << +actual[index] << ", not " << expected[index];
        }
    }
    return testing::AssertionSuccess();
}

}  // namespace dapple
