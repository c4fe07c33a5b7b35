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

// An argument of call_back() that Python gets as a NumPy array. A bare vector would become a list.
template <class T>
struct AsArray {
    const std::vector<T>& values;
};
template <class T>
AsArray(const std::vector<T>&) -> AsArray<T>;

template <class T>
const T& to_argument(const T& value) {
    return value;
}
template <class T>
Array<T> to_argument(const AsArray<T>& array) {
    return to_array(array.values);
}

// Reads a Python integer from 0 to 2^128 - 1.
inline unsigned __int128 to_uint128(const py::int_& value) {
    const py::int_ high = value >> py::int_(64), low = value & py::int_(UINT64_MAX);
    return static_cast<unsigned __int128>(high.cast<uint64_t>()) << 64 | low.cast<uint64_t>();
}

// Calls a Python function from a kernel, which runs without the GIL. It holds the GIL while it converts the arguments,
// makes the call and converts the result.
template <class Result = void, class... Arguments>
Result call_back(py::handle function, const Arguments&... arguments) {
    return with_gil([&]() -> Result {
        const py::tuple packed = py::make_tuple(to_argument(arguments)...);
        // Python code lets go of the GIL and asks for it again. If that ends the thread, `packed` must not be freed.
        PyObject* const returned =
            or_sleep_at_shutdown([&] { return PyObject_CallObject(function.ptr(), packed.ptr()); });
        if (!returned) throw py::error_already_set();
        const auto result = py::reinterpret_steal<py::object>(returned);
        if constexpr (std::is_same_v<Result, unsigned __int128>) return to_uint128(result);
        else if constexpr (!std::is_void_v<Result>) return result.template cast<Result>();
    });
}

// Runs `work` without the GIL, and gives it a Poller of the stop flag.
template <class Work>
auto run_kernel(const Stop& stop, Work&& work) {
    Poller poller(stop);
    return without_gil([&] { return work(poller); });
}

}  // namespace xomino
