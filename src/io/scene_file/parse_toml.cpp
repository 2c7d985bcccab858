// The only file that includes toml++, which is slow to compile.

// Its parser asserts on some malformed text, just before the code that reports that text as an error.
#define TOML_ASSERT(condition) static_cast<void>(0)
#define TOML_ENABLE_FORMATTERS 0
#define TOML_MAX_NESTED_VALUES 16
#include <toml++/toml.h>

#include <algorithm>

#include "io/scene_file/value.h"

namespace dapple::scene_file {
namespace {

static_assert(TOML_MAX_NESTED_VALUES == deepest_nesting);

/// toml++ recurses once for each dot in a key, without a limit. The dot of a number is followed by the value's end.
void refuse_endless_keys(std::string_view text) {
    std::size_t line = 1;
    std::size_t dots = 0;
    for (std::size_t position = 0; position < text.size(); ++position) {
        if (text[position] == '\n') {
            ++line;
            dots = 0;
        } else if (text[position] == '.') {
            const std::size_t after = text.find_first_not_of("0123456789eE+-_ \t", position + 1);
            const bool in_number = after == std::string_view::npos || std::string_view(",]}").contains(text[after]);
            if (!in_number && ++dots > most_dots_on_a_line) {
                fail("line {}: it has more than the limit of {} dots outside numbers", line, most_dots_on_a_line);
            }
        }
    }
}

Value convert(const toml::node& node, std::string_view key, std::uint32_t line, std::size_t depth) {
    Value value{.key = std::string(key.substr(0, longest_name)), .line = line};
    if (depth > deepest_nesting || key.size() > longest_name) {
        value.refuse("is over the limit of {} levels of nesting or {} bytes in a key", deepest_nesting, longest_name);
    }
    if (const toml::table* table = node.as_table()) {
        std::vector<Value>& items = value.content.emplace<Value::Entries>().items;
        for (const auto& [name, child] : *table) {
            items.push_back(convert(child, name.str(), child.source().begin.line, depth + 1));
        }
        std::ranges::stable_sort(items, {}, &Value::line);
    } else if (const toml::array* array = node.as_array()) {
        std::vector<Value>& items = value.content.emplace<Value::List>().items;
        for (const toml::node& child : *array) {
            items.push_back(convert(child, key, child.source().begin.line, depth + 1));
        }
    } else if (const auto* text = node.as_string()) {
        value.content = text->get();
    } else if (const auto* boolean = node.as_boolean()) {
        value.content = boolean->get();
    } else if (const auto* integer = node.as_integer()) {
        value.content = static_cast<double>(integer->get());
    } else if (const auto* real = node.as_floating_point()) {
        value.content = real->get();
    }
    return value;
}

}  // namespace

Value parse_toml(std::string_view text) {
    if (text.size() > most_file_bytes) {
        fail("it is larger than the limit of {} MiB", most_file_bytes >> 20U);
    }
    refuse_endless_keys(text);
    try {
        return convert(toml::parse(text), "", 1, 0);
    } catch (const toml::parse_error& error) {
        fail("line {}: {}", error.source().begin.line, error.description());
    }
}

}  // namespace dapple::scene_file
