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

// Runs `work` while it holds the GIL.
template <class Work>
auto with_gil(Work&& work) {
    return or_sleep_at_shutdown([&] {
        pybind11::gil_scoped_acquire acquire;
        return work();
    });
}

// Runs `work` with the GIL given up. The caller must hold it.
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
