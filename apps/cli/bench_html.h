#pragma once

#include <string>
#include <string_view>
#include <vector>

// The pieces that a report is made of.
namespace dapple::cli {

/// Markup. Text becomes markup only by being escaped, so a name from a scene cannot be taken for anything else.
class Html {
public:
    Html() = default;
    Html(std::string_view text);                                     // NOLINT(*-explicit-*)
    Html(const std::string& text) : Html(std::string_view(text)) {}  // NOLINT(*-explicit-*)
    Html(const char* text) : Html(std::string_view(text)) {}         // NOLINT(*-explicit-*)

    static Html trusted(std::string markup);

    /// `tag` is a literal, and may go on with attributes.
    static Html element(std::string_view tag, const Html& content);

    Html& operator+=(const Html& more);
    friend Html operator+(Html first, const Html& second) { return first += second; }

    [[nodiscard]] const std::string& markup() const { return source; }

private:
    std::string source;
};

/// Three or four digits that matter, with commas between thousands.
std::string figure(double value);

/// A large number, and a line below it.
Html card(const Html& label, const Html& value, const Html& remark);

Html panel(const Html& title, const Html& remark, const Html& content);

/// Side by side where there is room.
Html columns(const Html& left, const Html& right);

/// The first `text_columns` are aligned to the left. Without headings it has no head.
Html table(const std::vector<Html>& headings, const std::vector<std::vector<Html>>& rows, std::size_t text_columns = 1);

/// A horizontal bar over this share of its cell.
Html bar(double share, std::string_view color);

/// A whole document, which loads nothing and runs nothing.
std::string page(const Html& title, const Html& subtitle, const Html& content);

}  // namespace dapple::cli
