// Threads inside one kernel, for steps that are too short to return to Python between them.
#pragma once

#include <exception>
#include <thread>
#include <vector>

#include "common/stop.hpp"

namespace xomino {

// Calls work(thread, poller) on each of so many threads, of which the caller's is number 0. It waits for all, and then
// throws what the first of them threw.
template <class Work>
void in_parallel(int threads, Poller& poller, Work&& work) {
    std::vector<std::exception_ptr> failures(threads);
    const auto run = [&](int thread, Poller& own) {
        try {
            work(thread, own);
        } catch (...) {
            failures[thread] = std::current_exception();
        }
    };
    {
        struct Joined : std::vector<std::thread> {
            ~Joined() {
                for (std::thread& thread : *this) thread.join();
            }
        } others;
        for (int thread = 1; thread < threads; ++thread)
            others.emplace_back([&run, thread, own = poller.for_other_thread()]() mutable { run(thread, own); });
        if (threads == 1) work(0, poller);
        else run(0, poller);
    }
    for (const std::exception_ptr& failure : failures)
        if (failure) std::rethrow_exception(failure);
}

}  // namespace xomino
