#include "bench_html.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace dapple::cli {
namespace {

constexpr std::string_view style = R"(
:root { color-scheme: light dark; --page: #f4f5f7; --panel: #fff; --ink: #1b1f27; --faint: #646c7a; --rule: #e3e6eb;
  --main: #2f6fde; --good: #14804a; --bad: #d1323f; --dim: #9aa2af }
@media (prefers-color-scheme: dark) { :root { --page: #12151a; --panel: #1b1f27; --ink: #e6e9ee; --faint: #98a1b0;
  --rule: #2c323d; --main: #6ba2ff; --good: #4cc38a; --bad: #ff6b74; --dim: #6b7483 } }
* { box-sizing: border-box }
body { margin: 0 auto; padding: 32px 24px; max-width: 1180px; background: var(--page); color: var(--ink);
  font: 14px/1.45 Inter, system-ui, sans-serif; font-variant-numeric: tabular-nums; overflow-wrap: anywhere }
h1 { margin: 2px 0; font-size: 28px; letter-spacing: -.02em }
h2 { margin: 0; font-size: 16px }
p { margin: 0; color: var(--faint) }
header { margin-bottom: 20px }
header b { color: var(--main); font-size: 12px; letter-spacing: .08em; text-transform: uppercase }
section, .card { background: var(--panel); border: 1px solid var(--rule); border-radius: 10px; padding: 16px 20px }
section { margin-bottom: 16px; overflow-x: auto; break-inside: avoid }
section > p { margin-bottom: 10px; font-size: 13px }
.cards, .columns { display: grid; gap: 0 16px; align-items: start }
.cards { grid-template-columns: repeat(auto-fit, minmax(160px, 1fr)); gap: 16px; margin-bottom: 16px; align-items: stretch }
.columns { grid-template-columns: repeat(auto-fit, minmax(min(440px, 100%), 1fr)) }
.card p { font-size: 13px }
.card b { display: block; font-size: 27px; font-weight: 650; letter-spacing: -.02em }
table { width: 100%; border-collapse: collapse; font-size: 13px }
th { color: var(--faint); font-weight: 500 }
th, td { padding: 4px 0 4px 14px; text-align: right; white-space: nowrap; border-bottom: 1px solid var(--rule) }
tr:last-child td { border: 0 }
th:first-child, td:first-child { padding-left: 0; overflow-wrap: normal }
.text { text-align: left; white-space: normal }
.bar { display: block; min-width: 110px; height: 8px; border-radius: 4px; background: var(--page) }
.bar i { display: block; height: 100%; border-radius: 4px }
.good { color: var(--good) } .bad { color: var(--bad) }
.legend { display: flex; flex-wrap: wrap; gap: 2px 18px; margin-top: 4px; font-size: 13px }
.legend i { display: inline-block; width: 10px; height: 10px; margin-right: 6px; border-radius: 3px }
.settings { columns: 300px; column-gap: 36px; font-size: 13px }
.settings div { display: flex; justify-content: space-between; padding: 2px 0; color: var(--faint) }
.settings .changed { color: var(--main); font-weight: 600 }
svg { display: block; width: 100%; min-width: 860px; font-size: 12px }
svg text { fill: var(--faint) }
svg .grid { stroke: var(--rule) }
svg .mark { stroke: var(--faint); stroke-dasharray: 4 4 }
svg .line { fill: none; stroke-width: 1.6; stroke-linejoin: round; stroke-linecap: round }
svg .frame { fill: transparent }
svg .frame:hover { fill: var(--ink); opacity: .15 }
)";

}  // namespace

Html::Html(std::string_view text) {
    for (const char letter : text) {
        if (std::string_view("<>&\"'").contains(letter)) {
            source += fmt::format("&#{};", static_cast<int>(letter));
        } else {
            source += letter != '\n' && static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
        }
    }
}

Html Html::trusted(std::string markup) {
    Html html;
    html.source = std::move(markup);
    return html;
}

Html Html::element(std::string_view tag, const Html& content) {
    return trusted(fmt::format("<{}>{}</{}>", tag, content.source, tag.substr(0, tag.find(' '))));
}

Html& Html::operator+=(const Html& more) {
    source += more.source;
    return *this;
}

std::string figure(double value) {
    const double size = std::abs(value);
    const int decimals = value == std::round(value) || size >= 1000 ? 0 : 1 + (size < 100 ? 1 : 0) + (size < 1 ? 1 : 0);
    std::string text = fmt::format("{:.{}f}", size, decimals);
    for (auto digits = static_cast<int>(std::min(text.find('.'), text.size())); digits > 3; digits -= 3) {
        text.insert(digits - 3, ",");
    }
    return value < 0 ? "-" + text : text;
}

Html card(const Html& label, const Html& value, const Html& remark) {
    return Html::element("div class=card",
                         Html::element("p", label) + Html::element("b", value) + Html::element("p", remark));
}

Html panel(const Html& title, const Html& remark, const Html& content) {
    return Html::element("section", Html::element("h2", title) + Html::element("p", remark) + content) + "\n";
}

Html columns(const Html& left, const Html& right) {
    return Html::element("div class=columns", Html::element("div", left) + Html::element("div", right));
}

Html table(const std::vector<Html>& headings, const std::vector<std::vector<Html>>& rows, std::size_t text_columns) {
    const auto row_of = [&](const std::vector<Html>& cells, const std::string& tag) {
        Html row;
        for (std::size_t column = 0; column < cells.size(); ++column) {
            row += Html::element(column < text_columns ? tag + " class=text" : tag, cells[column]);
        }
        return Html::element("tr", row) + "\n";
    };
    Html all = headings.empty() ? Html() : row_of(headings, "th");
    for (const std::vector<Html>& cells : rows) {
        all += row_of(cells, "td");
    }
    return Html::element("table", all);
}

Html bar(double share, std::string_view color) {
    return Html::trusted(fmt::format(R"(<span class=bar><i style="width:{:.1f}%;background:{}"></i></span>)",
                                     share > 0 ? 100 * std::min(share, 1.0) : 0, color));
}

std::string page(const Html& title, const Html& subtitle, const Html& content) {
    return fmt::format(R"(<!doctype html>
<html lang=en>
<meta charset=utf-8>
<meta name=viewport content="width=device-width, initial-scale=1">
<meta http-equiv=Content-Security-Policy content="default-src 'none'; style-src 'unsafe-inline'">
<title>{0} · Dapple benchmark</title>
<style>{1}</style>
<header><b>Dapple benchmark</b><h1>{0}</h1>{2}</header>
{3}<footer><p>Dapple {4}</p></footer>
</html>)",
                       title.markup(), style, subtitle.markup(), content.markup(), DAPPLE_VERSION);
}

}  // namespace dapple::cli
