#include "bench_chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

namespace dapple::cli {
namespace {

constexpr std::array palette{"#3b7de0", "#f08c2e", "#2fa877", "#d9578f", "#8a68d6", "#e3bd2d", "#35b3c9", "#a5714b"};

constexpr double width = 1090;
constexpr double left = 46;
constexpr double right = 104;  // Room for the levels' names
constexpr double top = 22;
constexpr double bottom = 24;
constexpr double line_height = 14;
constexpr std::size_t most_points = 940;  // One for each unit of the plot's width

/// 1, 2 or 5 times a power of ten, that divides the span into no more than so many steps.
double tick_step(double span, int most_steps) {
    const double power = std::pow(10, std::floor(std::log10(span / most_steps)));
    for (const double factor : {1, 2, 5}) {
        if (span <= factor * power * most_steps) {
            return factor * power;
        }
    }
    return 10 * power;
}

/// A chart's layers as points, and the scales that they are drawn to.
class Plot {
public:
    explicit Plot(const Chart& source) : chart(source) {
        for (const Chart::Layer& layer : chart.layers) {
            rows = std::max(rows, layer.series.values.size());
            std::vector<double>& heights = tops.emplace_back(layer.series.values);
            if (chart.stacked && tops.size() > 1) {
                std::ranges::transform(heights, tops[tops.size() - 2], heights.begin(), std::plus());
            }
            // One long stall must not flatten all the other frames, so it may run off the top.
            const Series drawn{{}, heights};
            ceiling = std::max(ceiling, std::min(drawn.most(), 4 * drawn.median() + 1));
        }
        step = tick_step(ceiling, 7);
        ceiling = std::ceil(ceiling / step) * step;

        // Where frames share a point, the worst stands for them.
        stride = (rows + most_points - 1) / most_points;
    }

    [[nodiscard]] std::string axes() const {
        std::string svg = text(left - 8, 10, "end", chart.unit);
        for (int tick = 0; tick * step < ceiling * 1.001; ++tick) {
            svg +=
                rule("grid", tick * step) + text(left - 8, y(tick * step) + 4, "end", fmt::format("{:g}", tick * step));
        }
        const auto every = static_cast<std::int64_t>(std::max(tick_step(static_cast<double>(rows), 10), 1.0));
        for (std::size_t row = 0; row < rows; ++row) {
            if (const std::int64_t frame = chart.first_frame + static_cast<std::int64_t>(row); frame % every == 0) {
                svg += text(x(row), chart.height - 6, "middle", fmt::to_string(frame));
            }
        }
        return svg + text(width - right + 28, chart.height - 6, "start", "frame");
    }

    [[nodiscard]] std::string layers() const {
        std::string svg;
        for (std::size_t index = 0; index < tops.size(); ++index) {
            // Areas reach down to the axis, so the highest is drawn first.
            const std::size_t layer = chart.stacked ? tops.size() - 1 - index : index;
            const std::vector<double>& heights = tops[layer];
            std::string points;
            for (std::size_t row = 0; row < heights.size(); row += stride) {
                points += fmt::format("{:.1f},{:.1f} ", x(row),
                                      y(heights[worst_row(chart.stacked ? tops.back() : heights, row)]));
            }
            points += rows == 1 ? fmt::format("{},{:.1f} ", width - right, y(heights.front())) : "";
            svg += chart.stacked ? fmt::format(R"(<polygon style="fill:{}" points="{}{},{} {},{}"/>)",
                                               chart.layers[layer].color, points, width - right, y(0), left, y(0))
                                 : fmt::format(R"(<polyline class="line" style="stroke:{}" points="{}"/>)",
                                               chart.layers[layer].color, points);
        }
        return svg;
    }

    [[nodiscard]] std::string marks() const {
        std::string svg;
        double lowest_free = chart.height;
        for (const Chart::Level& level : chart.levels) {
            const double label = std::min(y(level.value) + 4, lowest_free);
            lowest_free = label - line_height;
            svg += rule("mark", level.value) +
                   text(width - right + 8, label, "start", level.name + " " + figure(level.value));
        }
        for (const std::size_t row : chart.marked_rows) {
            svg += fmt::format(R"svg(<circle cx="{:.1f}" cy="{:.1f}" r="4" style="fill:var(--bad)"/>)svg", x(row),
                               y(tops.back()[row]));
        }
        return svg;
    }

    [[nodiscard]] std::string tooltips() const {
        const double each = x(stride) - x(0);
        std::string svg;
        for (std::size_t first = 0; first < tops.back().size(); first += stride) {
            const std::size_t row = worst_row(tops.back(), first);
            std::string tip = fmt::format("Frame {}", chart.first_frame + static_cast<std::int64_t>(row));
            for (const Chart::Layer& layer : chart.layers | std::views::reverse) {
                if (row < layer.series.values.size()) {
                    tip += fmt::format("\n{}: {} {}", layer.series.name, figure(layer.series.values[row]), chart.unit);
                }
            }
            const double from = std::max(x(first) - each / 2, left);
            svg += fmt::format(
                R"(<rect class="frame" x="{:.1f}" y="{}" width="{:.1f}" height="{}"><title>{}</title></rect>)", from,
                top, std::min(x(first) + each / 2, width - right) - from, y(0) - top, Html(tip).markup());
        }
        return svg;
    }

private:
    [[nodiscard]] double x(std::size_t row) const {
        return left + (width - left - right) * static_cast<double>(row) /
                          static_cast<double>(std::max<std::size_t>(rows - 1, 1));
    }
    [[nodiscard]] double y(double value) const {
        return std::lerp(chart.height - bottom, top, std::clamp(value / ceiling, 0.0, 1.06));
    }
    [[nodiscard]] std::size_t worst_row(std::span<const double> heights, std::size_t first) const {
        return std::ranges::max_element(heights.subspan(first, std::min(stride, heights.size() - first))) -
               heights.begin();
    }
    [[nodiscard]] std::string rule(std::string_view kind, double value) const {
        return fmt::format(R"(<path class="{}" d="M{} {:.1f}H{}"/>)", kind, left, y(value), width - right);
    }
    static std::string text(double across, double down, std::string_view anchor, const Html& words) {
        return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", across, down, anchor,
                           words.markup());
    }

    const Chart& chart;
    std::vector<std::vector<double>> tops;  ///< Of each layer, in each frame
    std::size_t rows = 1;
    std::size_t stride = 1;
    double ceiling = 1e-3;
    double step = 1;
};

}  // namespace

Html Chart::html() const {
    const Plot plot(*this);
    Html legend;
    for (const Layer& layer : layers) {
        legend += Html::element(
            "span", Html::trusted(fmt::format(R"(<i style="background:{}"></i>)", layer.color)) + layer.series.name);
    }
    return Html::trusted(fmt::format(R"(<svg role="img" viewBox="0 0 {} {}">{}{}{}{}</svg>)", width, height,
                                     plot.axes(), plot.layers(), plot.marks(), plot.tooltips())) +
           Html::element("div class=legend", legend);
}

std::vector<Chart::Layer> colored_layers(std::vector<Series> all) {
    std::vector<Chart::Layer> layers;
    for (Series& series : by_cost(std::move(all))) {
        if (layers.size() < palette.size()) {
            const char* color = palette.at(layers.size());
            layers.push_back({std::move(series), color});
        } else if (layers.size() == palette.size()) {
            layers.push_back({{"the rest", std::move(series.values)}, "var(--dim)"});
        } else {
            std::vector<double>& rest = layers.back().series.values;
            std::ranges::transform(rest, series.values, rest.begin(), std::plus());
        }
    }
    return layers;
}

}  // namespace dapple::cli
