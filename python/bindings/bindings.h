#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <span>

#include "dapple/error.h"
#include "dapple/types.h"

// dapple._core: the C++ API as it is. The package's Python files give it its manners.
namespace dapple::python {

namespace nb = nanobind;
using namespace nb::literals;

/// An argument, which is read in place if it has this type and order already.
template <typename Number, nb::ssize_t... sides>
using Input = nb::ndarray<nb::numpy, const Number, nb::shape<sides...>, nb::c_contig, nb::device::cpu>;

template <typename Number>
using Output = nb::ndarray<nb::numpy, Number>;

template <typename Item, typename Array>
std::span<const Item> span_of(const Array& array) {
    return {reinterpret_cast<const Item*>(array.data()), array.nbytes() / sizeof(Item)};
}

/// An array that owns the values.
template <typename Number, typename Item>
Output<Number> array_of(std::vector<Item> values, std::initializer_list<std::size_t> shape) {
    auto* kept = new std::vector<Item>(std::move(values));
    const nb::capsule owner(kept, [](void* pointer) noexcept { delete static_cast<std::vector<Item>*>(pointer); });
    return {reinterpret_cast<Number*>(kept->data()), shape, owner};
}

inline Matrix4 transposed(std::span<const double> numbers) {
    Matrix4 result;
    for (std::size_t index = 0; index < result.size(); ++index) {
        result[index] = numbers[index % 4 * 4 + index / 4];
    }
    return result;
}

/// NumPy's matrices are rows, and Dapple's are columns.
inline Matrix4 matrix_from(const Input<double, 4, 4>& rows) {
    return transposed(span_of<double>(rows));
}

inline Output<double> rows_of(const Matrix4& matrix) {
    return array_of<double>(std::vector{transposed(matrix)}, {4, 4});
}

/// A Progress that lets Ctrl-C end long work.
void check_signals(double share);

void bind_values(nb::module_& module);
void bind_scene(nb::module_& module);
void bind_renderer(nb::module_& module);
void bind_sound(nb::module_& module);

}  // namespace dapple::python
