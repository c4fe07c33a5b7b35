// What the binding files share: arrays checked at the boundary, and running without the GIL.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "bind/gil.hpp"
#include "common/peeling.hpp"
#include "common/stop.hpp"

namespace xomino {

namespace py = pybind11;

template <class T>
using Array = py::array_t<T, py::array::c_style | py::array::forcecast>;

inline void require(bool holds, const char* complaint) {
    if (!holds) throw py::value_error(complaint);
}

template <class T>
std::vector<T> to_vector(const Array<T>& array) {
    return {array.data(), array.data() + array.size()};
}

template <class T>
Array<T> to_array(const std::vector<T>& values) {
    Array<T> array(values.size());
    std::copy(values.begin(), values.end(), array.mutable_data());
    return array;
}

// Reads a xomino.model.Rows.
inline SparseRows to_rows(const py::handle& source) {
    SparseRows rows{to_vector(source.attr("starts").cast<Array<int64_t>>()),
                    to_vector(source.attr("columns").cast<Array<int32_t>>()), source.attr("width").cast<int32_t>()};
    require(!rows.starts.empty() && rows.starts.front() == 0 &&
                std::is_sorted(rows.starts.begin(), rows.starts.end()) &&
                size_t(rows.starts.back()) == rows.columns.size(),
            "the row starts do not match the entries");
    for (int32_t column : rows.columns) require(0 <= column && column < rows.width, "a column is out of range");
    return rows;
}

template <class Work>
auto released(const Stop& stop, Work&& work) {
    Poller poller(stop);
    return without_gil([&] { return work(poller); });
}

void bind_gf2(py::module_& module);
void bind_modular(py::module_& module);
void bind_cover(py::module_& module);
void bind_sliding(py::module_& module);

}  // namespace xomino
