#include "io/scene_file/value.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/nearest.h"

namespace dapple::scene_file {
namespace {

std::string describe(const Value& value) {
    if (const auto* number = std::get_if<double>(&value.content)) {
        return fmt::to_string(*number);
    }
    if (const auto* text = std::get_if<std::string>(&value.content)) {
        return fmt::format("the text \"{:.60}\"", *text);
    }
    if (const auto* boolean = std::get_if<bool>(&value.content)) {
        return fmt::to_string(*boolean);
    }
    if (const auto* list = std::get_if<Value::List>(&value.content)) {
        return fmt::format("a list of {}", list->items.size());
    }
    return value.is<Value::Entries>() ? "a table" : "a date or time";
}

[[noreturn]] void refuse_as(const Value& value, std::string_view expected) {
    value.refuse("must be {}, not {}", expected, describe(value));
}

template <typename Kind>
const Kind& content_of(const Value& value, std::string_view expected) {
    if (!value.is<Kind>()) {
        refuse_as(value, expected);
    }
    return std::get<Kind>(value.content);
}

bool is_within(const Value& value, Range range) {
    const auto* number = std::get_if<double>(&value.content);
    return number != nullptr && *number >= range.least && *number <= range.most;
}

[[noreturn]] void refuse_key(const Value& entry, const Value& table, std::string_view nearest) {
    entry.refuse("is not a key of {}; the nearest is '{}'",
                 table.key.empty() ? "a scene file" : fmt::format("this '{}' table", table.key), nearest);
}

}  // namespace

bool Value::boolean() const {
    return content_of<bool>(*this, "true or false");
}

double Value::number(Range range) const {
    if (!is_within(*this, range)) {
        refuse_as(*this, fmt::format("a number from {:g} to {:g}", range.least, range.most));
    }
    return std::get<double>(content);
}

int Value::whole_number(Range range) const {
    if (!is_within(*this, range) || std::floor(number(range)) != number(range)) {
        refuse_as(*this, fmt::format("a whole number from {} to {}", range.least, range.most));
    }
    return static_cast<int>(number(range));
}

const std::string& Value::text() const {
    const auto& text = content_of<std::string>(*this, "text in quotes");
    if (text.size() > longest_name) {
        refuse("is longer than the limit of {} bytes", longest_name);
    }
    return text;
}

std::span<const Value> Value::list() const {
    if (is<Entries>()) {
        refuse("must be a list, not a table; a list of tables has double brackets, as in [[{}]]", key);
    }
    return content_of<List>(*this, "a list").items;
}

std::span<const Value> Value::list(std::size_t least, std::size_t most) const {
    if (!is<List>() || list().size() < least || list().size() > most) {
        refuse_as(*this,
                  least == most ? fmt::format("a list of {}", least) : fmt::format("a list of {} to {}", least, most));
    }
    return list();
}

std::span<const Value> Value::entries() const {
    return content_of<Entries>(*this, "a table").items;
}

std::span<const Value> Value::one_or_list() const {
    return is<List>() ? list() : std::span(this, 1);
}

std::size_t Value::choice(std::span<const std::string_view> names) const {
    const auto found = is<std::string>() ? std::ranges::find(names, text()) : names.end();
    if (found == names.end()) {
        refuse_as(*this, fmt::format("one of \"{}\"", fmt::join(names, "\", \"")));
    }
    return static_cast<std::size_t>(found - names.begin());
}

const Value* Table::find(std::string_view key) {
    valid_keys.push_back(key);
    const auto found = std::ranges::find(entries, key, &Value::key);
    return found == entries.end() ? nullptr : &*found;
}

const Value* Table::find_one_of(std::initializer_list<std::string_view> keys) {
    const Value* chosen = nullptr;
    for (const std::string_view key : keys) {
        if (const Value* found = find(key)) {
            if (chosen != nullptr) {
                found->refuse("cannot be given together with '{}'", chosen->key);
            }
            chosen = found;
        }
    }
    return chosen;
}

const Value& Table::require_one_of(std::initializer_list<std::string_view> keys) {
    if (const Value* found = find_one_of(keys)) {
        return *found;
    }
    // Reading stops here, before finish() could point at a misspelling of the missing key.
    for (const Value& entry : entries) {
        const std::string_view nearest = nearest_name(entry.key, keys);
        if (!std::ranges::contains(valid_keys, entry.key) && is_slip_for(entry.key, nearest)) {
            refuse_key(entry, *source, nearest);
        }
    }
    if (source->key.empty()) {
        fail("it lacks '{}'; a scene file begins with 'version = 1'", *keys.begin());
    }
    source->refuse("needs '{}'", fmt::join(std::span(keys), "' or '"));
}

bool Table::boolean(std::string_view key, bool otherwise) {
    const Value* found = find(key);
    return found != nullptr ? found->boolean() : otherwise;
}

float Table::number(std::string_view key, float otherwise, Range range) {
    const Value* found = find(key);
    return found != nullptr ? static_cast<float>(found->number(range)) : otherwise;
}

int Table::whole_number(std::string_view key, int otherwise, Range range) {
    const Value* found = find(key);
    return found != nullptr ? found->whole_number(range) : otherwise;
}

float Table::angle(std::string_view key, float otherwise, Range degrees) {
    const Value* found = find(key);
    return found != nullptr ? static_cast<float>(glm::radians(found->number(degrees))) : otherwise;
}

void Table::finish() const {
    for (const Value& entry : entries) {
        if (!std::ranges::contains(valid_keys, entry.key)) {
            refuse_key(entry, *source, nearest_name(entry.key, valid_keys));
        }
    }
}

std::size_t resolve(const Value& reference, std::string_view kind, std::span<const Value> definitions) {
    const auto found = std::ranges::find(definitions, reference.text(), &Value::key);
    if (found != definitions.end()) {
        return static_cast<std::size_t>(found - definitions.begin());
    }
    std::vector<std::string_view> names(definitions.size());
    std::ranges::transform(definitions, names.begin(), &Value::key);
    reference.refuse("names the {} '{}', which is not defined{}", kind, reference.text(),
                     names.empty() ? "" : fmt::format("; the nearest is '{}'", nearest_name(reference.text(), names)));
}

}  // namespace dapple::scene_file
