// Gives up the GIL and takes it again, in a way that lets a program exit while a daemon thread is in a kernel.
#pragma once

#include <cxxabi.h>
#include <pybind11/pybind11.h>

#include <chrono>
#include <thread>

namespace xomino {

// Python before 3.14 ends a thread that asks for the GIL during shutdown. With glibc that unwinds the stack, and our
// destructors would abort the process. So the thread sleeps until the exit, as it does in 3.14.
template <class Work>
auto or_sleep_at_shutdown(Work&& work) {
#ifdef __GLIBC__
    try {
        return work();
    } catch (const abi::__forced_unwind&) {
        for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
    }
#else
    return work();
#endif
}

template <class Work>
auto with_gil(Work&& work) {
    return or_sleep_at_shutdown([&] {
        pybind11::gil_scoped_acquire acquire;
        return work();
    });
}

// Python code lets go of the GIL and asks for it again. If that ends the thread, the arguments must not be freed.
template <class... Arguments>
pybind11::object call_back(pybind11::handle function, const Arguments&... arguments) {
    const pybind11::tuple packed = pybind11::make_tuple(arguments...);
    PyObject* const result = or_sleep_at_shutdown([&] { return PyObject_CallObject(function.ptr(), packed.ptr()); });
    if (!result) throw pybind11::error_already_set();
    return pybind11::reinterpret_steal<pybind11::object>(result);
}

template <class Work>
auto without_gil(Work&& work) {
    struct Release {
        PyThreadState* const state = PyEval_SaveThread();
        ~Release() {
            or_sleep_at_shutdown([this] { PyEval_RestoreThread(state); });
        }
    } release;
    return work();
}

}  // namespace xomino
