#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/log.h"
#include "base/math.h"
#include "io/scene_file/limits.h"

namespace dapple::scene_file {

/// A value of the file, with where it stands. Asking for what it is not throws, naming its line and key.
struct Value {
    struct List {
        std::vector<Value> items;
    };
    struct Entries {
        std::vector<Value> items;  ///< In the order of the file
    };
    struct Date {};

    std::string key;  ///< An item of a list has the list's key
    std::uint32_t line = 0;
    std::variant<Date, bool, double, std::string, List, Entries> content;

    template <typename Kind>
    [[nodiscard]] bool is() const {
        return std::holds_alternative<Kind>(content);
    }

    [[nodiscard]] bool boolean() const;
    [[nodiscard]] double number(Range range) const;
    [[nodiscard]] int whole_number(Range range) const;
    [[nodiscard]] const std::string& text() const;
    [[nodiscard]] std::span<const Value> list() const;
    [[nodiscard]] std::span<const Value> list(std::size_t least, std::size_t most) const;
    [[nodiscard]] std::span<const Value> entries() const;

    /// The items of a list, or else this value alone.
    [[nodiscard]] std::span<const Value> one_or_list() const;

    /// The position of this text among the names.
    [[nodiscard]] std::size_t choice(std::span<const std::string_view> names) const;

    template <int count>
    [[nodiscard]] glm::vec<count, double> numbers(Range range) const {
        const std::span<const Value> items = list(count, count);
        glm::vec<count, double> vector{};
        for (int position = 0; position < count; ++position) {
            vector[position] = items[position].number(range);
        }
        return vector;
    }

    [[nodiscard]] std::string place() const { return fmt::format("line {}: '{}'", line, key); }

    /// The message goes on from the key, as in "must be a number".
    template <typename... Arguments>
    [[noreturn]] void refuse(fmt::format_string<Arguments...> format, Arguments&&... arguments) const {
        fail("{} {}", place(), fmt::format(format, std::forward<Arguments>(arguments)...));
    }
};

/// Reads a table by key. Each key that is asked for counts as valid, and finish() refuses any other.
class Table {
public:
    explicit Table(const Value& table) : source(&table), entries(table.entries()) {}

    [[nodiscard]] const Value& value() const { return *source; }

    const Value* find(std::string_view key);
    const Value& require(std::string_view key) { return require_one_of({key}); }

    /// Refuses two of them together.
    const Value* find_one_of(std::initializer_list<std::string_view> keys);
    const Value& require_one_of(std::initializer_list<std::string_view> keys);

    bool boolean(std::string_view key, bool otherwise);
    float number(std::string_view key, float otherwise, Range range);
    int whole_number(std::string_view key, int otherwise, Range range);

    /// Degrees in the file; radians here.
    float angle(std::string_view key, float otherwise, Range degrees);

    template <typename Vector>
    Vector numbers(std::string_view key, Vector otherwise, Range range) {
        const Value* found = find(key);
        return found != nullptr ? Vector(found->numbers<Vector::length()>(range)) : otherwise;
    }

    /// The names are in the order of the enumerators.
    template <typename Enumeration>
    Enumeration choice(std::string_view key, Enumeration otherwise, std::initializer_list<std::string_view> names) {
        const Value* found = find(key);
        return found != nullptr ? static_cast<Enumeration>(found->choice(names)) : otherwise;
    }

    void finish() const;

private:
    const Value* source;
    std::span<const Value> entries;
    std::vector<std::string_view> valid_keys;
};

/// The position of the definition that `reference` names, such as a material among [materials].
std::size_t resolve(const Value& reference, std::string_view kind, std::span<const Value> definitions);

/// Throws, naming the line, unless the text is TOML within the limits.
Value parse_toml(std::string_view text);

}  // namespace dapple::scene_file
