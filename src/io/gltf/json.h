#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dapple::gltf {

struct JsonValue;

/// A value in a JSON text, or the place where one is absent. A wrong type or a missing value that has no fallback
/// throws a message that begins with the place, such as `meshes[2] ("Wheel").primitives[0].mode`.
class Json {
public:
    Json() = default;
    explicit Json(const JsonValue& value) : value_(&value) {}

    explicit operator bool() const { return value_ != nullptr; }

    /// A member of an object. `key` must outlive the result. A member of something absent is absent, and so is null.
    Json operator[](std::string_view key) const;
    [[nodiscard]] Json extension(std::string_view name) const { return (*this)["extensions"][name]; }

    /// An absent array is empty.
    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] Json at(std::size_t index) const;
    [[nodiscard]] std::vector<Json> items() const;

    /// This value as an index into `list`, and the item there.
    [[nodiscard]] std::size_t index_in(const Json& list) const;
    [[nodiscard]] Json item_of(const Json& list) const { return list.at(index_in(list)); }

    /// Within the range of a float.
    [[nodiscard]] double number(std::optional<double> fallback = {}) const;
    /// Not negative, and below 2^40, so that sums and small multiples cannot overflow.
    [[nodiscard]] std::uint64_t whole_number(std::optional<std::uint64_t> fallback = {}) const;
    [[nodiscard]] std::string_view text(std::optional<std::string_view> fallback = {}) const;
    [[nodiscard]] bool flag() const;

    template <typename Number, std::size_t Count>
    [[nodiscard]] std::array<Number, Count> numbers(std::array<Number, Count> fallback) const {
        if (value_ != nullptr) {
            require_size(Count);
            for (std::size_t index = 0; index < Count; ++index) {
                fallback[index] = static_cast<Number>(at(index).number());
            }
        }
        return fallback;
    }

    [[nodiscard]] std::string name() const { return std::string((*this)["name"].text("")); }
    [[nodiscard]] std::string place() const;
    [[noreturn]] void refuse(std::string_view problem) const;

private:
    void require_size(std::size_t count) const;

    const JsonValue* value_ = nullptr;
    const JsonValue* owner_ = nullptr;  ///< Of an absent value
    std::string_view key_;
};

/// Owns the values of one text.
class JsonTree {
public:
    explicit JsonTree(std::string_view text);
    [[nodiscard]] Json root() const { return Json(*root_); }

private:
    std::shared_ptr<const JsonValue> root_;
};

}  // namespace dapple::gltf
