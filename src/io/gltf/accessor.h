#pragma once

#include <array>
#include <vector>

#include "io/gltf/document.h"

namespace dapple::gltf {

/// The values are glTF's, which are OpenGL's.
enum class ComponentType : std::uint16_t {
    int8 = 5120,
    uint8 = 5121,
    int16 = 5122,
    uint16 = 5123,
    uint32 = 5125,
    float32 = 5126,
};

/// A list of scalars, vectors or matrices in any of glTF's layouts, all of which lies inside its buffer.
class Accessor {
public:
    /// The accessor whose index is `reference`.
    Accessor(const Document& document, const Json& reference);

    /// The same, with tightly packed elements from a decompressor in place of its own.
    Accessor(const Document& document, const Json& reference, ComponentType type, std::size_t width,
             std::vector<std::uint8_t> elements);

    [[nodiscard]] std::size_t count() const { return count_; }
    /// Components in each element.
    [[nodiscard]] std::size_t width() const { return width_; }

    /// The elements at `rows`, or all if that is empty. Each must have from `least_width` to `Width` components,
    /// and is filled up with ones.
    template <std::size_t Width>
    [[nodiscard]] std::vector<std::array<float, Width>> vectors(std::span<const std::uint32_t> rows = {},
                                                                std::size_t least_width = Width) const {
        require_width(least_width, Width);
        std::array<float, Width> ones{};
        ones.fill(1);
        const std::size_t size = rows.empty() ? count_ : rows.size();
        budget_->spend(size * sizeof ones);
        std::vector<std::array<float, Width>> values(size, ones);
        convert(rows, values.front().data(), Width);
        return values;
    }

    /// Every component, element after element.
    [[nodiscard]] std::vector<double> numbers(std::size_t width) const;

    [[nodiscard]] std::vector<std::uint32_t> indices() const;

private:
    [[nodiscard]] Bytes bytes() const { return owned_.empty() ? borrowed_ : owned_; }
    void require_width(std::size_t least, std::size_t most) const;
    void apply_sparse(const Document& document, const Json& sparse);
    template <typename Number>
    void convert(std::span<const std::uint32_t> rows, Number* output, std::size_t output_width) const;

    Json reference_;
    Json json_;
    limits::Budget* budget_;
    ComponentType type_;
    std::size_t width_;
    std::size_t count_ = 0;  ///< Never zero
    std::size_t stride_ = 0;
    Bytes borrowed_;
    std::vector<std::uint8_t> owned_;
};

}  // namespace dapple::gltf
