#include "io/gltf/accessor.h"

#include <algorithm>

namespace dapple::gltf {
namespace {

// Calls `visit` with a zero of the C++ type.
template <typename Visit>
auto with_type(ComponentType type, const Visit& visit) {
    switch (type) {
        case ComponentType::int8:
            return visit(std::int8_t{});
        case ComponentType::uint8:
            return visit(std::uint8_t{});
        case ComponentType::int16:
            return visit(std::int16_t{});
        case ComponentType::uint16:
            return visit(std::uint16_t{});
        case ComponentType::uint32:
            return visit(std::uint32_t{});
        default:
            return visit(float{});
    }
}

std::size_t size_of(ComponentType type) {
    return with_type(type, [](auto zero) { return sizeof zero; });
}

bool is_unsigned(ComponentType type) {
    return with_type(type, [](auto zero) { return std::is_unsigned_v<decltype(zero)>; });
}

ComponentType component_type(const Json& code) {
    using enum ComponentType;
    for (const ComponentType type : {int8, uint8, int16, uint16, uint32, float32}) {
        if (code.whole_number() == std::to_underlying(type)) {
            return type;
        }
    }
    code.refuse(fmt::format("is {}, which is no component type", code.whole_number()));
}

// Nothing that is drawn uses MAT2 or MAT3, whose columns can be padded.
std::size_t element_width(const Json& type) {
    constexpr std::array<std::pair<std::string_view, std::size_t>, 5> widths{
        {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}}};
    for (const auto& [name, width] : widths) {
        if (type.text() == name) {
            return width;
        }
    }
    type.refuse(fmt::format("is {}, which does not fit its use", type.text()));
}

std::size_t element_count(const Json& count) {
    if (count.whole_number() == 0 || count.whole_number() > limits::elements) {
        count.refuse(fmt::format("is {}, and must be from 1 to the limit of {}", count.number(), limits::elements));
    }
    return count.whole_number();
}

// The bytes that `object` names with its bufferView and byteOffset.
Bytes bytes_in_view(const Document& document, const Json& object, std::uint64_t length) {
    const Bytes view = document.view(object["bufferView"]);
    const std::uint64_t offset = object["byteOffset"].whole_number(0);
    if (offset + length > view.size()) {
        object.refuse(fmt::format("ends at byte {} of a buffer view that has {}", offset + length, view.size()));
    }
    return view.subspan(offset, length);
}

}  // namespace

Accessor::Accessor(const Document& document, const Json& reference)
    : reference_(reference),
      json_(reference.item_of(document["accessors"])),
      budget_(&document.budget()),
      type_(component_type(json_["componentType"])),
      width_(element_width(json_["type"])),
      count_(element_count(json_["count"])) {
    static constexpr std::array<std::uint8_t, 16 * sizeof(float)> zeros{};
    constexpr std::size_t largest_stride = 256;
    const std::size_t element_size = width_ * size_of(type_);
    if (json_["bufferView"]) {
        const Json stride = json_["bufferView"].item_of(document["bufferViews"])["byteStride"];
        stride_ = stride.whole_number(0) == 0 ? element_size : stride.whole_number();
        if (stride_ < element_size || stride_ > largest_stride) {
            stride.refuse(fmt::format("must be from {} to {} for {}", element_size, largest_stride, json_.place()));
        }
        borrowed_ = bytes_in_view(document, json_, ((count_ - 1) * stride_) + element_size);
    } else if (count_ > limits::implied_elements) {
        json_.refuse(
            fmt::format("has no buffer view, and its count is over the limit of {}", limits::implied_elements));
    } else {
        borrowed_ = zeros;
    }
    if (json_["sparse"]) {
        apply_sparse(document, json_["sparse"]);
    }
}

Accessor::Accessor(const Document& document, const Json& reference, ComponentType type, std::size_t width,
                   std::vector<std::uint8_t> elements)
    : reference_(reference),
      json_(reference.item_of(document["accessors"])),
      budget_(&document.budget()),
      type_(type),
      width_(width),
      stride_(width * size_of(type)),
      owned_(std::move(elements)) {
    if (owned_.empty()) {
        reference.refuse("decompresses to nothing");
    }
    count_ = owned_.size() / stride_;
}

void Accessor::apply_sparse(const Document& document, const Json& sparse) {
    const std::size_t element_size = width_ * size_of(type_);
    const std::size_t changes = element_count(sparse["count"]);
    const ComponentType index_type = component_type(sparse["indices"]["componentType"]);
    const std::size_t index_size = size_of(index_type);
    if (!is_unsigned(index_type)) {
        sparse["indices"].refuse("must be unsigned integers");
    }
    const Bytes rows = bytes_in_view(document, sparse["indices"], changes * index_size);
    const Bytes values = bytes_in_view(document, sparse["values"], changes * element_size);

    budget_->spend(count_ * element_size);
    owned_.resize(count_ * element_size);
    for (std::size_t row = 0; row < count_; ++row) {
        std::memcpy(&owned_[row * element_size], &borrowed_[row * stride_], element_size);
    }
    stride_ = element_size;
    for (std::size_t change = 0; change < changes; ++change) {
        std::size_t row = 0;
        std::memcpy(&row, &rows[change * index_size], index_size);
        if (row >= count_) {
            sparse.refuse(fmt::format("has index {}, past the accessor's {} elements", row, count_));
        }
        std::memcpy(&owned_[row * element_size], &values[change * element_size], element_size);
    }
}

void Accessor::require_width(std::size_t least, std::size_t most) const {
    if (width_ < least || width_ > most) {
        reference_.refuse(fmt::format("needs elements of {} numbers, but {} has {}", most, json_.place(), width_));
    }
}

template <typename Number>
void Accessor::convert(std::span<const std::uint32_t> rows, Number* output, std::size_t output_width) const {
    const std::size_t size = rows.empty() ? count_ : rows.size();
    const bool normalized = std::is_floating_point_v<Number> && json_["normalized"].flag();
    const Bytes source = bytes();
    with_type(type_, [&]<typename Component>(Component component) {
        for (std::size_t index = 0; index < size; ++index) {
            const std::size_t start = (rows.empty() ? index : rows[index]) * stride_;
            for (std::size_t part = 0; part < width_; ++part) {
                std::memcpy(&component, &source[start + (part * sizeof component)], sizeof component);
                auto number = static_cast<Number>(+component);
                if constexpr (std::is_integral_v<Component> && std::is_floating_point_v<Number>) {
                    constexpr auto largest = static_cast<Number>(std::numeric_limits<Component>::max());
                    number = normalized ? std::max(number / largest, static_cast<Number>(-1)) : number;
                }
                output[(index * output_width) + part] = number;
            }
        }
    });
}

template void Accessor::convert(std::span<const std::uint32_t>, float*, std::size_t) const;

std::vector<double> Accessor::numbers(std::size_t width) const {
    require_width(width, width);
    budget_->spend(count_ * width * sizeof(double));
    std::vector<double> values(count_ * width);
    convert({}, values.data(), width);
    return values;
}

std::vector<std::uint32_t> Accessor::indices() const {
    require_width(1, 1);
    if (!is_unsigned(type_)) {
        reference_.refuse(fmt::format("needs unsigned integers, which {} does not hold", json_.place()));
    }
    budget_->spend(count_ * sizeof(std::uint32_t));
    std::vector<std::uint32_t> values(count_);
    convert({}, values.data(), 1);
    return values;
}

}  // namespace dapple::gltf
