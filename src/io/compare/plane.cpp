#include "io/compare/plane.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"

namespace dapple::compare {
namespace {

/// Pixels that are summed together. A fixed count lets the compiler keep them in vector registers.
constexpr std::size_t run_length = 16;

/// sums[x] is the sum over the taps of kernel[tap] * sources[tap][x].
void weigh(const Kernel& kernel, std::span<const float* const> sources, std::span<float> sums) {
    for (std::size_t start = 0; start < sums.size(); start += run_length) {
        std::array<float, run_length> run{};
        for (std::size_t tap = 0; tap < kernel.size(); ++tap) {
#pragma GCC unroll 16
            for (std::size_t x = 0; x < run_length; ++x) {
                run.at(x) += kernel[tap] * sources[tap][start + x];
            }
        }
        std::ranges::copy(run, sums.subspan(start).begin());
    }
}

}  // namespace

Kernel gaussian(double deviation, int radius) {
    Kernel kernel;
    float sum = 0;
    for (int x = -radius; x <= radius; ++x) {
        sum += kernel.emplace_back(static_cast<float>(std::exp(-x * x / (2 * deviation * deviation))));
    }
    for (float& weight : kernel) {
        weight /= sum;
    }
    return kernel;
}

Plane::Plane(Size pixels)
    : size(pixels), stride(round_up<std::size_t>(pixels.width, run_length)), values(stride * pixels.height) {}

std::vector<float> Plane::filtered_row(uint y, const Kernel& across, const Kernel& down) const {
    std::vector<const float*> sources;
    for (std::ptrdiff_t tap = 0; tap < std::ssize(down); ++tap) {
        const std::ptrdiff_t source = std::clamp<std::ptrdiff_t>(y + tap - std::ssize(down) / 2, 0, size.height - 1);
        sources.push_back(row(static_cast<uint>(source)).data());
    }
    const std::size_t margin = across.size() / 2;
    std::vector<float> padded(stride + 2 * margin);
    weigh(down, sources, std::span(padded).subspan(margin, stride));
    std::ranges::fill(std::span(padded).first(margin), padded[margin]);
    std::ranges::fill(std::span(padded).subspan(margin + size.width), padded[margin + size.width - 1]);

    sources.clear();
    for (std::size_t tap = 0; tap < across.size(); ++tap) {
        sources.push_back(&padded[tap]);
    }
    std::vector<float> sums(stride);
    weigh(across, sources, sums);
    sums.resize(size.width);
    return sums;
}

void for_each_row(Size size, const std::function<void(uint)>& work) {
    run_jobs(size.height, [&](std::size_t y) { work(static_cast<uint>(y)); });
}

}  // namespace dapple::compare
