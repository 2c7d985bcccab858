#include "io/gltf/json.h"

#include <simdjson.h>

#include <cmath>

#include "io/limits.h"

namespace dapple::gltf {

/// simdjson's own arrays take linear time to index, and its values do not know where they are.
struct JsonValue {
    enum class Type : std::uint8_t { null, flag, number, text, array, object };

    Type type = Type::null;
    double number = 0;
    std::string_view text;
    std::string_view key;
    const JsonValue* parent = nullptr;
    std::vector<JsonValue> children;
};

namespace {

using Type = JsonValue::Type;

struct Storage {
    simdjson::dom::document strings;
    JsonValue root;
};

using Pending = std::vector<std::pair<simdjson::dom::element, JsonValue*>>;

// Copies one value, and leaves its children in `pending`.
void copy_value(simdjson::dom::element source, JsonValue& value, Pending& pending) {
    const std::size_t first = pending.size();
    simdjson::dom::array array;
    simdjson::dom::object object;
    bool flag = false;
    if (source.get(value.number) == simdjson::SUCCESS) {
        value.type = Type::number;
    } else if (source.get(value.text) == simdjson::SUCCESS) {
        value.type = Type::text;
    } else if (source.get(flag) == simdjson::SUCCESS) {
        value.type = Type::flag;
        value.number = flag ? 1 : 0;
    } else if (source.get(array) == simdjson::SUCCESS) {
        value.type = Type::array;
        for (const simdjson::dom::element item : array) {
            pending.emplace_back(item, nullptr);
        }
        value.children.resize(pending.size() - first, {.parent = &value});
    } else if (source.get(object) == simdjson::SUCCESS) {
        value.type = Type::object;
        value.children.reserve(object.size());
        for (const auto [key, member] : object) {
            pending.emplace_back(member, nullptr);
            value.children.push_back({.key = key, .parent = &value});
        }
    }
    for (std::size_t child = 0; child < value.children.size(); ++child) {
        pending[first + child].second = &value.children[child];
    }
}

// Only if it is text: this serves error messages, and must not raise one of its own.
std::string_view name_of(const JsonValue& value) {
    for (const JsonValue& member : value.children) {
        if (member.key == "name") {
            return member.text;
        }
    }
    return {};
}

const JsonValue& typed(const Json& json, const JsonValue* value, Type type, std::string_view description) {
    if (value == nullptr) {
        json.refuse("is missing");
    }
    if (value->type != type) {
        json.refuse(fmt::format("must be {}", description));
    }
    return *value;
}

}  // namespace

JsonTree::JsonTree(std::string_view text) {
    if (text.empty()) {
        fail("it holds no JSON text");
    }
    const auto storage = std::make_shared<Storage>();
    simdjson::dom::parser parser;
    simdjson::dom::element root;
    simdjson::error_code problem = parser.allocate(text.size(), limits::json_depth);
    if (problem == simdjson::SUCCESS) {
        problem = parser.parse_into_document(storage->strings, text.data(), text.size()).get(root);
    }
    if (problem == simdjson::DEPTH_ERROR) {
        fail("its JSON nests deeper than the limit of {}", limits::json_depth);
    }
    if (problem != simdjson::SUCCESS) {
        fail("it is not valid JSON in UTF-8 ({})", simdjson::error_message(problem));
    }
    Pending pending{{root, &storage->root}};
    while (!pending.empty()) {
        const auto [source, value] = pending.back();
        pending.pop_back();
        copy_value(source, *value, pending);
    }
    root_ = {storage, &storage->root};
}

Json Json::operator[](std::string_view key) const {
    if (value_ == nullptr) {
        return *this;
    }
    for (const JsonValue& member : typed(*this, value_, Type::object, "an object").children) {
        if (member.key == key && member.type != Type::null) {
            return Json(member);
        }
    }
    Json absent;
    absent.owner_ = value_;
    absent.key_ = key;
    return absent;
}

std::size_t Json::size() const {
    return value_ == nullptr ? 0 : typed(*this, value_, Type::array, "an array").children.size();
}

Json Json::at(std::size_t index) const {
    if (index >= size()) {
        refuse(fmt::format("has no item {}", index));
    }
    return Json(value_->children[index]);
}

std::vector<Json> Json::items() const {
    std::vector<Json> list(size());
    for (std::size_t index = 0; index < list.size(); ++index) {
        list[index] = at(index);
    }
    return list;
}

std::size_t Json::index_in(const Json& list) const {
    const std::uint64_t index = whole_number();
    if (index >= list.size()) {
        refuse(fmt::format("is index {}, but {} has {} items", index, list.place(), list.size()));
    }
    return index;
}

double Json::number(std::optional<double> fallback) const {
    if (value_ == nullptr && fallback) {
        return *fallback;
    }
    constexpr double largest = std::numeric_limits<float>::max();
    return std::clamp(typed(*this, value_, Type::number, "a number").number, -largest, largest);
}

std::uint64_t Json::whole_number(std::optional<std::uint64_t> fallback) const {
    if (value_ == nullptr && fallback) {
        return *fallback;
    }
    const double value = number();
    if (value < 0 || value >= 0x1p40 || value != std::floor(value)) {
        refuse(fmt::format("must be a whole number from 0 to 2^40, not {}", value));
    }
    return static_cast<std::uint64_t>(value);
}

std::string_view Json::text(std::optional<std::string_view> fallback) const {
    return value_ == nullptr && fallback ? *fallback : typed(*this, value_, Type::text, "a string").text;
}

bool Json::flag() const {
    return value_ != nullptr && typed(*this, value_, Type::flag, "true or false").number != 0;
}

std::string Json::place() const {
    std::string path = value_ == nullptr ? fmt::format(".{}", key_) : "";
    for (const JsonValue* value = value_ == nullptr ? owner_ : value_; value != nullptr && value->parent != nullptr;
         value = value->parent) {
        if (!name_of(*value).empty()) {
            path.insert(0, fmt::format(" (\"{}\")", name_of(*value)));
        }
        path.insert(0, value->parent->type == Type::array ? fmt::format("[{}]", value - value->parent->children.data())
                                                          : fmt::format(".{}", value->key));
    }
    return path.empty() ? "the JSON text" : path.substr(1);
}

void Json::refuse(std::string_view problem) const {
    fail("{} {}", place(), problem);
}

void Json::require_size(std::size_t count) const {
    if (size() != count) {
        refuse(fmt::format("must have {} numbers, not {}", count, size()));
    }
}

}  // namespace dapple::gltf
